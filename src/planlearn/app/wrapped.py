"""Memory for other agents: recalls before their calls, and records and learns beside them."""

import asyncio
import logging
import time
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date
from functools import partial
from typing import TYPE_CHECKING

from planlearn.app.recorder import Recorder, warn
from planlearn.core.errors import NotFoundError, PlanlearnError
from planlearn.core.memory import Memory
from planlearn.core.run import MAX_TASK_CHARS, Run
from planlearn.core.text import counted
from planlearn.core.wrapped import Begun, Call, Response
from planlearn.memory import briefing
from planlearn.memory.remarks import told_in
from planlearn.memory.wrapped import Entry, conversation_id
from planlearn.store.wrapped import last_task, with_response

if TYPE_CHECKING:
    from planlearn.app.app import App

HEAD_START_SECONDS = 0.02
"""Learning lets the call's request leave first, since the two share the interpreter."""
CATCH_UP_SECONDS = 2
"""So long a recall waits for what was just learned to be stored and embedded."""
RECALL_SECONDS = 5

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _CatchingUp:
    task: asyncio.Task[None]
    waited_for_until: float
    is_awaited: asyncio.Event


class WrappedCalls:
    def __init__(self, app: "App") -> None:
        self._app = app
        self._recorder = Recorder(app.store)
        self._catching_up: dict[str, _CatchingUp] = {}
        self._deleting: dict[date, asyncio.Task[None]] = {}

    async def recall(self, owner: str, agent: str | None, text: str) -> list[Memory]:
        """What bears on a message, the most important first."""
        await self._app.index.load(self._app.report)
        fits = partial(briefing.is_for, agent)
        around = partial(
            self._app.finder.around, owner, text, briefing.FLOORS, fits, briefing.BY_LIKENESS
        )
        if not (latest := self._catching_up.get(owner)):
            if not (found := await around()).is_behind:
                return briefing.fitting(found)
            latest = self._catching_up.get(owner) or self._catch_up(owner)
        latest.is_awaited.set()
        await asyncio.wait([latest.task], timeout=latest.waited_for_until - time.monotonic())
        return briefing.fitting(await around())

    async def begin(self, owner: str, agent: str, call: Call, max_tokens: int) -> Begun:
        """The call is recorded and learned from, even if recall fails."""
        told = told_in(call.said) if call.is_new else []
        call = replace(
            call, said=call.said[:MAX_TASK_CHARS], said_before=call.said_before[:MAX_TASK_CHARS]
        )
        recalled: list[Memory] = []
        try:
            async with asyncio.timeout(RECALL_SECONDS):
                call = replace(call, said=call.said or await self._said_earlier(owner, call))
                recalled = briefing.within(await self.recall(owner, agent, call.said), max_tokens)
        except Exception as error:
            warn("The call goes on without memory", error)
        entry = Entry(owner, agent, call, [memory.id for memory in recalled], told)
        self._recorder.note(entry)
        if told:
            self._catch_up(owner, after_flush=True)
        self._delete_overdue_runs(call.at.date())

        def end(response: Response) -> None:
            entry.response = response
            self._recorder.note(entry)

        return Begun(briefing.briefing(recalled), end)

    async def run_of(self, owner: str, response_id: str) -> Run:
        await self.flush()
        if run := await self._app.store.read(with_response, owner, response_id):
            return run
        raise NotFoundError(
            f"No response '{response_id}' is recorded for '{owner}'. Read a stream to its end."
        )

    async def flush(self) -> None:
        await asyncio.shield(asyncio.wrap_future(self._recorder.flush()))

    async def confirm(self) -> None:
        """As `flush`, and it raises too if a call since the last time will never be stored."""
        await self.flush()
        if lost := self._recorder.take_lost():
            raise PlanlearnError(f"{counted(lost, 'call')} could not be recorded. See the log.")

    def close(self) -> None:
        for task in (*self._deleting.values(), *(one.task for one in self._catching_up.values())):
            task.cancel()
        self._recorder.close()

    async def _said_earlier(self, owner: str, call: Call) -> str:
        """A call that only brings a tool's result is still about the user's last message."""
        if call.conversation:
            await self.flush()
            ours = conversation_id(owner, call.conversation)
            return await self._app.store.read(last_task, owner, ours)
        with suppress(NotFoundError):
            if call.follows:
                return (await self.run_of(owner, call.follows)).task
        return ""

    def _delete_overdue_runs(self, today: date) -> None:
        """Once a day, since a process that only wraps clients has no other occasion to."""

        async def delete() -> None:
            with suppress(PlanlearnError, RuntimeError):  # It is busy, or the process is exiting.
                await self._app.delete_overdue_runs()

        if today not in self._deleting:
            self._deleting = {today: asyncio.create_task(delete())}

    def _catch_up(self, owner: str, *, after_flush: bool = False) -> _CatchingUp:
        is_awaited = asyncio.Event()

        async def embed() -> None:
            if after_flush:
                with suppress(TimeoutError):
                    await asyncio.wait_for(is_awaited.wait(), HEAD_START_SECONDS)
                await self.flush()
            await self._app.finder.catch_up(owner, float("inf"))

        def finished(task: asyncio.Task[None]) -> None:
            if self._catching_up.get(owner) is latest:
                del self._catching_up[owner]
            if not task.cancelled() and (error := task.exception()):
                _log.info("Memories are left to be embedded later: %s", error)

        if earlier := self._catching_up.get(owner):
            earlier.task.cancel()
        until = time.monotonic() + CATCH_UP_SECONDS
        latest = _CatchingUp(asyncio.create_task(embed()), until, is_awaited)
        latest.task.add_done_callback(finished)
        self._catching_up[owner] = latest
        return latest
