"""`planlearn.Agent`."""

import asyncio
from collections.abc import AsyncGenerator, Awaitable, Callable, Mapping, Sequence
from contextvars import ContextVar
from copy import copy
from dataclasses import replace
from os import PathLike, fspath
from pathlib import Path
from typing import Any, Literal, TypedDict, TypeVar, Unpack

from pydantic import JsonValue

from planlearn.app import Workspace
from planlearn.core.budget import Budget
from planlearn.core.errors import ConflictError, UsageError
from planlearn.core.events import Draft, Event, Listener
from planlearn.core.owners import check_user
from planlearn.core.progress import silent
from planlearn.core.record import checked
from planlearn.core.requests import Reply, Script
from planlearn.core.run import Feedback, Run, RunOptions, Strategy, check_task
from planlearn.core.settings import load_settings
from planlearn.core.source import Added
from planlearn.integrations.engine import blocking, blocking_stream, engine
from planlearn.integrations.ids import HasId, id_of
from planlearn.toolbox.functions import FunctionTool

T = TypeVar("T")
Place = str | PathLike[str]

_callers_loop: ContextVar[asyncio.AbstractEventLoop] = ContextVar("callers_loop")


class Options(TypedDict, total=False):
    sources: Place | Sequence[Place]
    """Add or refresh these files and folders, and read only them."""
    after: Run
    """Go on with that run's conversation."""
    budget: Budget
    memory: bool
    """False: neither recall nor learn."""
    web: bool
    strategy: Strategy
    review: bool
    """Each plan waits for `reply`."""


class Agent:
    """The research agent, for one user. What is not given comes from the settings, as it does for
    the command line, with which it shares its library, runs and memory."""

    def __init__(
        self,
        user: str = "default",
        *,
        model: str | None = None,
        tools: Sequence[FunctionTool[..., Any]] = (),
        home: Place | None = None,
    ) -> None:
        self._user = check_user(user)
        self._settings = load_settings(model=model, home=home)
        if unmarked := [one for one in tools if not isinstance(one, FunctionTool)]:
            raise UsageError(f"{unmarked[0]!r} is not marked with @tool.")
        self._tools = list(map(_on_callers_loop, tools))

    async def add_async(self, *sources: Place, password: str | None = None) -> Added:
        """Put files, folders and web pages in the library."""

        async def add(user: Workspace) -> Added:
            added = await user.add_any([fspath(source) for source in sources], password)
            await user.embed()
            return added

        return await self._call(add)

    async def ask_async(self, task: str, **options: Unpack[Options]) -> Run:
        """Research a task. How that ended is the run's `status`, and never an exception."""
        return await self._call(_asking(task, options, silent))

    async def stream_async(
        self, task: str, **options: Unpack[Options]
    ) -> AsyncGenerator[Event | Run]:
        """As `ask`: each event as it happens, and last the run."""
        loop, events = asyncio.get_running_loop(), asyncio.Queue[Event | None]()

        def listen(update: Event | Draft) -> None:
            if isinstance(update, Event) and not loop.is_closed():
                loop.call_soon_threadsafe(events.put_nowait, update)

        asking = asyncio.create_task(self._call(_asking(task, options, listen)))
        asking.add_done_callback(lambda _: events.put_nowait(None))
        try:
            while event := await events.get():
                yield event
            yield await asking
        finally:
            asking.cancel()

    async def reply_async(
        self,
        run: Run,
        *,
        approve: bool | None = None,
        answer: str | None = None,
        plan: Script | Mapping[str, Any] | None = None,
    ) -> Run:
        """Approve or reject what a run is `waiting_for`, answer its question, or give a `plan` to
        run in place of the one that it shows; and go on."""
        if run.waiting_for is None:
            raise ConflictError(f"Run {run.id} is {run.status}, and not waiting for anything.")
        if not isinstance(approve, bool | None):  # Or "no" would be a yes.
            raise UsageError(f"approve is True or False, not {approve!r}.")
        decision = None if approve is None else "approve" if approve else "reject"
        # A plan that was edited in place has not been checked since.
        edited = plan.model_dump(warnings=False) if isinstance(plan, Script) else plan
        reply = checked(
            Reply, to=run.waiting_for.number, decision=decision, answer=answer, plan=edited
        )

        async def go_on(user: Workspace) -> Run:
            replied = await user.reply(run.id, reply)
            return await user.execute(run.id) if replied.status == "queued" else replied

        return await self._call(go_on)

    async def resume_async(self, run: HasId | str, *, budget: Budget | None = None) -> Run:
        """Go on from the last finished step, after an interruption, a failure or a spent budget."""
        return await self._call(lambda user: user.resume(id_of(run), budget=budget))

    async def get_run_async(self, run_id: str) -> Run:
        """As it is now, whichever process began it."""
        return await self._call(lambda user: user.run(id_of(run_id)))

    async def feedback_async(
        self,
        run: HasId | str,
        verdict: Literal["good", "bad"],
        *,
        answer: str | None = None,
        note: str | None = None,
    ) -> Run:
        """Judge a run's result. `answer` is the right one, and a note becomes a lesson."""
        feedback = checked(Feedback, verdict=verdict, answer=answer, note=note)
        return await self._call(lambda user: user.feedback(id_of(run), feedback))

    add = blocking(add_async)
    ask = blocking(ask_async)
    stream = blocking_stream(stream_async)
    reply = blocking(reply_async)
    resume = blocking(resume_async)
    get_run = blocking(get_run_async)
    feedback = blocking(feedback_async)

    async def _call(self, work: Callable[[Workspace], Awaitable[T]]) -> T:
        loop = asyncio.get_running_loop()

        async def with_tools(user: Workspace) -> T:
            _callers_loop.set(loop)
            return await work(replace(user, functions=self._tools))

        return await engine().call(self._settings, self._user, with_tools)


def _asking(task: str, given: Options, listener: Listener) -> Callable[[Workspace], Awaitable[Run]]:
    if unknown := sorted(given.keys() - Options.__optional_keys__):
        raise TypeError(f"ask() and stream() take no argument '{unknown[0]}'")
    places = given.get("sources") or ()
    paths = [Path(place) for place in ([places] if isinstance(places, str | PathLike) else places)]
    chosen = {name: value for name, value in given.items() if value is not None}

    async def ask(user: Workspace) -> Run:
        usual = {"web": user.app.settings.web, "attended": True}
        run = Run(task=check_task(task), options=checked(RunOptions, **usual | chosen))
        run.conversation_id = (given.get("after") or run).conversation_id
        return await user.carry_out(run, paths, listener)

    return ask


def _on_callers_loop(tool: FunctionTool[..., Any]) -> FunctionTool[..., Any]:
    """An async tool may use a connection that belongs to the loop of whoever awaits the run."""

    async def call(arguments: dict[str, Any]) -> JsonValue:
        async def there() -> JsonValue:
            return await tool.own.call(arguments)

        return await asyncio.wrap_future(
            asyncio.run_coroutine_threadsafe(there(), _callers_loop.get())
        )

    moved = copy(tool)
    moved.own = replace(tool.own, call=call)
    return moved
