"""Memory for other agents: recalls before their calls, and records and learns beside them."""

import asyncio
import logging
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date
from typing import TYPE_CHECKING, Concatenate, ParamSpec

import sqlalchemy as sa

from planlearn.core.errors import NotFoundError, PlanlearnError
from planlearn.core.memory import Memory, MemoryKind
from planlearn.core.run import MAX_TASK_CHARS, Run
from planlearn.core.wrapped import Call, Response
from planlearn.memory import briefing, wrapped
from planlearn.memory.remarks import told_in
from planlearn.store.wrapped import with_response

if TYPE_CHECKING:
    from planlearn.app.app import App

P = ParamSpec("P")

SEARCHED = 10
CATCH_UP_SECONDS = 2
"""So long a recall waits for what was just learned to be stored and embedded."""
RECALL_SECONDS = 5
MAX_BACKLOG = 10_000

_KINDS: tuple[MemoryKind, ...] = ("fact", "preference", "lesson")
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _CatchingUp:
    task: asyncio.Task[None]
    waited_for_until: float


class WrappedCalls:
    def __init__(self, app: "App") -> None:
        self._app = app
        # Python lets a pool's thread finish its queue before the process exits, when no event loop
        # can be relied on. So each write is whole, and none waits for another to be queued.
        self._writer = ThreadPoolExecutor(1, "planlearn-wrapped")
        self._backlog = threading.Semaphore(MAX_BACKLOG)
        self._catching_up: dict[str, _CatchingUp] = {}
        self._deleting: dict[date, asyncio.Task[None]] = {}

    async def recall(self, owner: str, agent: str | None, text: str) -> list[Memory]:
        """What bears on a message, the most important first."""
        await self._app.index.load(self._app.report)
        latest = self._catching_up.get(owner) or self._catch_up(owner)
        await asyncio.wait([latest.task], timeout=latest.waited_for_until - time.monotonic())
        finder = self._app.finder
        alike = (
            await finder.near(owner, text, _KINDS, briefing.LIKE_A_TASTE, SEARCHED) if text else []
        )
        return briefing.fitting(text, agent, await finder.anchored(owner, text), alike)

    async def begin(self, owner: str, agent: str, call: Call, max_tokens: int) -> str:
        """What to tell the model. The call is recorded and learned from, even if recall fails."""
        told = told_in(call.said) if call.is_new else []
        call = replace(
            call, said=call.said[:MAX_TASK_CHARS], said_before=call.said_before[:MAX_TASK_CHARS]
        )
        recalled: list[Memory] = []
        try:
            async with asyncio.timeout(RECALL_SECONDS):
                if call.follows and not call.said:
                    call = replace(call, said=await self._said_to(owner, call.follows))
                recalled = briefing.within(await self.recall(owner, agent, call.said), max_tokens)
        except Exception as error:
            warn("The call goes on without memory", error)
        stored = self._write(owner, wrapped.begin, agent, call, [one.id for one in recalled], told)
        if told:
            self._catch_up(owner, stored)
        self._delete_overdue_runs(call.at.date())
        return briefing.briefing(recalled)

    def end(self, owner: str, call: Call, response: Response) -> None:
        """May be called from any thread."""
        self._write(owner, wrapped.end, call.run_id, response)

    async def run_of(self, owner: str, response_id: str) -> Run:
        await self.flush()
        if run := await self._app.store.read(with_response, owner, response_id):
            return run
        raise NotFoundError(
            f"No response '{response_id}' is recorded for '{owner}'. Read a stream to its end."
        )

    async def flush(self) -> None:
        await asyncio.wrap_future(self._writer.submit(lambda: None))

    def close(self) -> None:
        for task in (*self._deleting.values(), *(one.task for one in self._catching_up.values())):
            task.cancel()
        self._writer.shutdown()

    async def _said_to(self, owner: str, response_id: str) -> str:
        try:
            return (await self.run_of(owner, response_id)).task
        except NotFoundError:
            return ""

    def _delete_overdue_runs(self, today: date) -> None:
        """Once a day, since a process that only wraps clients has no other occasion to."""

        async def delete() -> None:
            with suppress(PlanlearnError, RuntimeError):  # It is busy, or the process is exiting.
                await self._app.delete_overdue_runs()

        if today not in self._deleting:
            self._deleting = {today: asyncio.create_task(delete())}

    def _catch_up(self, owner: str, after: Future[None] | None = None) -> _CatchingUp:
        async def embed() -> None:
            if after:
                await asyncio.shield(asyncio.wrap_future(after))
            await self._app.finder.catch_up(owner, float("inf"))

        def finished(task: asyncio.Task[None]) -> None:
            if self._catching_up.get(owner) is latest:
                del self._catching_up[owner]
            if not task.cancelled() and (error := task.exception()):
                _log.info("Memories are left to be embedded later: %s", error)

        if earlier := self._catching_up.get(owner):
            earlier.task.cancel()
        latest = _CatchingUp(asyncio.create_task(embed()), time.monotonic() + CATCH_UP_SECONDS)
        latest.task.add_done_callback(finished)
        self._catching_up[owner] = latest
        return latest

    def _write(
        self,
        owner: str,
        change: Callable[Concatenate[sa.Connection, str, P], None],
        *args: P.args,
        **kwargs: P.kwargs,
    ) -> Future[None] | None:
        def write() -> None:
            try:
                with self._app.store.transaction(write=True, owner=owner) as db:
                    change(db, owner, *args, **kwargs)
            except Exception as error:
                warn("A call was not recorded", error)
            finally:
                self._backlog.release()

        if not self._backlog.acquire(blocking=False):
            _log.warning("A call was not recorded: %d wait for the database.", MAX_BACKLOG)
            return None
        try:
            return self._writer.submit(write)
        except RuntimeError:  # The process is exiting, and its pools take no more.
            write()
            return None


def warn(what: str, error: Exception) -> None:
    """With a traceback only for what is a bug."""
    is_expected = isinstance(error, PlanlearnError | TimeoutError)
    _log.warning("%s: %s", what, str(error) or "it took too long.", exc_info=not is_expected)
