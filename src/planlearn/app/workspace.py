"""All that one user can do."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from planlearn.core.budget import Budget
from planlearn.core.errors import UsageError
from planlearn.core.events import Event, Listener
from planlearn.core.memory import Memory
from planlearn.core.progress import Notice, silent
from planlearn.core.run import MAX_TASK_CHARS, Run, RunOptions, check_task
from planlearn.core.source import Added, Hit, Scope
from planlearn.core.text import counted
from planlearn.store import memories, runs

if TYPE_CHECKING:
    from planlearn.app.app import App
    from planlearn.library.library import Library
    from planlearn.models.choose import Models

EMBED_BEFORE_RUN_SECONDS = 20
"""A run waits this long for new passages to be embedded, then goes on by keyword for the rest."""
SKIPS_NAMED = 5


@dataclass(frozen=True)
class Workspace:
    app: "App"
    owner: str

    @property
    def library(self) -> "Library":
        from planlearn.library.library import Library

        return Library(self.app.store, self.owner)

    async def add(self, paths: Sequence[Path]) -> Added:
        """Read files into the library. They can be found by keyword when this returns."""
        return await self.library.add(paths, self.app.report)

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
        budget: Budget | None = None,
        listener: Listener = silent,
    ) -> Run:
        """Bring the sources up to date, and run the task on them: on all, if none is named."""
        run = Run(
            task=check_task(task), options=RunOptions(memory=memory, budget=budget or Budget())
        )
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

    async def submit(self, run: Run) -> None:
        await self.app.store.write(runs.create, self.owner, run)

    async def execute(
        self,
        run_id: str,
        *,
        listener: Listener = silent,
        budget: Budget | None = None,
        models: "Models | None" = None,
    ) -> Run:
        """Start a queued run, or resume one from its last finished step."""
        from planlearn.agent.runner import execute_run

        app = self.app
        models = models or await app.models()
        return await execute_run(
            app.store, app.index, self.owner, run_id, models, listener, app.report, budget
        )

    async def run(self, run_id: str) -> Run:
        return await self.app.store.read(runs.get, self.owner, run_id)

    async def find_run(self, prefix: str) -> Run:
        return await self.app.store.read(runs.find, self.owner, prefix)

    async def runs(self, limit: int) -> list[Run]:
        return await self.app.store.read(runs.recent, self.owner, limit)

    async def events(self, run_id: str, after: int = 0) -> list[Event]:
        return await self.app.store.read(runs.events_after, self.owner, run_id, after)

    async def cancel(self, run_id: str) -> Run:
        return await self.app.store.write(runs.cancel, self.owner, run_id)

    async def memories(self) -> list[Memory]:
        return await self.app.store.read(memories.of_owner, self.owner)
