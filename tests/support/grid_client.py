"""Grids over HTTP, for what Python cannot do: lay one out unfilled, stop it, redo a column."""

from contextlib import asynccontextmanager

from tests.support.cluster import until
from tests.support.hosting import hosting
from tests.support.http import Client

GRIDS = "/api/v1/grids"


class GridClient(Client):
    async def lay_out(self, **fields):
        """Gives its id."""
        return (await self.post(GRIDS, json=fields)).raise_for_status().json()["id"]

    async def begin(self, grid_id, **options):
        (await self.post(f"{GRIDS}/{grid_id}/fill", json=options)).raise_for_status()

    async def ended(self, grid_id):
        async def at_rest():
            grid = await self.json(f"{GRIDS}/{grid_id}")
            return grid["status"] != "filling" and grid

        return await until(at_rest)

    async def fill(self, grid_id, **options):
        await self.begin(grid_id, **options)
        return await self.ended(grid_id)

    async def confirm(self, grid_id, row, column, text, **more):
        path = f"{GRIDS}/{grid_id}/cells/{row}/{column}"
        return (await self.put(path, json={"text": text, **more})).raise_for_status().json()

    async def release(self, grid_id, row, column):
        path = f"{GRIDS}/{grid_id}/cells/{row}/{column}"
        return (await self.delete(path)).raise_for_status().json()


@asynccontextmanager
async def grid_client(app):
    async with hosting(app) as url, GridClient(url) as client:
        yield client
