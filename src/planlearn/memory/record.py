"""Recalling patterns, and keeping the record of how they did."""

from dataclasses import dataclass

import sqlalchemy as sa

from planlearn.core.memory import PATTERN_FORMAT, Memory, Pattern
from planlearn.core.run import now
from planlearn.memory.patterns import identity
from planlearn.memory.wording import SLOT, anchor, match, normal
from planlearn.store import memories

RETIRE_AFTER_LOSSES = 2


@dataclass(frozen=True)
class Fit:
    """A pattern whose wording the task has, and the task's value for each slot."""

    memory: Memory
    pattern: Pattern
    values: dict[str, str]
    fixed_chars: int


def best_fit(db: sa.Connection, owner: str, task: str, tool_versions: dict[str, int]) -> Fit | None:
    """The most specific wording wins; between rivals for one wording, the better record."""
    fits = [
        Fit(memory, pattern, values, len(SLOT.sub("", wording)))
        for memory in memories.anchored_in(db, owner, normal(task).lower())
        if (pattern := memory.pattern) and memory.status != "retired"
        if pattern.format == PATTERN_FORMAT
        and pattern.tool_versions.items() <= tool_versions.items()
        for wording in pattern.wordings
        if (values := match(wording, task)) is not None
    ]
    return max(
        fits, key=lambda fit: (fit.fixed_chars, fit.memory.wins - fit.memory.losses), default=None
    )


def store_pattern(
    db: sa.Connection, owner: str, pattern: Pattern, run_id: str
) -> tuple[Memory, bool]:
    """Keep a plan that worked, and say whether it is new. A known plan gains the wording."""
    memory = memories.with_identity(db, owner, "pattern", identity(pattern))
    is_new = memory is None
    if memory is None or memory.pattern is None:
        memory = Memory(
            kind="pattern", text=pattern.wordings[0], pattern=pattern, source_run=run_id, wins=1
        )
        memories.add(db, owner, memory, identity(pattern))
    else:
        wordings = list(dict.fromkeys(memory.pattern.wordings + pattern.wordings))
        memory.pattern = pattern.model_copy(update={"wordings": wordings})
        memory.wins += 1
        memories.update(db, owner, memory)
    memories.add_anchors(db, owner, memory.id, map(anchor, pattern.wordings))
    return memory, is_new


def count_replay(
    db: sa.Connection, owner: str, memory_id: str, *, won: bool | None
) -> Memory | None:
    """`won` is None when the replay says nothing of the pattern, as when no source has the fact."""
    memory = next(iter(memories.with_ids(db, owner, [memory_id])), None)
    if memory is None:  # It was forgotten during the run.
        return None
    memory.uses += 1
    memory.wins += won is True
    memory.losses += won is False
    memory.last_used_at = now()
    if memory.losses >= RETIRE_AFTER_LOSSES and memory.losses > memory.wins:
        memory.status = "retired"
    memories.update(db, owner, memory)
    return memory
