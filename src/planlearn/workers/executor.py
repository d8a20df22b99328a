"""Executes runs in this process, so many at a time."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass

from pydantic import SecretStr

from planlearn.app import App, Workspace
from planlearn.domain.run import Run
from planlearn.models.choose import Models
from planlearn.store.runs import Permit
from planlearn.workers.feed import Feed

RUNS_ON_OWN_KEYS = 16


@dataclass(frozen=True)
class Executor:
    app: App
    feed: Feed
    places: "Places"
    key: SecretStr | None = None
    """The caller's own, in place of the server's models."""
    permit: Permit | None = None
    """For work from a queue that other processes take from too."""

    async def execute(self, user: Workspace, run_id: str) -> Run:
        """Wait for a place, and go on with the run until it ends or waits for a person."""
        listener = self.feed.listener(user, run_id)
        try:
            async with self.places.take(self.key) as models:
                return await user.execute(
                    run_id, listener=listener, models=models, permit=self.permit
                )
        finally:
            self.feed.end_draft(user, run_id)


async def concurrency(app: App) -> int:
    """How many runs one process executes at once. The embedded model takes them one at a time,
    so that waiting uses up nobody's budget."""
    return app.settings.concurrency or (await app.models()).reader.parallel_calls


class Places:
    def __init__(self, app: App) -> None:
        self._app = app
        self._on_own_keys = asyncio.Semaphore(RUNS_ON_OWN_KEYS)
        self._others: asyncio.Semaphore | None = None

    @asynccontextmanager
    async def take(self, key: SecretStr | None) -> AsyncIterator[Models | None]:
        """Gives the models to use in the place: None for the server's own."""
        if key:
            async with self._on_own_keys:
                models = await self._app.models_for_key(key)
                try:
                    yield models
                finally:
                    await models.close()
            return
        places = await concurrency(self._app)
        self._others = self._others or asyncio.Semaphore(places)
        async with self._others:
            yield None
