"""Raises insights from what a run has just done, in the transaction that ends it."""

import re
from itertools import takewhile

import sqlalchemy as sa

from planlearn.core.insight import NewInsight
from planlearn.core.memory import Memory
from planlearn.core.names import names_in
from planlearn.core.run import Run
from planlearn.core.text import counted, shorten
from planlearn.memory.wording import normal
from planlearn.store import history, insights

FAILURES_IN_A_ROW = 3
RUNS_LOOKED_AT = 50

_FAILURES = ("unanswered", "failed")


def note_learned(db: sa.Connection, owner: str, run: Run, memory: Memory) -> None:
    message = f"“{shorten(memory.text, 200)}” will be replayed next time, with no planning."
    insight = NewInsight(
        kind="pattern_learned",
        severity="success",
        title="New pattern learned",
        message=message,
        run_id=run.id,
        memory_id=memory.id,
    )
    insights.add(db, owner, insight)


def note_reuse(db: sa.Connection, owner: str, run: Run, memory: Memory) -> None:
    if insights.was_raised(db, "pattern_reused", memory_id=memory.id):
        return
    spent = counted(run.usage.tokens, "token")
    message = f"“{shorten(memory.text, 200)}” answered a new task in {spent}, with no planner call."
    insight = NewInsight(
        kind="pattern_reused",
        severity="info",
        title="Pattern reused for the first time",
        message=message,
        run_id=run.id,
        memory_id=memory.id,
    )
    insights.add(db, owner, insight)


def note_failures(db: sa.Connection, owner: str, run: Run) -> None:
    """Warn once for each streak of failures on one kind of task."""
    if run.status not in _FAILURES:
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
    insight = NewInsight(
        kind="keeps_failing",
        severity="warning",
        title="A kind of task keeps failing",
        message=message,
        run_id=run.id,
    )
    insights.add(db, owner, insight)


def _kind(task: str) -> str:
    """The task without its names and numbers."""
    for name in sorted(names_in(task), key=len, reverse=True):
        task = task.replace(name, "…")
    return re.sub(r"\d+", "…", normal(task))
