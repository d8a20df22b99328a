"""Evaluate: code checks first, and a critic only for what code cannot tell."""

from functools import partial

from pydantic import BaseModel

from planlearn import prompts
from planlearn.agent.answer import compose, gives_value, is_answered
from planlearn.agent.session import Session
from planlearn.core.events import Evaluated
from planlearn.core.plan import Plan
from planlearn.tools.tool import fitting

RETRY_PENALTY = 0.1
CRITIC_TOKENS = 200


class Critique(BaseModel):
    gaps: list[str]


async def evaluate(session: Session) -> bool:
    """False when a new plan should be tried."""
    run = session.run
    if run.replan_reason is None:
        run.set_answer(compose(run.plan, outages=run.outages))
        run.score = score(run.plan)
        # A replay that fell short does not use up one of the planner's rounds.
        rounds = sum(plan.pattern_id is None for plan in [*run.earlier_plans, run.plan])
        if rounds < session.planner_profile.rounds and not run.has_asked_to_change:
            run.replan_reason = await _shortfall(session)
        await session.journal.commit(Evaluated(score=run.score, replan_reason=run.replan_reason))
    return run.replan_reason is None


def score(plan: Plan) -> float:
    """The share of the answer's steps that were done, less something for each retry and for each
    drafted sentence that failed its check."""
    done = [outcome for step_id in plan.answer_from if (outcome := plan.step(step_id).outcome)]
    if not done:
        return 0.0
    kept = sum(len(outcome.claims) for outcome in done)
    borne_out = kept / (kept + sum(outcome.dropped_claims for outcome in done))
    retried = sum(step.attempts > 1 for step in plan.top_steps) / len(plan.top_steps)
    return round(len(done) / len(plan.answer_from) * borne_out * (1 - RETRY_PENALTY * retried), 2)


async def _shortfall(session: Session) -> str | None:
    plan = session.run.plan
    failed = [step for step in plan.top_steps if step.status == "failed"]
    if failed and (gives_value(plan) or not is_answered(plan)):
        return " ".join(f"“{step.label}” {step.problem}" for step in failed[:3])
    if gives_value(plan) or not session.planner_profile.reasons:
        return None
    gaps = await _gaps(session)
    return f"The draft lacks: {'; '.join(gaps)}." if gaps else None


async def _gaps(session: Session) -> list[str]:
    run, model = session.run, session.critic()
    prompt = partial(
        prompts.render, "critic", task=session.brief, criteria=run.plan.success_criteria
    )
    lines = fitting(run.answer.splitlines(), model.room(prompt(lines=[]), CRITIC_TOKENS))
    critique = (await model.ask(prompt(lines=lines), Critique, CRITIC_TOKENS)).value
    return [gap.strip() for gap in critique.gaps if gap.strip()]
