"""Plan: the run's first plan, or the next branch of its search."""

from planlearn.agent.answer import gives_value
from planlearn.agent.planning.sections import tailored
from planlearn.agent.propose import first_plan
from planlearn.agent.recall import recall_patterns
from planlearn.agent.search.search import next_branch, settle
from planlearn.agent.session import Session
from planlearn.domain.events import Planned
from planlearn.domain.plan import Plan


async def plan(session: Session) -> bool:
    """False when there is nothing more to run."""
    run = session.run
    if run.plan.steps and run.replan_reason is None:
        return True
    new = await create_plan(session)
    if new is None:
        return bool(run.plan.steps) and not await settle(session)
    if not run.options.has_one_plan:
        new = await _fitted(session, new)
    if run.plan.steps:
        run.earlier_plans.append(run.plan)
    new.branches_tried = len(run.earlier_plans) + 1
    run.plan, run.replan_reason = new, None
    session.journal.note(Planned(plan=new))
    return True


async def create_plan(session: Session) -> Plan | None:
    if session.run.plan.steps:
        return await next_branch(session)
    if not session.recalled.looked:  # It was resumed in another process.
        await recall_patterns(session)
    return await first_plan(session)


async def _fitted(session: Session, made: Plan) -> Plan:
    """To what the user has asked for, and marked as adapted if memory had a part in it."""
    run, recalled = session.run, session.recalled
    fitted = await tailored(session.critic(), made, run.goal, session.told)
    if gives_value(made) and not session.planning.heeds_advice:
        unheeded = [one.id for one in recalled.advice if one.kind == "lesson"]
        recalled.advice = [one for one in recalled.advice if one.id not in unheeded]
        run.memories_used = [one for one in run.memories_used if one not in unheeded]
    helped = made.origin == "planned" and (recalled.examples or recalled.advice)
    if helped or (made.origin == "replayed" and not fitted.same_calls(made)):
        fitted.origin = "adapted"
    return fitted
