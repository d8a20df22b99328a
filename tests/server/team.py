"""A team's server on loopback, and clients of it."""

from contextlib import AsyncExitStack, asynccontextmanager

from tests.support.hosting import hosting
from tests.support.http import Client

SESSION = "/api/v1/session"


class Team:
    def __init__(self, app, url, stack):
        self.app, self.url, self.stack = app, url, stack

    async def client(self, headers=None):
        client = await self.stack.enter_async_context(Client(self.url))
        client.headers.update(headers or {})
        return client

    async def member(self, name):
        """A client with a new token, whose id it has as `token_id`."""
        made = await self.app.tokens.create(name)
        client = await self.client({"Authorization": f"Bearer {made.token}"})
        client.token_id = made.id
        return client

    async def browser(self, member):
        """A client with nothing but a cookie that the member's token was exchanged for."""
        client = await self.client()
        token = {"Authorization": member.headers["Authorization"]}
        (await client.post(SESSION, headers=token)).raise_for_status()
        return client


@asynccontextmanager
async def serving(app, port=0):
    async with hosting(app, port) as url, AsyncExitStack() as stack:
        yield Team(app, url, stack)
