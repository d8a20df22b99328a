"""Signs that a plan made from an outline does not fit its task."""

from collections.abc import Iterator
from itertools import pairwise

from planlearn.core.names import name_terms, names_in
from planlearn.core.plan import Plan, strings_in
from planlearn.outlining import english
from planlearn.outlining.english import is_english
from planlearn.tools import READINGS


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
