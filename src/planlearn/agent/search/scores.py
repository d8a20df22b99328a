"""How good a branch is, by what code can check of its real results."""

from collections.abc import Iterator, Sequence

from planlearn.agent.answer import compose, gives_value, is_answered
from planlearn.agent.planning import english
from planlearn.core.names import name_terms, names_in
from planlearn.core.plan import Plan, strings_in
from planlearn.core.run import Exercise, Run
from planlearn.core.scoring import is_exact, would_accept
from planlearn.core.text import is_english
from planlearn.tools import READINGS

RETRY_PENALTY = 0.1
GAP_PENALTY = 0.1
BROKEN = 0.4
"""What is left of a score for each broken constraint: too little for the plan to be learned."""
PROGRESS = 0.2
"""The most that a branch with no answer is worth to a search, for the steps that it finished."""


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
    return plan.branch.score or PROGRESS * BROKEN * finished


def is_held(plan: Plan) -> bool:
    """Whether a plan that has run left steps for later, because they change things."""
    return any(step.status == "pending" for step in plan.top_steps)


def broken_constraints(run: Run, plan: Plan) -> list[str]:
    """What is wrong with an answer that every step's own check let through."""
    if not is_answered(plan):
        return []
    answer = compose(plan).short_answer
    broken = list(_against_the_task(run.goal, plan, answer)) if answer else []
    if (exercise := run.options.practice) and not reaches(exercise, plan):
        broken.append("Its answer is not the right one.")
    return broken


def reaches(exercise: Exercise, plan: Plan) -> bool:
    if (answer := compose(plan).short_answer) is None:
        return is_answered(plan) and not gives_value(plan) and exercise.right is None
    if exercise.right is not None:
        return would_accept(answer, [exercise.right])
    return exercise.wrong is None or not is_exact(answer, [exercise.wrong])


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
        said = [text for step in plan.top_steps for text in strings_in(step.inputs)]
        read = [
            f"{found.title} {found.locator} {found.quote}"
            for step in plan.top_steps
            for found in (step.outcome.evidence if step.outcome else [])
        ]
        covered = name_terms(" ".join([*said, *read]))
        if left_out := [name for name in names_in(task) if covered.isdisjoint(name_terms(name))]:
            yield f"It leaves out {left_out[0]}."
