"""A pattern's record and status, as they follow from its outings."""

from collections.abc import Sequence

from planlearn.core.memory import Memory, MemoryStatus, Outing
from planlearn.core.text import counted

VERDICT_WEIGHT = 3
"""A person's verdict counts as this many of a run's own checks."""
TASKS_TO_PROVE = 2


def standing(memory: Memory, outings: Sequence[Outing], *, pinned: bool) -> Memory:
    replays = [outing.at for outing in outings if outing.replayed]
    status = "pinned" if pinned else _status(outings)
    record = {
        "uses": len(replays),
        "wins": sum(outing.won is True for outing in outings),
        "losses": sum(outing.won is False for outing in outings),
        "last_used_at": max(replays, default=None),
        "status": status,
        "retired_because": _reason(outings) if status == "retired" else None,
    }
    return memory.model_copy(update=record)


def _status(outings: Sequence[Outing]) -> MemoryStatus:
    balance = sum(
        (1 if outing.won else -1) * (1 if outing.confirmed is None else VERDICT_WEIGHT)
        for outing in outings
        if outing.won is not None
    )
    if balance < 0:
        return "retired"
    tasks_won = {outing.task for outing in outings if outing.won}
    confirmed = any(outing.confirmed for outing in outings)
    proven = confirmed and len(tasks_won) >= TASKS_TO_PROVE and balance > VERDICT_WEIGHT
    return "proven" if proven else "candidate"


def _reason(outings: Sequence[Outing]) -> str:
    if wrong := sum(outing.confirmed is False for outing in outings):
        return f"You marked {wrong} of its answers wrong."
    lost = counted(sum(outing.won is False for outing in outings), "task")
    return f"It failed on {lost} that another plan then answered."
