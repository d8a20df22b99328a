"""A client for the server, with the few steps that most tests repeat."""

import json

import httpx2


class Client(httpx2.AsyncClient):
    def __init__(self, url):
        super().__init__(base_url=url, timeout=60, trust_env=False)

    async def submit(self, task, headers=None, **fields):
        return await self.post("/api/v1/runs", json={"task": task, **fields}, headers=headers)

    async def finished(self, run_id):
        await self.get(f"/api/v1/runs/{run_id}/events")
        return await self.json(f"/api/v1/runs/{run_id}")

    async def ask(self, task, **fields):
        return await self.finished((await self.submit(task, **fields)).json()["id"])

    async def json(self, path, **options):
        return (await self.get(path, **options)).raise_for_status().json()


async def frames(response):
    """The frames of an SSE response as dicts of their fields, with `data` parsed."""
    frame = {}
    async for line in response.aiter_lines():
        name, _, value = line.partition(": ")
        if name:
            frame[name] = json.loads(value) if name == "data" else value
        elif frame:
            yield frame
            frame = {}
