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
from planlearn.errors import ModelError, UnusableReplyError
from planlearn.memory.wrapped import note_heard
from planlearn.models.chat import ChatModel
from planlearn.models.choose import model_at
from planlearn.store import wrapped

if TYPE_CHECKING:
    from planlearn.app.app import App

MOST_FAILURES = 5
REST_SECONDS = 60
"""After a failure, so long no call waits for another try."""


class Hearing:
    def __init__(self, app: "App", stored: Callable[[], Awaitable[None]]) -> None:
        """`stored` returns when the calls so far are in the store."""
        self._app = app
        self._stored = stored
        self._models: dict[tuple[Server, str], ChatModel] = {}
        self._clients: dict[str, dict[str, tuple[Server, str]]] = {}
        """Each user's servers and models by the server's digest, the last used last."""
        self._tasks: dict[str, asyncio.Task[None]] = {}
        self._due: set[str] = set()
        self._failed_at: dict[str, float] = {}

    def statements(self, owner: str, said_to: str | None = None) -> Statements:
        """Unless a model is set, the user's words go only to the server that they were said to."""
        clients, settings = self._clients.get(owner), self._app.settings
        if settings.model or not clients:
            return Statements(self._app, owner)
        if (key := clients[said_to or next(reversed(clients))]) not in self._models:
            self._models[key] = model_at(*key, settings)
        return Statements(self._app, owner, self._models[key])

    def meet(self, owner: str, call: Call) -> None:
        """Before a call's recall. An earlier process may have left something unheard."""
        if call.server:
            clients = self._clients.setdefault(owner, {})
            if clients.pop(call.server.digest, None) is None:
                self._due.add(owner)
            clients[call.server.digest] = call.server, call.model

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
        failure: ModelError | None = None
        try:
            while owner in self._due:
                self._due.discard(owner)
                await self._stored()
                runs, failure = await self._app.store.read(wrapped.unheard, owner), None
                for digest in list(self._clients[owner]):
                    theirs = [run for run in runs if run.unheard == digest]
                    try:
                        await self._in_turn(owner, theirs)
                    except ModelError as error:  # Another client's server may be up.
                        failure = error
            if failure:
                raise failure
        except Exception as error:
            self._due.add(owner)
            self._failed_at[owner] = time.monotonic()
            warn("A message is left to be learned from later", error)
        finally:
            del self._tasks[owner]

    async def _in_turn(self, owner: str, runs: list[Run]) -> None:
        """A message that the model fails on twice, while it takes another, is given up."""
        failed: list[Run] = []
        for run in runs:
            try:
                await self._hear(owner, run)
            except ModelError:
                failed.append(run)
                if run is runs[-1] or len(failed) == MOST_FAILURES:
                    raise
            else:
                while failed:
                    await self._hear(owner, failed.pop(0), giving_up=ModelError)

    async def _hear(
        self, owner: str, run: Run, giving_up: type[ModelError] = UnusableReplyError
    ) -> None:
        statements = self.statements(owner, run.unheard)
        try:
            stated = (await statements.understand(run.task)).memories()
        except giving_up as error:
            stated = []
            warn("Nothing was learned from a message", error)
        said = [await statements.weigh(memory) for memory in stated]
        await self._app.store.write(note_heard, owner, run.id, said)
        if said:
            await self._app.finder.catch_up(owner, float("inf"))
