"""Execute: run each step as soon as those that it needs are done, then write the report, if any.

A step that changes things is held, with those that need it, until the search has chosen its plan.
"""

import asyncio
import time
from functools import partial

from planlearn.agent.browse import perform_anywhere
from planlearn.agent.person.approval import change
from planlearn.agent.planning.validate import described
from planlearn.agent.report import write_conclusion, write_sections
from planlearn.agent.search.critic import judged
from planlearn.agent.search.reuse import finished_twin
from planlearn.agent.search.search import policy_for
from planlearn.agent.session import Session
from planlearn.concurrency import all_settled
from planlearn.domain.events import StepFinished, StepStarted
from planlearn.domain.plan import Args, Outcome, Step, fill, rewrite
from planlearn.errors import OutOfBudgetError
from planlearn.library.shelf import Shelf
from planlearn.reading.learned.tutor import Tutor
from planlearn.steps import READINGS, TOOLS
from planlearn.steps.call import changes_things
from planlearn.steps.tool import Context, Miss
from planlearn.tracing.spans import traced_tool


async def execute(session: Session) -> None:
    await _Executor(session).run_plan()
    session.pace.pause_if_steps_are_left(session.run.plan)
    await write_sections(session)
    await write_conclusion(session)


class _Executor:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._run = session.run
        self._policy = policy_for(session)
        # A model that answers one call at a time gains nothing from steps that wait inside it,
        # and a run that is stopped would be left with many steps half done.
        self._places = asyncio.Semaphore(session.models.reader.parallel_calls)

    async def run_plan(self) -> None:
        started: dict[str, asyncio.Task[None]] = {}

        async def when_ready(step: Step) -> None:
            for needed in step.needs:
                await asyncio.shield(started[needed])
            await self._execute_step(step, self._session.shelf)

        for step in self._run.plan.top_steps:
            started[step.id] = asyncio.create_task(when_ready(step))
        await all_settled(started.values())

    async def _execute_step(self, step: Step, shelf: Shelf, among: int = 1) -> None:
        if step.status not in ("pending", "running") or not self._session.pace.allows(step):
            return
        needed = [self._run.plan.step(step_id) for step_id in step.needs]
        if any(other.status == "pending" for other in needed):
            return
        earlier = {f"{{{other.id}}}": other.outcome for other in needed if other.outcome}
        # An analysis can work with what there is. Every other tool needs all of its inputs.
        if len(earlier) < len(needed) and not (earlier and step.tool == "analyze"):
            step.status, step.problem = "skipped", "An earlier step found nothing."
            await self._session.journal.commit(StepFinished(step=step))
            return
        if self._must_wait(step):
            return
        results = {other.id: other.result or "" for other in needed}
        step.inputs = _filled(step, results)
        step.label = fill(step.label, results)
        if found := finished_twin(step, self._run, merges=self._policy.merges):
            branch, twin = found
            step.status, step.result, step.outcome = twin.status, twin.result, twin.outcome
            step.problem, step.confidence = twin.problem, twin.confidence
            step.readings = twin.readings
            step.reused_from = twin.reused_from or branch.branch.number
            await self._session.journal.commit(StepFinished(step=step))
        elif step.tool == "for_each":  # It only waits for its children, which need the places.
            await self._perform(step, step.inputs, shelf, earlier, among)
        else:
            async with self._places:
                await self._perform(step, step.inputs, shelf, earlier, among)

    async def _perform(
        self, step: Step, inputs: Args, shelf: Shelf, earlier: dict[str, Outcome], among: int
    ) -> None:
        self._admit(step)
        session, journal = self._session, self._session.journal
        context = Context(
            session.brief,
            shelf,
            session.reader(),
            earlier,
            partial(self._run_child, step),
            step.id,
            journal.commit,
            session.toolbox,
            partial(change, session, step.id),
            needed=[self._run.plan.step(step_id) for step_id in step.needs],
            language=self._run.language,
            draft=self._run.options.draft or "",
        )
        critic = session.critic()
        if self._run.options.memory:
            context.tutor = Tutor(session.lessons, session.owner)
        if session.models.planner is not session.models.reader:
            context.stronger = critic
        if among > 1:  # Half, so that the last of them still has its share.
            context.tokens = self._run.options.budget.max_tokens // (2 * among)
        if self._run.plan.answer_from == [step.id]:
            context.cell = session.cell
            context.on_draft = lambda sentences: journal.draft(
                "\n".join(f"- {text}" for text in sentences)
            )
        step.status, step.attempts = "running", 1
        await journal.commit_step(StepStarted(step_id=step.id, label=step.label))
        started = time.monotonic()
        tool = TOOLS[step.tool].model_validate(inputs)
        result = await traced_tool(step, perform_anywhere(tool, step, context, session))
        if isinstance(result, Outcome) and self._is_for_the_critic(step):
            step.confidence, result = await judged(critic, str(inputs["question"]), result)
        step.usage = context.model.spent + critic.spent
        step.usage.seconds = round(time.monotonic() - started, 3)
        if isinstance(result, Miss):
            step.status, step.problem = "failed", result.observation
            if result.outage:
                self._run.note_outage(result.observation)
        else:
            step.status, step.result, step.outcome = "done", result.result, result
        step.readings = context.readings
        await journal.commit_step(StepFinished(step=step))

    def _must_wait(self, step: Step) -> bool:
        """A caller who asks for a step by name has chosen its plan, and that ends the search."""
        is_chosen = self._run.plan.branch.chosen or self._session.pace.only is not None
        return changes_things(step, self._session.toolbox) and not is_chosen

    def _is_for_the_critic(self, step: Step) -> bool:
        is_open = not (step.parent or self._run.plan.branch.chosen)
        return self._policy.criticises and step.tool in READINGS and is_open

    async def _run_child(self, parent: Step, child: Step, shelf: Shelf, among: int) -> Step:
        """Run a step that a for_each made, unless the run already did before it was resumed."""
        child = described(
            child.model_copy(update={"id": f"{parent.id}_{child.id}", "parent": parent.id})
        )
        steps = self._run.plan.steps
        # An item's name comes from a source, and may only look like a reference.
        siblings = [step.id for step in steps if step.parent == parent.id and step.outcome]
        child.needs = [step_id for step_id in child.needs if step_id in parent.needs + siblings]
        known = next((step for step in steps if step.id == child.id), None)
        if known and known.args == child.args:
            child = known
        else:
            if known:  # The library changed, and this place in the list has another item.
                steps.remove(known)
            steps.append(child)
        await self._execute_step(child, shelf, among)
        return child

    def _admit(self, step: Step) -> None:
        plans = [*self._run.earlier_plans, self._run.plan]
        begun = sum(
            other.attempts > 0 for plan in plans for other in plan.steps if other is not step
        )
        if begun >= (limit := self._run.options.budget.max_steps):
            raise OutOfBudgetError(f"The budget of {limit:,} step{'s' * (limit > 1)} ran out.")


def _filled(step: Step, results: dict[str, str]) -> Args:
    """The arguments with earlier results in place of their references."""
    by_reference = {name: step.args[name] for name in TOOLS[step.tool].by_reference}
    return rewrite(step.args, partial(fill, values=results)) | by_reference
