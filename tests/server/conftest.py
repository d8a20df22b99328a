import asyncio
from contextlib import AsyncExitStack

import pytest

from planlearn.server.serve import serve
from tests.support.http import Client


@pytest.fixture
async def start(open_user):
    """Serves the home on a real socket with these settings, and gives a client."""
    async with AsyncExitStack() as stack:

        async def start_(**settings):
            ready = asyncio.get_running_loop().create_future()
            task = asyncio.create_task(
                serve(open_user(**settings).app, "127.0.0.1", 0, ready.set_result)
            )
            stack.push_async_callback(asyncio.wait, [task])
            stack.callback(task.cancel)
            await asyncio.wait([ready, task], return_when=asyncio.FIRST_COMPLETED)
            client = await stack.enter_async_context(Client(ready.result()))
            await client.post("/api/v1/sources/example")
            return client

        yield start_


@pytest.fixture
async def client(start):
    return await start()
