"""Memory for other agents: recalls before their calls, and records and learns beside them."""

import asyncio
from contextlib import suppress
from contextvars import Context
from dataclasses import replace
from datetime import datetime
from functools import partial
from typing import TYPE_CHECKING

from planlearn.app.hearing import Hearing
from planlearn.app.recorder import Recorder, warn
from planlearn.domain.memory import Memory
from planlearn.domain.run import MAX_TASK_CHARS, Run
from planlearn.domain.wrapped import Begun, Call, Response
from planlearn.errors import NotFoundError, PlanlearnError
from planlearn.memory import briefing
from planlearn.memory.wrapped import Entry, conversation_id
from planlearn.store.wrapped import last_task, with_response
from planlearn.text.words import counted

if TYPE_CHECKING:
    from planlearn.app.app import App

CATCH_UP_SECONDS = 2
"""So long a recall waits for what was just said to be understood, stored and embedded."""
EMBED_SECONDS = 1
RECALL_SECONDS = 5


class WrappedCalls:
    def __init__(self, app: "App") -> None:
        self._app = app
        self._recorder = Recorder(app.store)
        self.hearing = Hearing(app, self._stored)
        self._deleting: dict[datetime, asyncio.Task[None]] = {}

    async def recall(self, owner: str, agent: str | None, text: str) -> list[Memory]:
        """What bears on a message, the most important first."""
        await self._app.index.load(self._app.report)
        fits = partial(briefing.is_for, agent)
        around = partial(
            self._app.finder.around, owner, text, briefing.FLOORS, fits, briefing.BY_LIKENESS
        )
        await self.hearing.wait(owner, CATCH_UP_SECONDS)
        if (found := await around()).is_behind:
            await self._app.finder.catch_up(owner, EMBED_SECONDS)
            found = await around()
        return briefing.fitting(found)

    async def begin(self, owner: str, agent: str, call: Call, max_tokens: int) -> Begun:
        """The call is recorded and learned from, even if recall fails."""
        self.hearing.meet(owner, call)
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
        entry = Entry(owner, agent, call, [memory.id for memory in recalled])
        self._recorder.note(entry)
        if call.is_new:
            self.hearing.expect(owner)
        self._delete_overdue_runs(call.at.replace(minute=0, second=0, microsecond=0))
        loop = asyncio.get_running_loop()

        def end(response: Response) -> None:
            entry.response = response
            self._recorder.note(entry)
            loop.call_soon_threadsafe(self.hearing.start, owner, context=Context())

        return Begun(briefing.briefing(recalled), end)

    async def run_of(self, owner: str, response_id: str) -> Run:
        await self._stored()
        if run := await self._app.store.read(with_response, owner, response_id):
            return run
        raise NotFoundError(
            f"No response '{response_id}' is recorded for '{owner}'. Read a stream to its end."
        )

    async def flush(self) -> int:
        """Store the calls so far, and learn from them. Gives for how many users that failed."""
        await self._stored()
        return await self.hearing.finish()

    async def confirm(self) -> None:
        """As `flush`, and it raises too if a call since the last time will never be stored."""
        unheard = await self.flush()
        if lost := self._recorder.take_lost():
            raise PlanlearnError(f"{counted(lost, 'call')} could not be recorded. See the log.")
        if unheard:
            raise PlanlearnError("The calls are stored, but not yet learned from. See the log.")

    async def close(self) -> None:
        for task in self._deleting.values():
            task.cancel()
        await self.hearing.close()
        self._recorder.close()

    async def _stored(self) -> None:
        await asyncio.shield(asyncio.wrap_future(self._recorder.flush()))

    async def _said_earlier(self, owner: str, call: Call) -> str:
        """A call that only brings a tool's result is still about the user's last message."""
        if call.conversation:
            await self._stored()
            ours = conversation_id(owner, call.conversation)
            return await self._app.store.read(last_task, owner, ours)
        with suppress(NotFoundError):
            if call.follows:
                return (await self.run_of(owner, call.follows)).task
        return ""

    def _delete_overdue_runs(self, hour: datetime) -> None:
        """Once an hour, since a process that only wraps clients has no other occasion to."""

        async def delete() -> None:
            with suppress(PlanlearnError, RuntimeError):  # It is busy, or the process is exiting.
                await self._app.delete_overdue_runs()

        if hour not in self._deleting:
            self._deleting = {hour: asyncio.create_task(delete())}
