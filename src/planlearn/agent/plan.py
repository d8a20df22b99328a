"""Plan: the run's first plan, or the next branch of its search."""

from planlearn.agent.propose import first_plan
from planlearn.agent.recall import recall_patterns
from planlearn.agent.search.search import next_branch, settle
from planlearn.agent.session import Session
from planlearn.core.events import Planned
from planlearn.core.plan import Plan


async def plan(session: Session) -> bool:
    """False when there is nothing more to run."""
    run = session.run
    if run.plan.steps and run.replan_reason is None:
        return True
    new = await create_plan(session)
    if new is None:
        return bool(run.plan.steps) and not await settle(session)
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
