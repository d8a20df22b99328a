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

from planlearn.api.engine import blocking, blocking_stream, engine
from planlearn.api.ids import HasId, id_of
from planlearn.app import Workspace
from planlearn.app.drafts import run_for, run_for_file, verdicts_of
from planlearn.config.settings import load_settings
from planlearn.domain.budget import Budget
from planlearn.domain.cell import Cell
from planlearn.domain.events import Draft, Event, Listener
from planlearn.domain.grid import Grid, GridBudget, GridContents
from planlearn.domain.owners import check_user
from planlearn.domain.record import checked
from planlearn.domain.requests import Reply, Script
from planlearn.domain.run import Checked, Feedback, Run, Strategy
from planlearn.domain.sharing import Grant, Sharing
from planlearn.domain.source import Added
from planlearn.errors import ConflictError, UsageError
from planlearn.grids.grids import Grids
from planlearn.grids.on_disk import define_from_files, read_definition
from planlearn.grids.reviewed import reviewed_in
from planlearn.grids.sharing import Shares
from planlearn.library.sync import existing_paths
from planlearn.progress import Notice, silent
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
            await user.embed(long=not sources)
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

    async def verify_async(
        self,
        draft: str | PathLike[str],
        *,
        sources: Place | Sequence[Place] = (),
        budget: Budget | None = None,
    ) -> list[Checked]:
        """A verdict on each statement of a draft: its text, or the `Path` of a file."""

        async def verify(user: Workspace) -> list[Checked]:
            await user.app.check_limit(budget)
            if isinstance(draft, str):
                run = run_for(draft)
            else:
                run = await asyncio.to_thread(run_for_file, Path(draft))
            run.options.budget = budget or Budget()
            return verdicts_of(await user.carry_out(run, _paths(sources), silent))

        return await self._call(verify)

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

        async def resume(user: Workspace) -> Run:
            await user.app.check_limit(budget)
            return await user.resume(id_of(run), budget=budget)

        return await self._call(resume)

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
        """Judge a run's result. `answer` is the right one, and a note becomes a lesson. The run's
        `effects` say what that changed."""
        feedback = checked(Feedback, verdict=verdict, answer=answer, note=note)
        return await self._call(lambda user: user.feedback(id_of(run), feedback))

    async def grid_async(
        self,
        rows: Place,
        questions: Place | Sequence[str],
        *,
        sources: Place | Sequence[Place] = (),
        name: str | None = None,
        web: bool = False,
        reviewed: Place | None = None,
        memory: bool = True,
        budget: Budget | None = None,
    ) -> GridContents:
        """As `planlearn grid`: `rows` is a table or a folder, and `questions` a file or its lines.
        Only the cells that are due are done. `budget` is for them all."""
        asked = Path(questions) if isinstance(questions, str | PathLike) else questions
        limits = (
            budget.model_dump(include=set(GridBudget.model_fields), exclude_unset=True)
            if budget
            else {}
        )

        async def fill(user: Workspace) -> GridContents:
            (place,) = await asyncio.to_thread(existing_paths, [Path(rows)])
            paths = await asyncio.to_thread(existing_paths, _paths(sources))
            settled = Path(reviewed) if reviewed else None
            definition = await asyncio.to_thread(read_definition, place, asked, paths, settled)
            definition.memory = memory
            definition.name, definition.web = name or definition.name, web
            grid = await define_from_files(user, definition, paths, name or str(place))
            if settled:
                answers = await asyncio.to_thread(reviewed_in, settled)
                for note in (await Grids(user).take_reviewed(grid.id, answers)).notes:
                    user.app.report(Notice(note))
            await Grids(user).fill(grid.id, GridBudget(**limits))
            return await Grids(user).learning(grid.id)

        return await self._call(fill)

    async def grids_async(self) -> list[Grid]:
        """Newest first, without their cells."""
        return await self._call(lambda user: Grids(user).checked())

    async def get_grid_async(self, grid: HasId | str) -> GridContents:
        """As it stands. A grid can be given by its name, too."""
        return await self._with_grid(grid, lambda grids, key: grids.view(key, learning=True))

    async def confirm_async(
        self,
        grid: HasId | str,
        cell: Cell,
        text: str | None,
        *,
        note: str | None = None,
        quotes: Sequence[str] = (),
    ) -> Cell:
        """Settle a cell's answer. None says that the sources do not state it. It replaces
        someone else's word only if `cell` shows that word, and is refused if its sources have
        changed since."""
        place = cell.row_id, cell.column_id
        return await self._with_grid(
            grid,
            lambda grids, key: grids.confirm(
                key, *place, text, note, quotes, cell.edits, over_own=True
            ),
        )

    async def share_grid_async(
        self, grid: HasId | str, person: str | None, role: Grant | None = "review"
    ) -> Sharing:
        """A `person` of None is the whole team, and a `role` of None takes it back."""
        if role not in ("view", "review", None):
            raise UsageError(f"role is 'view', 'review' or None, not {role!r}.")
        return await self._with_grid(
            grid, lambda grids, key: Shares(grids.user).share_grid(key, person, role)
        )

    async def export_grid_async(self, grid: HasId | str, path: Place) -> None:
        """As .xlsx, .csv or .json, or its dates as .ics."""
        await self._with_grid(grid, lambda grids, grid_id: grids.save(grid_id, Path(path)))

    async def delete_grid_async(self, grid: HasId | str) -> None:
        await self._with_grid(grid, Grids.delete)

    add = blocking(add_async)
    ask = blocking(ask_async)
    stream = blocking_stream(stream_async)
    verify = blocking(verify_async)
    reply = blocking(reply_async)
    resume = blocking(resume_async)
    get_run = blocking(get_run_async)
    feedback = blocking(feedback_async)
    grid = blocking(grid_async)
    grids = blocking(grids_async)
    get_grid = blocking(get_grid_async)
    confirm = blocking(confirm_async)
    share_grid = blocking(share_grid_async)
    export_grid = blocking(export_grid_async)
    delete_grid = blocking(delete_grid_async)

    async def _with_grid(self, grid: HasId | str, work: Callable[[Grids, str], Awaitable[T]]) -> T:
        async def with_it(user: Workspace) -> T:
            return await work(Grids(user), (await Grids(user).find(id_of(grid))).id)

        return await self._call(with_it)

    async def _call(self, work: Callable[[Workspace], Awaitable[T]]) -> T:
        loop = asyncio.get_running_loop()

        async def with_tools(user: Workspace) -> T:
            _callers_loop.set(loop)
            return await work(replace(user, functions=self._tools))

        return await engine().call(self._settings, self._user, with_tools)


def _asking(task: str, given: Options, listener: Listener) -> Callable[[Workspace], Awaitable[Run]]:
    if unknown := sorted(given.keys() - Options.__optional_keys__):
        raise TypeError(f"ask() and stream() take no argument '{unknown[0]}'")
    options: dict[str, Any] = {**given, "sources": _paths(given.get("sources") or ())}

    async def ask(user: Workspace) -> Run:
        await user.app.check_limit(given.get("budget"))
        return await user.ask(task, listener=listener, **options)

    return ask


def _paths(places: Place | Sequence[Place]) -> list[Path]:
    return [Path(place) for place in ([places] if isinstance(places, str | PathLike) else places)]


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
