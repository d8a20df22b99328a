from contextlib import AsyncExitStack

import pytest

from tests.support.hosting import hosting
from tests.support.http import Client


@pytest.fixture
async def start(open_user):
    """Serves the home on a real socket with these settings, and gives a client."""
    async with AsyncExitStack() as stack:

        async def start_(**settings):
            url = await stack.enter_async_context(hosting(open_user(**settings).app))
            client = await stack.enter_async_context(Client(url))
            await client.post("/api/v1/sources/example")
            return client

        yield start_


@pytest.fixture
async def client(start):
    return await start()
