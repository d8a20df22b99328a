"""One user's runs, from being submitted to being deleted."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

from planlearn.app.statements import Statements
from planlearn.domain.budget import Budget
from planlearn.domain.events import Event, Listener
from planlearn.domain.owners import real_owner
from planlearn.domain.plan import Step
from planlearn.domain.requests import Reply
from planlearn.domain.run import Feedback, Run
from planlearn.errors import ConflictError, UsageError
from planlearn.memory import erasure
from planlearn.progress import silent
from planlearn.store import admissions, history, learning_settings, locks, runs
from planlearn.store.erasure import delete_runs
from planlearn.store.runs import Permit

if TYPE_CHECKING:
    from planlearn.app.app import App
    from planlearn.memory.replacing import Said
    from planlearn.models.choose import Models
    from planlearn.toolbox.functions import FunctionTool


@dataclass(frozen=True)
class Running:
    app: "App"
    owner: str
    functions: Sequence["FunctionTool[..., Any]"] = ()
    """Tools that the runs which are executed through this have, beside the operator's."""

    async def submit(self, run: Run, key: str | None = None) -> None:
        run.options.model = run.options.model or self.app.settings.chosen_model
        await self.app.store.write(runs.create, self.owner, run, key)

    async def admit(self, run: Run, idempotency_key: str | None = None) -> Run:
        """Submit a run if the server's limits allow it. A key that was seen gives its first run."""
        limits = self.app.settings.limits
        return await self.app.store.write(
            admissions.admit, self.owner, run, limits, idempotency_key
        )

    async def free_runs_used(self) -> int:
        return await self.app.store.read(admissions.free_runs_used, self.owner)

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
        await self.sweep()
        return await self.go_on(await self.run(run_id), listener, models, None, permit, only)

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
        await self.sweep()
        run = await self.run(run_id)
        return await self.go_on(run, listener, models, budget or run.options.budget, permit)

    async def reply(self, run_id: str, reply: Reply, *, served: bool = False) -> Run:
        """Answer a run that is waiting. It is then queued for `execute`, or else cancelled.
        `served` says that a server will do the executing."""
        from planlearn.agent.person.reply import give_reply

        toolbox = self.app.toolbox.for_run(self.owner, await self.run(run_id))
        if reply.plan:
            await toolbox.open()
        return await self.app.store.write(give_reply, self.owner, run_id, reply, toolbox, served)

    async def wait_for_key(self, run_id: str) -> None:
        """For a run whose caller's key went with the process that held it."""
        from planlearn.agent.person.reply import wait_for_key

        async with locks.executing(self.app.store, run_id):
            await self.app.store.write(wait_for_key, self.owner, run_id)

    async def cancel(self, run_id: str) -> Run:
        return await self.app.store.write(runs.cancel, self.owner, run_id)

    async def fail(self, run_id: str, error: str) -> None:
        """For a run that could not even begin."""
        await self.app.store.write(runs.fail, self.owner, run_id, error)

    async def is_executing(self, run_id: str) -> bool:
        return await asyncio.to_thread(locks.is_held, self.app.store, run_id)

    async def feedback(self, run_id: str, feedback: Feedback, *, served: bool = False) -> Run:
        """Giving it twice counts once, and changing it undoes the first. If `served`, a server's
        limits hold for the model that reads the note."""
        from planlearn.memory.feedback import give_feedback

        run, stated = await self.run(run_id), list["Said"]()
        if (feedback.note or "").strip() and await self._may_show_note(run):
            reader = (self.app.statements if run.agent else partial(Statements, self.app))(
                self.owner
            )
            reader.limits = self.app.settings.limits if served else None
            feedback, stated = await reader.in_note(run, feedback)
        return await self.app.store.write(give_feedback, self.owner, run_id, feedback, stated)

    async def run(self, run_id: str) -> Run:
        return await self.app.store.read(runs.get, self.owner, run_id)

    async def find_run(self, prefix: str) -> Run:
        await self.delete_overdue_runs()
        return await self.app.store.read(runs.find, self.owner, prefix)

    async def run_with_key(self, key: str) -> Run | None:
        return await self.app.store.read(runs.with_key, self.owner, key)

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

    async def delete_run(self, run_id: str) -> None:
        if (await self.run(run_id)).status == "running" and await self.is_executing(run_id):
            raise ConflictError(f"Run {run_id} is running. Cancel it first.")
        await self._delete_runs([run_id])

    async def delete_overdue_runs(self) -> int:
        """Those older than the user keeps runs for. Gives how many there were."""
        if overdue := await self.app.store.read(erasure.overdue_runs, self.owner):
            await self._delete_runs(overdue)
        return len(overdue)

    async def sweep(self) -> None:
        """Delete what has had its time."""
        await self.delete_overdue_runs()
        await self.app.drop_expired()

    async def go_on(
        self,
        run: Run,
        listener: Listener,
        models: "Models | None",
        resume_with: Budget | None,
        permit: Permit | None = None,
        only: Sequence[Step] | None = None,
    ) -> Run:
        """For a caller with many runs in hand, who sweeps once for them all."""
        from planlearn.agent.planning.writer import PlanWriter
        from planlearn.agent.runner import execute_run
        from planlearn.agent.session import Kit
        from planlearn.outlining.outliner import Outliner

        app, options = self.app, run.options
        if models is None and options.own_key:
            raise UsageError(f"Run {run.id} uses its caller's own key. Resume it in the dashboard.")
        models = models or await app.models()
        web = app.web.visit(real_owner(self.owner)) if options.web else None
        toolbox = await app.toolbox.with_functions(self.functions)
        planner = Outliner() if models.planner.profile.outlines else PlanWriter()
        kit = Kit(
            app.store,
            app.index,
            app.finder,
            app.lessons,
            models,
            planner,
            toolbox,
            web,
            app.report,
            app.tracer,
        )
        return await execute_run(kit, self.owner, run.id, listener, resume_with, permit, only)

    async def _may_show_note(self, run: Run) -> bool:
        """Only to the model that the run itself used. Any other note is a lesson as it stands."""
        options = run.options
        is_its_model = run.agent or options.model == self.app.settings.chosen_model
        if not (options.memory and is_its_model) or options.cell or options.own_key:
            return False
        return not (await self.app.store.read(learning_settings.get, self.owner)).paused

    async def _delete_runs(self, run_ids: list[str]) -> None:
        await self.app.store.write(delete_runs, self.owner, run_ids)
        await self.app.store.purge()
