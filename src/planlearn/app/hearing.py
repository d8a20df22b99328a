"""Learns from the messages of wrapped calls, after their replies, in the order that they came.

Which are still to be heard is in the store, so a process that is killed leaves them to the next.
"""

import asyncio
import time
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING

from planlearn.app.recorder import warn
from planlearn.app.statements import Statements
from planlearn.domain.run import Run
from planlearn.domain.wrapped import Call, Server
from planlearn.errors import TooLongError, UnusableReplyError
from planlearn.memory.wrapped import note_heard
from planlearn.models.chat import ChatModel
from planlearn.models.choose import model_at
from planlearn.store import wrapped

if TYPE_CHECKING:
    from planlearn.app.app import App

REST_SECONDS = 60
"""After a failure, so long no call waits for another try."""


class Hearing:
    def __init__(self, app: "App", stored: Callable[[], Awaitable[None]]) -> None:
        """`stored` returns when the calls so far are in the store."""
        self._app = app
        self._stored = stored
        self._models: dict[tuple[Server, str], ChatModel] = {}
        self._latest: dict[str, Call] = {}
        self._tasks: dict[str, asyncio.Task[None]] = {}
        self._due: set[str] = set()
        self._failed_at: dict[str, float] = {}

    def statements(self, owner: str) -> Statements:
        """Unless a model is set, the user's words go only to the one that they were said to."""
        call, settings = self._latest.get(owner), self._app.settings
        if settings.model or not (call and call.server):
            return Statements(self._app, owner)
        if (key := (call.server, call.model)) not in self._models:
            self._models[key] = model_at(*key, settings)
        return Statements(self._app, owner, self._models[key])

    def meet(self, owner: str, call: Call) -> None:
        """Before a call's recall. An earlier process may have left something unheard."""
        if owner not in self._latest:
            self._due.add(owner)
        self._latest[owner] = call

    def expect(self, owner: str) -> None:
        self._due.add(owner)

    def start(self, owner: str) -> None:
        if owner in self._due and owner not in self._tasks:
            self._tasks[owner] = asyncio.create_task(self._hear_all(owner))

    async def wait(self, owner: str, seconds: float) -> None:
        if time.monotonic() > self._failed_at.get(owner, -REST_SECONDS) + REST_SECONDS:
            self.start(owner)
            if task := self._tasks.get(owner):
                await asyncio.wait([task], timeout=seconds)

    async def finish(self) -> int:
        """Gives the number of users of whom something is still unheard."""
        for owner in list(self._due):
            self.start(owner)
        await asyncio.gather(*map(asyncio.shield, self._tasks.values()))
        return len(self._due)

    async def close(self) -> None:
        for task in self._tasks.values():
            task.cancel()
        await asyncio.gather(*(model.close() for model in self._models.values()))

    async def _hear_all(self, owner: str) -> None:
        try:
            while owner in self._due:
                self._due.discard(owner)
                await self._stored()
                for run in await self._app.store.read(wrapped.unheard, owner):
                    await self._hear(owner, run)
        except Exception as error:
            self._due.add(owner)
            self._failed_at[owner] = time.monotonic()
            warn("A message is left to be learned from later", error)
        finally:
            del self._tasks[owner]

    async def _hear(self, owner: str, run: Run) -> None:
        statements = self.statements(owner)
        try:
            stated = (await statements.understand(run.task)).memories()
        except (TooLongError, UnusableReplyError) as error:  # Another try would fare no better.
            stated = []
            warn("Nothing was learned from a message", error)
        said = [await statements.weigh(memory) for memory in stated]
        await self._app.store.write(note_heard, owner, run.id, said)
        if said:
            await self._app.finder.catch_up(owner, float("inf"))
