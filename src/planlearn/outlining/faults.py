"""Signs that a plan made from an outline does not fit its task."""

from collections.abc import Iterator

from planlearn.domain.plan import Plan
from planlearn.outlining import english
from planlearn.outlining.english import is_english
from planlearn.steps import READINGS


def against_the_task(task: str, plan: Plan, answer: str) -> Iterator[str]:
    """These go by English grammar, and leave alone a plan that is the user's own."""
    if not is_english(task) or len(plan.answer_from) > 1 or plan.review == "edited":
        return
    last, expected = plan.step(plan.answer_from[0]), english.expected_type(english.direct(task))
    if answer in ("yes", "no") and expected not in ("yes_no", "text"):
        yield f"The task asks for a {expected}, and not for yes or no."
    before = [step for step in plan.top_steps if step.id in last.needs]
    if last.tool in READINGS and any(step.result == answer for step in before):
        yield "Its last step only repeats the one before."
