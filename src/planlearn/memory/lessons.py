"""Lessons from a recovery, a wrong answer or a note. Each says which tasks it is for."""

from datetime import timedelta

from planlearn.domain.memory import Memory, Pattern, Teacher
from planlearn.domain.run import Run
from planlearn.domain.stamps import now
from planlearn.memory.edits import stated
from planlearn.memory.patterns import in_a_line, make_pattern
from planlearn.memory.wording import wording_of

SHELF_LIFE = timedelta(days=90)
"""What went wrong says as much about the sources of the day as about the plan."""


def from_recovery(run: Run, worked: Pattern) -> Memory | None:
    first = make_pattern(run.goal, run.branches[0], {})
    if first is None:
        return None
    text = f"The plan {in_a_line(first)} found nothing, and {in_a_line(worked)} then worked."
    return _lesson(text, worked, run, "run")


def from_wrong_answer(run: Run) -> Memory | None:
    """Only of a plan that was made with no source in view. The right answer stays out of it:
    memory holds methods."""
    is_its_own = run.did_research and not (run.plan.branch.informed or run.options.draft)
    pattern = make_pattern(run.goal, run.plan, {}) if is_its_own else None
    if pattern is None or pattern.angles:
        return None
    text = f"The plan {in_a_line(pattern)} went wrong. Try another way."
    return _lesson(text, pattern, run, "verdict")


def from_note(run: Run, note: str) -> Memory:
    """For tasks like this one."""
    scope = wording_of(run.goal)[0] if run.short_answer else run.goal
    return stated(note, "lesson").model_copy(update={"applies_when": scope, "agent": run.agent})


def _lesson(text: str, pattern: Pattern, run: Run, teacher: Teacher) -> Memory:
    return Memory(
        kind="lesson",
        text=text,
        applies_when=pattern.wordings[0],
        source_run=run.id,
        learned_from=teacher,
        expires_at=now() + SHELF_LIFE,
    )
