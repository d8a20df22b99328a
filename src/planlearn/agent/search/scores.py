"""How good a branch is, by what code can check of its real results."""

from collections.abc import Sequence

from planlearn.agent.answer import compose, is_answered
from planlearn.agent.session import Planner
from planlearn.domain.plan import Plan
from planlearn.domain.practice import may_be_right
from planlearn.domain.run import Run

RETRY_PENALTY = 0.1
GAP_PENALTY = 0.1
BROKEN = 0.4
"""What is left of a score for each broken constraint: too little for the plan to be learned."""
PROGRESS = 0.08
"""The most that a branch with no answer is worth to a search, for the steps that it finished."""
NOT_RIGHT = "Its answer is not the right one."


def score(plan: Plan, broken: Sequence[str] = (), gaps: Sequence[str] = ()) -> float:
    """The share of the answer's steps that were done, less something for each retry, each drafted
    sentence that failed its check, the critic's doubts and gaps, and each broken constraint."""
    ran = [step for step in plan.top_steps if step.status != "pending"]
    judged = ran if is_held(plan) else list(map(plan.step, plan.answer_from))
    done = [step.outcome for step in judged if step.outcome]
    if not done:
        return float(not judged)
    claims = [claim for outcome in done for claim in outcome.claims]
    kept = sum(claim.verdict != "not_found" for claim in claims)
    dropped = len(claims) - kept + sum(outcome.dropped_claims for outcome in done)
    retried = sum(step.attempts > 1 for step in ran) / len(ran)
    confidence = min((step.confidence or 1.0 for step in ran if step.outcome), default=1.0)
    factors = (
        len(done) / len(judged)
        * (kept / (kept + dropped) if dropped else 1)
        * (1 - RETRY_PENALTY * retried)
        * (1 + confidence) / 2
        * (1 - GAP_PENALTY) ** len(gaps)
        * BROKEN ** len(broken)
    )  # fmt: skip
    return round(factors, 2)


def merit(plan: Plan) -> float:
    """Its score; or with no answer, a little for how far it got."""
    finished = sum(step.status == "done" for step in plan.top_steps) / len(plan.top_steps)
    return plan.branch.score or PROGRESS * finished


def is_held(plan: Plan) -> bool:
    """Whether a plan that has run left steps for later, because they change things."""
    return any(step.status == "pending" for step in plan.top_steps)


def broken_constraints(run: Run, plan: Plan, planner: Planner) -> list[str]:
    """What is wrong with an answer that every step's own check let through."""
    if not is_answered(plan):
        return []
    answer, exercise = compose(plan).short_answer, run.options.practice
    if exercise and exercise.right:  # The user's word settles it.
        return [] if answer and may_be_right(answer, exercise) else [NOT_RIGHT]
    if answer and exercise and not may_be_right(answer, exercise):
        return [NOT_RIGHT]
    return list(planner.faults(run.goal, plan, answer)) if answer and run.did_research else []
