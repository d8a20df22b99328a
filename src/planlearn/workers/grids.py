"""Fills a grid in the background. Its cells take turns with the other runs of this process."""

from contextlib import nullcontext, suppress
from functools import partial

from planlearn.app import App, Workspace
from planlearn.app.batch import Batch
from planlearn.domain.run import Run
from planlearn.errors import NotFoundError
from planlearn.grids.grids import Grids
from planlearn.store import grid_admissions, grids
from planlearn.workers.executor import Executor

AT_ONCE_ON_OWN_KEY = 4
EMBED_SECONDS = 20


async def fill(executor: Executor, user: Workspace, grid_id: str) -> None:
    grid = await Grids(user).get(grid_id)
    # Since this was ordered, it may have been stopped, or begun again in another way.
    if grid.status != "filling" or not grid.served or grid.own_key != bool(executor.key):
        return

    async def submit(run: Run, key: str) -> None:
        limits = user.app.settings.limits
        await user.app.store.write(grid_admissions.admit_cell, user.owner, run, limits, key)

    await user.embed(seconds=EMBED_SECONDS)
    batch = Batch(user, submit=submit, place=partial(executor.places.take, executor.key))
    batch.permit = executor.permit
    batch.width = AT_ONCE_ON_OWN_KEY if executor.key else None
    # Whoever has a caller's key has claimed the grid already.
    async with nullcontext() if executor.key else Grids(user).claim(grid_id, shared=True):
        await Grids(user).carry_on(grid, batch)


async def left(app: App) -> list[tuple[Workspace, str]]:
    found = await app.store.read(grids.filling)
    return [(app.user(owner), grid.id) for owner, grid in found if grid.is_resumed]


async def cells_left(user: Workspace, grid_id: str) -> int | None:
    with suppress(NotFoundError):
        return (await Grids(user).get(grid_id)).left
    return None


async def give_up(user: Workspace, grid_id: str, reason: str) -> None:
    await Grids(user).stop(grid_id, reason)
