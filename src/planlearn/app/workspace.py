"""All that one user can do."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from planlearn.app.history import History
from planlearn.app.insights import Insights
from planlearn.app.memories import Memories
from planlearn.app.practice import Practice
from planlearn.app.reading import Reading
from planlearn.app.running import Running
from planlearn.domain.events import Listener
from planlearn.domain.owners import SANDBOX_MARK
from planlearn.domain.record import checked
from planlearn.domain.run import Run, RunOptions, check_task
from planlearn.memory import erasure
from planlearn.progress import silent
from planlearn.store import sandboxes
from planlearn.store.erasure import forget_guest, hosts_of


@dataclass(frozen=True)
class Workspace(Running, Reading):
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

    async def ask(
        self,
        task: str,
        *,
        sources: Sequence[Path] = (),
        after: Run | None = None,
        listener: Listener = silent,
        **options: object,
    ) -> Run:
        """For a person who waits for it. `options` are a run's, and None is the usual."""
        usual = {"web": self.app.settings.web, "attended": True}
        chosen = {name: value for name, value in options.items() if value is not None}
        run = Run(task=check_task(task), options=checked(RunOptions, **usual | chosen))
        run.conversation_id = (after or run).conversation_id
        return await self.carry_out(run, sources, listener)

    async def carry_out(self, run: Run, sources: Sequence[Path], listener: Listener) -> Run:
        """Bring the sources up to date, and do a new run on them: on all, if none is named."""
        run.options.source_ids = await self.prepare(sources)
        await self.submit(run)
        return await self.execute(run.id, listener=listener)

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

    async def erase(self, *, library: bool = False) -> None:
        """All memories and runs, and what they taught in others' grids; with `library`, the
        sources too."""
        for host in await self.app.store.read(hosts_of, self.owner):
            await self.app.store.write(forget_guest, host, self.owner)
        await self.app.store.write(erasure.forget_all, self.owner, library=library)
        await self.app.store.purge()
