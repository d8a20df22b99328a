"""What a person can do to a memory by hand."""

from datetime import datetime, timedelta
from functools import reduce

import sqlalchemy as sa

from planlearn.domain.memory import (
    MAX_DAYS,
    MAX_MEMORY_CHARS,
    Memory,
    MemoryKind,
    Pattern,
    Revision,
)
from planlearn.domain.review import Teaching
from planlearn.domain.run import printable
from planlearn.domain.stamps import now
from planlearn.errors import ConflictError, UsageError
from planlearn.memory.identity import identity
from planlearn.memory.insights import note_standing
from planlearn.memory.record import revise
from planlearn.memory.wording import SLOT
from planlearn.store import memories
from planlearn.text.words import one_line, terms


def stated(text: str, kind: MemoryKind, days: float | None = None) -> Memory:
    """A memory in the user's own words."""
    expires_at = None if days is None else _in_days(days)
    return Memory(kind=kind, text=_checked(text), expires_at=expires_at)


def edit(db: sa.Connection, owner: str, memory_id: str, text: str) -> Memory:
    """Of a question, it is the guideline that is edited."""
    memory = memories.get(db, owner, memory_id)
    if memory.teaching:
        return _guide(db, owner, memory, memory.teaching, text)
    if (text := _checked(text)) == memory.text:
        return memory
    fields: dict[str, object] = {"text": text, "stated_at": now(), "failed_trial": False}
    if memory.pattern:
        fields["pattern"] = _worded(memory.pattern, text)
    twin = memories.with_identity(
        db, owner, memory.kind, identity(memory.model_copy(update=fields))
    )
    if twin and twin.id != memory.id:
        raise ConflictError(f"Memory {twin.id} already says that. Edit or forget that one.")
    return revise(db, owner, memory, fields, "edited")


def set_expiry(db: sa.Connection, owner: str, memory_id: str, days: float) -> Memory:
    """In so many days from now; with zero, never."""
    memory, expires_at = memories.get(db, owner, memory_id), _in_days(days) if days else None
    return revise(db, owner, memory, {"expires_at": expires_at}, "expiry changed")


def pin(db: sa.Connection, owner: str, memory_id: str, *, pinned: bool) -> Memory:
    """A pinned memory is used whatever its record, and before its rivals."""
    memory = memories.get(db, owner, memory_id)
    expires_at = None if pinned and memory.has_expired else memory.expires_at
    return revise(db, owner, memory, {"expires_at": expires_at}, pinned=pinned)


def record_trial(
    db: sa.Connection, owner: str, memory_id: str, failed: bool, pinned: bool | None
) -> Memory:
    before = memories.get(db, owner, memory_id)
    after = revise(db, owner, before, {"failed_trial": failed}, pinned=pinned)
    note_standing(db, owner, None, before, after)
    return after


def retire_expired(db: sa.Connection, owner: str) -> None:
    for memory in memories.newly_expired(db, owner):
        revise(db, owner, memory, {})


def _guide(db: sa.Connection, owner: str, memory: Memory, old: Teaching, text: str) -> Memory:
    """A rule that they leave as it is stays the model's. All else is now in their own words."""
    if (text := text.strip() and _checked(text)) == old.guideline:
        return memory
    rules = [rule for rule in old.rules if rule in text]
    own = one_line(reduce(lambda rest, rule: rest.replace(rule, ""), rules, text))
    memories.add_revision(db, owner, memory.id, Revision(change="edited", was=old.own or None))
    guided = old.model_copy(update={"own": own, "rules": rules})
    return revise(db, owner, memory, {"teaching": guided, "stated_at": now()})


def _checked(text: str) -> str:
    if len(text) > MAX_MEMORY_CHARS:
        raise UsageError(
            f"The text is too long: {len(text):,} characters, and the limit is "
            f"{MAX_MEMORY_CHARS:,}. Put long text in a file and add it as a source."
        )
    if not (text := one_line(printable(text))):
        raise UsageError("The text is empty. Say what to remember.")
    return text


def _in_days(days: float) -> datetime:
    if not 0 < days <= MAX_DAYS:
        raise UsageError(f"A memory can be kept for up to {MAX_DAYS:,} days, not {days:g}.")
    return now() + timedelta(days=days)


def _worded(pattern: Pattern, wording: str) -> Pattern:
    slots = set(SLOT.findall(pattern.wordings[0]))
    if set(SLOT.findall(wording)) != slots or not terms(SLOT.sub("", wording)):
        needed = " and ".join(f"{{{slot}}}" for slot in sorted(slots)) or "no slot"
        raise UsageError(f"A wording of this pattern is a task with {needed} in it.")
    return pattern.model_copy(
        update={"wordings": list(dict.fromkeys([wording, *pattern.wordings]))}
    )
