"""Raises insights from what a run has just done, in the transaction that ends it."""

import re
from itertools import takewhile

import sqlalchemy as sa

from planlearn.domain.insight import InsightKind, NewInsight
from planlearn.domain.memory import Memory
from planlearn.domain.run import Run
from planlearn.library.names import names_in
from planlearn.memory.wording import normal
from planlearn.store import history, insights, learning_settings
from planlearn.text.words import counted, shorten

FAILURES_IN_A_ROW = 3
RUNS_LOOKED_AT = 50

_FAILURES = ("unanswered", "failed")


def note_learned(db: sa.Connection, owner: str, run: Run, memory: Memory) -> None:
    said = "will be replayed next time, with no planning."
    if memory.pattern and memory.pattern.angles:
        said = "will guide the next report on a related topic."
    _note(db, owner, run, memory, "pattern_learned", said)


def note_reuse(db: sa.Connection, owner: str, run: Run, memory: Memory) -> None:
    said = f"answered a task in {counted(run.usage.tokens, 'token')}, with no planner call."
    _note(db, owner, run, memory, "pattern_reused", said)


def note_standing(
    db: sa.Connection, owner: str, run: Run | None, before: Memory, after: Memory
) -> None:
    if before.status != after.status == "proven" and after.kind in ("pattern", "lesson"):
        said = "has worked on different tasks, and you confirmed an answer."
        _note(db, owner, run, after, "pattern_proven", said)
    elif before.status != after.status == "retired":
        said = f"is no longer used. {after.retired_because}"
        _note(db, owner, run, after, "pattern_retired", said)


def _note(
    db: sa.Connection, owner: str, run: Run | None, memory: Memory, kind: InsightKind, said: str
) -> None:
    """Each kind is raised once for a memory."""
    if not insights.was_raised(db, kind, memory_id=memory.id):
        message = f"“{shorten(memory.text, 200)}” {said}"
        insight = NewInsight.of(kind, message, run.id if run else None, memory.id)
        insight.title = insight.title.replace("Pattern", memory.kind.title())
        insights.add(db, owner, insight)


def note_failures(db: sa.Connection, owner: str, run: Run) -> None:
    """Warn once for each streak of failures on one kind of task."""
    if run.status not in _FAILURES or learning_settings.get(db, owner).paused:
        return
    kind = _kind(run.goal)
    alike = (
        other
        for other in history.recent(db, owner, RUNS_LOOKED_AT)
        if other.id != run.id and other.status in (*_FAILURES, "answered")
        if _kind(other.goal).lower() == kind.lower()
    )
    streak = [
        run.id,
        *(other.id for other in takewhile(lambda other: other.status in _FAILURES, alike)),
    ]
    if len(streak) < FAILURES_IN_A_ROW or insights.was_raised(db, "keeps_failing", run_ids=streak):
        return
    cause = (
        run.error or "The sources may lack this: add a document that has it, or reword the task."
    )
    message = f"The last {len(streak)} tasks like “{shorten(kind, 200)}” got no answer. {cause}"
    insights.add(db, owner, NewInsight.of("keeps_failing", message, run.id))


def _kind(task: str) -> str:
    """The task without its names and numbers."""
    for name in sorted(names_in(task), key=len, reverse=True):
        task = task.replace(name, "…")
    return re.sub(r"\d+", "…", normal(task))
