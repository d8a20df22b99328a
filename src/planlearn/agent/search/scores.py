"""How good a branch is, by what code can check of its real results."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from planlearn.agent.answer import compose, is_answered
from planlearn.agent.planning import english
from planlearn.core.names import name_terms, names_in
from planlearn.core.plan import Plan, strings_in
from planlearn.core.practice import may_be_right
from planlearn.core.run import Run
from planlearn.core.text import is_english
from planlearn.tools import READINGS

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
    kept = sum(len(outcome.claims) for outcome in done)
    dropped = sum(outcome.dropped_claims for outcome in done)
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


def broken_constraints(run: Run, plan: Plan) -> list[str]:
    """What is wrong with an answer that every step's own check let through."""
    if not is_answered(plan):
        return []
    answer, exercise = compose(plan).short_answer, run.options.practice
    if exercise and exercise.right:  # The user's word settles it.
        return [] if answer and may_be_right(answer, exercise) else [NOT_RIGHT]
    if answer and exercise and not may_be_right(answer, exercise):
        return [NOT_RIGHT]
    return list(_against_the_task(run.goal, plan, answer)) if answer else []


def _against_the_task(task: str, plan: Plan, answer: str) -> Iterator[str]:
    """These go by English grammar, and leave alone a plan that is the user's own."""
    if not is_english(task) or len(plan.answer_from) > 1 or plan.review == "edited":
        return
    last, expected = plan.step(plan.answer_from[0]), english.expected_type(english.direct(task))
    if answer in ("yes", "no") and expected not in ("yes_no", "text"):
        yield f"The task asks for a {expected}, and not for yes or no."
    before = [step for step in plan.top_steps if step.id in last.needs]
    if last.tool in READINGS and any(step.result == answer for step in before):
        yield "Its last step only repeats the one before."
    if all(step.tool in (*READINGS, "compare") for step in plan.top_steps):
        yield from (f"It leaves out {name}." for name in _left_out(task, plan)[:1])


def _left_out(task: str, plan: Plan) -> list[str]:
    """Names that are in no step and no quote: all of the task's, or one of a pair. Any other may
    only set the scene."""
    said = [text for step in plan.top_steps for text in strings_in(step.inputs)]
    read = [
        f"{found.title} {found.locator} {found.quote}"
        for step in plan.top_steps
        for found in (step.outcome.evidence if step.outcome else [])
    ]
    names, covered = names_in(task), name_terms(" ".join([*said, *read]))
    missing = [name for name in names if covered.isdisjoint(name_terms(name))]
    pairs = [
        pair for pair in pairwise(names) if any(j.join(pair) in task for j in (" and ", " or "))
    ]
    return [name for name in missing if missing == names or any(name in pair for pair in pairs)]
