"""Evaluate: score the branch by code's checks, ask a critic only what code cannot tell, and decide
whether the search goes on."""

from planlearn.agent.answer import compose, gives_value, is_answered
from planlearn.agent.search.critic import gaps_in
from planlearn.agent.search.scores import broken_constraints, is_held, score
from planlearn.agent.search.search import has_room, policy_for, reason_to_go_on, settle
from planlearn.agent.session import Session
from planlearn.domain.events import Evaluated
from planlearn.domain.plan import Plan


async def evaluate(session: Session) -> bool:
    """False when another plan should be tried, or the chosen one still has steps to run."""
    run = session.run
    if run.replan_reason:
        return False
    run.score = await _judge(session)
    run.replan_reason = reason_to_go_on(run, policy_for(session))
    evaluated = Evaluated(score=run.score, replan_reason=run.replan_reason)
    if run.replan_reason is None:
        return await settle(session, evaluated)
    await session.journal.commit(evaluated)
    return False


async def _judge(session: Session) -> float:
    run, plan, policy = session.run, session.run.plan, policy_for(session)
    broken = broken_constraints(run, plan, session.planning)
    faults = [*_failures(plan), *broken]
    is_a_draft = is_answered(plan) and not gives_value(plan) and not is_held(plan)
    # Gaps are worth a call only if another round could fill them, or another draft be preferred.
    can_tell = session.planner_profile.gaps and (has_room(run, policy) or policy.criticises)
    is_due = (
        is_a_draft and can_tell and not faults and not (plan.branch.chosen or run.options.draft)
    )
    gaps = await gaps_in(session, compose(plan).answer) if is_due else []
    faults += [f"The draft lacks: {'; '.join(gaps)}."] * bool(gaps)
    plan.branch.shortfall, plan.branch.score = " ".join(faults) or None, score(plan, broken, gaps)
    return plan.branch.score


def _failures(plan: Plan) -> list[str]:
    """A report does without a section for which nothing was found."""
    if is_answered(plan) and not gives_value(plan):
        return []
    failed = [step for step in plan.top_steps if step.status == "failed"]
    return [f"“{step.label}” {step.problem}" for step in failed[:3]]
