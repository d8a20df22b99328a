"""Recalling patterns, and keeping the record of how they did."""

import hashlib
from dataclasses import dataclass

import sqlalchemy as sa

from planlearn.core.memory import PATTERN_FORMAT, Memory, Outing, Pattern
from planlearn.core.run import Feedback, Run
from planlearn.memory.insights import note_standing
from planlearn.memory.patterns import identity
from planlearn.memory.standing import standing
from planlearn.memory.wording import SLOT, anchor, match, normal
from planlearn.store import memories, runs


@dataclass(frozen=True)
class Fit:
    """A pattern whose wording the task has, and the task's value for each slot."""

    memory: Memory
    pattern: Pattern
    values: dict[str, str]
    fixed_chars: int

    @property
    def rank(self) -> tuple[int, bool, bool, int]:
        """The most specific wording wins; between rivals for one wording, the better record."""
        status, lead = self.memory.status, self.memory.wins - self.memory.losses
        return self.fixed_chars, status == "pinned", status == "proven", lead


def best_fit(db: sa.Connection, owner: str, task: str, tool_versions: dict[str, int]) -> Fit | None:
    fits = [
        Fit(memory, pattern, values, len(SLOT.sub("", wording)))
        for memory in memories.anchored_in(db, owner, normal(task).lower())
        if (pattern := memory.pattern) and memory.status != "retired"
        if pattern.format == PATTERN_FORMAT
        and pattern.tool_versions.items() <= tool_versions.items()
        for wording in pattern.wordings
        if (values := match(wording, task)) is not None
    ]
    return max(fits, key=lambda fit: fit.rank, default=None)


def store_pattern(
    db: sa.Connection, owner: str, pattern: Pattern, run_id: str
) -> tuple[Memory, bool]:
    """Keep a plan that worked, and say whether it is new. A known plan gains the wording."""
    memory = memories.with_identity(db, owner, "pattern", identity(pattern))
    is_new = memory is None
    if memory is None or memory.pattern is None:
        memory = Memory(
            kind="pattern", text=pattern.wordings[0], pattern=pattern, source_run=run_id
        )
        memories.add(db, owner, memory, identity(pattern))
    else:
        wordings = list(dict.fromkeys(memory.pattern.wordings + pattern.wordings))
        memory.pattern = pattern.model_copy(update={"wordings": wordings})
        memories.update(db, owner, memory)
    memories.add_anchors(db, owner, memory.id, map(anchor, pattern.wordings))
    return memory, is_new


def count_outing(
    db: sa.Connection,
    owner: str,
    memory: Memory,
    run: Run,
    *,
    replayed: bool,
    answered: bool,
    passed: bool | None,
) -> None:
    task = hashlib.sha256(normal(run.goal).lower().encode()).hexdigest()[:16]
    outing = Outing(run_id=run.id, task=task, replayed=replayed, answered=answered, passed=passed)
    memories.add_outing(db, owner, memory.id, outing)
    note_standing(db, owner, run, memory, _recount(db, owner, memory))


def give_feedback(db: sa.Connection, owner: str, run_id: str, feedback: Feedback) -> Run:
    """Record a person's verdict in place of any earlier one, and correct what the run taught."""
    run = runs.set_feedback(db, owner, run_id, feedback)
    right = feedback.verdict == "good"
    # "Rightly unanswered" says that the sources lack the fact, and nothing about the plan.
    confirmed = None if right and run.status != "answered" else right
    for memory in memories.confirm_outings(db, owner, run.id, confirmed):
        note_standing(db, owner, run, memory, _recount(db, owner, memory))
    return run


def pin(db: sa.Connection, owner: str, memory_id: str, *, pinned: bool) -> Memory:
    """A pinned memory is used whatever its record, and before its rivals."""
    return _recount(db, owner, memories.get(db, owner, memory_id), pinned)


def _recount(db: sa.Connection, owner: str, memory: Memory, pinned: bool | None = None) -> Memory:
    pinned = memory.status == "pinned" if pinned is None else pinned
    recounted = standing(memory, memories.outings_of(db, memory.id), pinned=pinned)
    memories.update(db, owner, recounted)
    return recounted
