"""All that one user can do."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from planlearn.app.example import example_files
from planlearn.app.history import History
from planlearn.app.insights import Insights
from planlearn.app.memories import Memories
from planlearn.app.practice import Practice
from planlearn.core.budget import Budget
from planlearn.core.errors import ConflictError, UsageError
from planlearn.core.events import Event, Listener
from planlearn.core.outside import is_url
from planlearn.core.plan import Step
from planlearn.core.progress import Notice, silent
from planlearn.core.requests import Reply
from planlearn.core.run import (
    MAX_TASK_CHARS,
    SANDBOX_MARK,
    Feedback,
    Run,
    RunOptions,
    Strategy,
    check_task,
    real_owner,
)
from planlearn.core.source import Added, Hit, Scope
from planlearn.core.text import counted
from planlearn.memory import erasure
from planlearn.memory.feedback import give_feedback
from planlearn.store import admissions, history, locks, passages, runs, sandboxes
from planlearn.store.erasure import delete_runs
from planlearn.store.runs import Permit

if TYPE_CHECKING:
    from planlearn.app.app import App
    from planlearn.library.library import Library
    from planlearn.library.tables.tables import Tables
    from planlearn.models.choose import Models
    from planlearn.toolbox.functions import FunctionTool

EMBED_BEFORE_RUN_SECONDS = 20
"""A run waits this long for new passages to be embedded, then goes on by keyword for the rest."""
SKIPS_NAMED = 5


@dataclass(frozen=True)
class Workspace:
    app: "App"
    owner: str
    functions: Sequence["FunctionTool[..., Any]"] = ()
    """Tools that the runs which are executed through this have, beside the operator's."""

    @property
    def library(self) -> "Library":
        from planlearn.library.library import Library

        return Library(self.app.store, self.owner)

    @property
    def memory(self) -> Memories:
        return Memories(self.app, self.owner)

    @property
    def history(self) -> History:
        return History(self.app.store, self.owner)

    @property
    def insights(self) -> Insights:
        return Insights(self.app.store, self.owner)

    @property
    def practice(self) -> Practice:
        return Practice(self)

    @property
    def tables(self) -> "Tables":
        from planlearn.library.tables.tables import Tables

        return Tables(self.app.store, Scope(self.owner))

    async def add(self, paths: Sequence[Path], password: str | None = None) -> Added:
        """Read files into the library. They can be found by keyword when this returns."""
        return await self.library.add(paths, self.app.report, password)

    async def add_pages(self, links: Sequence[str], added: Added | None = None) -> Added:
        """Fetch web pages into the library. Naming one is consent, so the web need not be on."""
        return await self.app.web.add(self.owner, links, added or Added())

    async def add_any(self, places: Sequence[str], password: str | None = None) -> Added:
        """Paths and links. With neither, the files that the library has are refreshed."""
        links = list(filter(is_url, places))
        files = [Path(place) for place in places if not is_url(place)]
        added = await self.add(files, password) if files or not links else Added()
        return await self.add_pages(links, added) if links else added

    async def add_example(self) -> Added:
        """As uploads, so that they do not depend on where planlearn is installed."""
        return await self.library.upload(await asyncio.to_thread(example_files), self.app.report)

    async def embed(self, source_ids: list[str] | None = None, seconds: float | None = None) -> int:
        """Embed what is not yet. Returns how many passages are left after `seconds`."""
        return await self.app.index.embed_pending(
            Scope.of(self.owner, source_ids), self.app.report, seconds
        )

    async def search(self, query: str, limit: int) -> list[Hit]:
        if not query.strip() or len(query) > MAX_TASK_CHARS:
            raise UsageError(f"A search query is 1 to {MAX_TASK_CHARS:,} characters.")
        await self.add([])
        await self.app.index.load(self.app.report)
        return await self.app.index.search(Scope(self.owner), query, limit)

    async def ask(
        self,
        task: str,
        *,
        sources: Sequence[Path] = (),
        memory: bool = True,
        web: bool | None = None,
        review: bool = False,
        strategy: Strategy = "auto",
        budget: Budget | None = None,
        listener: Listener = silent,
    ) -> Run:
        """Bring the sources up to date, and run the task on them: on all, if none is named."""
        run = Run(
            task=check_task(task), options=RunOptions(memory=memory, budget=budget or Budget())
        )
        run.options.strategy = strategy
        run.options.attended, run.options.review = True, review
        run.options.web = self.app.settings.web if web is None else web
        run.options.source_ids = await self.prepare(sources)
        await self.submit(run)
        return await self.execute(run.id, listener=listener)

    async def prepare(self, sources: Sequence[Path] = ()) -> list[str] | None:
        """Read what has changed, and give the ids of the sources at these paths."""
        added = await self.add(sources)
        if sources:
            for line in added.left_out(SKIPS_NAMED):
                self.app.report(Notice(line))
        source_ids = await self.library.below(sources) if sources else None
        if left := await self.embed(source_ids, EMBED_BEFORE_RUN_SECONDS):
            waiting = f"{counted(left, 'passage')} can only be found by keyword so far"
            self.app.report(Notice(f"{waiting}. `planlearn add` embeds the rest."))
        return source_ids

    async def submit(self, run: Run, key: str | None = None) -> None:
        await self.app.store.write(runs.create, self.owner, run, key)

    async def run_with_key(self, key: str) -> Run | None:
        return await self.app.store.read(runs.with_key, self.owner, key)

    async def sandbox(self, name: str, *, fresh: bool = False) -> "Workspace":
        """Reads this user's library, with a copy of their memory and runs of its own. Unless it
        must be `fresh`, one that has runs is taken up as it is."""
        sandbox = Workspace(self.app, f"{self.owner}{SANDBOX_MARK}{name}")
        if fresh or not await sandbox.runs(1):
            await self.app.store.write(sandboxes.fill, self.owner, sandbox.owner)
        return sandbox

    async def sandboxes(self) -> list["Workspace"]:
        owners = await self.app.store.read(sandboxes.of_owner, self.owner)
        return [Workspace(self.app, owner) for owner in owners]

    async def discard(self) -> None:
        await self.app.store.write(sandboxes.discard, self.owner)

    async def admit(self, run: Run, idempotency_key: str | None = None) -> Run:
        """Submit a run if the server's limits allow it. A key that was seen gives its first run."""
        limits = self.app.settings.limits
        return await self.app.store.write(
            admissions.admit, self.owner, run, limits, idempotency_key
        )

    async def free_runs_used(self) -> int:
        return await self.app.store.read(admissions.free_runs_used, self.owner)

    async def is_executing(self, run_id: str) -> bool:
        return await asyncio.to_thread(locks.is_held, self.app.store, run_id)

    async def wait_for_key(self, run_id: str) -> None:
        """For a run whose caller's key went with the process that held it."""
        from planlearn.agent.person.reply import wait_for_key

        async with locks.executing(self.app.store, run_id):
            await self.app.store.write(wait_for_key, self.owner, run_id)

    async def reply(self, run_id: str, reply: Reply, *, served: bool = False) -> Run:
        """Answer a run that is waiting. It is then queued for `execute`, or else cancelled.
        `served` says that a server will do the executing."""
        from planlearn.agent.person.reply import give_reply

        toolbox = self.app.toolbox.for_run(self.owner, await self.run(run_id))
        if reply.plan:
            await toolbox.open()
        return await self.app.store.write(give_reply, self.owner, run_id, reply, toolbox, served)

    async def fail(self, run_id: str, error: str) -> None:
        """For a run that could not even begin."""
        await self.app.store.write(runs.fail, self.owner, run_id, error)

    async def execute(
        self,
        run_id: str,
        *,
        listener: Listener = silent,
        models: "Models | None" = None,
        permit: Permit | None = None,
        only: Sequence[Step] | None = None,
    ) -> Run:
        """Start a queued run, or go on with one that was interrupted. With `only`, it is left
        queued when it comes to any other step."""
        return await self._execute(run_id, listener, models, None, permit, only)

    async def resume(
        self,
        run_id: str,
        *,
        listener: Listener = silent,
        budget: Budget | None = None,
        models: "Models | None" = None,
        permit: Permit | None = None,
    ) -> Run:
        """Go on from the last finished step, also after a failure or a budget that ran out."""
        budget = budget or (await self.run(run_id)).options.budget
        return await self._execute(run_id, listener, models, budget, permit)

    async def _execute(
        self,
        run_id: str,
        listener: Listener,
        models: "Models | None",
        resume_with: Budget | None,
        permit: Permit | None = None,
        only: Sequence[Step] | None = None,
    ) -> Run:
        from planlearn.agent.runner import execute_run

        app, options = self.app, (await self.run(run_id)).options
        if models is None and options.own_key:
            raise UsageError(f"Run {run_id} uses its caller's own key. Resume it in the dashboard.")
        await self.delete_overdue_runs()
        models = models or await app.models()
        await app.drop_expired()
        web = app.web.visit(real_owner(self.owner)) if options.web else None
        return await execute_run(
            app.store,
            app.index,
            app.finder,
            self.owner,
            run_id,
            models,
            await app.toolbox.with_functions(self.functions),
            web,
            listener,
            app.report,
            app.tracer,
            resume_with,
            permit,
            only,
        )

    async def run(self, run_id: str) -> Run:
        return await self.app.store.read(runs.get, self.owner, run_id)

    async def find_run(self, prefix: str) -> Run:
        return await self.app.store.read(runs.find, self.owner, prefix)

    async def runs(
        self, limit: int, offset: int = 0, containing: str = "", *, cells: bool = True
    ) -> list[Run]:
        """Newest first. `cells` includes those that filled a grid."""
        await self.delete_overdue_runs()
        return await self.app.store.read(
            history.recent, self.owner, limit, offset, containing, cells=cells
        )

    async def events(self, run_id: str, after: int = 0) -> list[Event]:
        return await self.app.store.read(runs.events_after, self.owner, run_id, after)

    async def cancel(self, run_id: str) -> Run:
        return await self.app.store.write(runs.cancel, self.owner, run_id)

    async def feedback(self, run_id: str, feedback: Feedback) -> Run:
        """Giving it twice counts once, and changing it undoes the first."""
        return await self.app.store.write(give_feedback, self.owner, run_id, feedback)

    async def delete_run(self, run_id: str) -> None:
        if (await self.run(run_id)).status == "running" and await self.is_executing(run_id):
            raise ConflictError(f"Run {run_id} is running. Cancel it first.")
        await self._delete_runs([run_id])

    async def delete_overdue_runs(self) -> int:
        """Those older than the user keeps runs for. Gives how many there were."""
        if overdue := await self.app.store.read(erasure.overdue_runs, self.owner):
            await self._delete_runs(overdue)
        return len(overdue)

    async def _delete_runs(self, run_ids: list[str]) -> None:
        await self.app.store.write(delete_runs, self.owner, run_ids)
        await self.app.store.purge()

    async def erase(self, *, library: bool = False) -> None:
        """All memories and runs; with `library`, the sources too."""
        await self.app.store.write(erasure.forget_all, self.owner, library=library)
        await self.app.store.purge()

    async def embedding_left(self) -> int:
        embedder = self.app.settings.embedder
        return await self.app.store.read(passages.count_unembedded, Scope(self.owner), embedder)
