"""Plan: replay a pattern that fits, or else ask the planner."""

from planlearn.agent.planning import outline, planner
from planlearn.agent.planning.validate import validated
from planlearn.agent.recall import recall_patterns
from planlearn.agent.session import Session
from planlearn.core.events import Planned
from planlearn.core.plan import Plan, fill
from planlearn.memory.patterns import filled_steps


async def plan(session: Session) -> bool:
    """False when a new plan was due and there is none that has not been tried."""
    run = session.run
    if run.plan.steps and run.replan_reason is None:
        return True
    new = await create_plan(session)
    run.replan_reason = None
    if new is None or any(map(new.same_calls, [*run.earlier_plans, run.plan])):
        await session.journal.commit()
        return False
    if run.plan.steps:
        run.earlier_plans.append(run.plan)
    new.branches_tried = len(run.earlier_plans) + 1
    run.plan = new
    await session.journal.commit(Planned(plan=new))
    return True


async def create_plan(session: Session) -> Plan | None:
    run = session.run
    if not run.plan.steps and (replayed := await _replay(session)):
        return replayed
    if session.planner_profile.reasons:
        return await planner.write_plan(session.planner(), run.brief, run.plan, run.replan_reason)
    if run.plan.steps and run.plan.origin != "replayed":
        return outline.second_try(run.goal, run.plan)
    return await outline.outline_plan(session.planner(), run.goal)


async def _replay(session: Session) -> Plan | None:
    fit = await recall_patterns(session)
    session.run.memories_used = [fit.memory.id] if fit else []
    if fit is None:
        return None
    replayed = Plan(
        origin="replayed",
        steps=filled_steps(fit.pattern, fit.values),
        answer_from=fit.pattern.answer_from,
        success_criteria=[fill(text, fit.values) for text in fit.pattern.success_criteria],
    )
    try:
        return validated(replayed)
    except ValueError:  # Its tools have changed since. The planner takes over.
        session.run.memories_used = []
        return None
