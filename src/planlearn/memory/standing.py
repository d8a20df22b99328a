"""A memory's record and status, as they follow from its outings."""

from collections.abc import Sequence

from planlearn.domain.memory import Memory, Outing, Pattern, weight_of
from planlearn.text.words import counted

VERDICT_WEIGHT = 3
"""A person's verdict counts as this many of a run's own checks."""
GUESSABLE_WEIGHT = 2 / 3
"""For a win that luck could have given. At this, a plan must beat a coin to break even."""
TASKS_TO_PROVE = 2
LOSSES_TO_RETIRE_ADVICE = 3
"""A lesson is one of many things that go into a result, so one loss says little of it."""


def standing(memory: Memory, outings: Sequence[Outing], *, pinned: bool) -> Memory:
    pattern = memory.pattern and _reworded(memory.pattern, outings)
    # A wording that it does not fit says nothing of how it does on those that it does.
    fair = [one for one in outings if not pattern or one.wording in (None, *pattern.wordings)]
    reason = _why_retired(memory, fair)
    if memory.has_expired:
        status, reason = "retired", "It expired."
    elif pinned:
        status, reason = "pinned", None
    else:
        status = "retired" if reason else "proven" if _is_proven(fair) else "candidate"
    uses = [outing.at for outing in outings if outing.recalled]
    last_used = memory.last_used_at if memory.uses_elsewhere else None
    record = {
        "pattern": pattern,
        "text": pattern.wordings[0] if pattern else memory.text,
        "uses": len(uses) + memory.uses_elsewhere,
        "wins": sum(outing.won is True for outing in outings),
        "losses": sum(outing.won is False for outing in outings),
        "last_used_at": max(filter(None, [*uses, last_used]), default=None),
        "status": status,
        "retired_because": reason,
    }
    if memory.teaching:  # Its record is that of its reviews.
        record = {"status": status, "retired_because": reason}
    return memory.model_copy(update=record)


def is_routine(memory: Memory, outing: Outing) -> bool:
    """Whether it can neither retire the memory, bring it back, nor change its wordings."""
    pattern = memory.pattern
    is_known = not pattern or outing.wording in {None, *pattern.wordings} - {*pattern.misfits}
    return memory.is_live and is_known and outing.passed is not False and outing.confirmed is None


def with_routine(memory: Memory, outing: Outing) -> Memory:
    """As `standing` would leave it, if no verdict could yet make it proven."""
    used = {"uses": memory.uses + 1, "last_used_at": outing.at} if outing.recalled else {}
    return memory.model_copy(update={"wins": memory.wins + bool(outing.won), **used})


def rank(memory: Memory) -> tuple[bool, bool, bool, float]:
    """Between rivals, the higher one is used: by the chance of a win, faded by disuse. A plan that
    the user wrote comes before any that was only learned."""
    is_theirs = memory.learned_from == "user"
    return memory.status == "pinned", is_theirs, memory.status == "proven", chance(memory)


def chance(memory: Memory) -> float:
    return (memory.wins + 1) / (memory.wins + memory.losses + 2) * memory.strength


def _balance(outings: Sequence[Outing]) -> float:
    return sum(
        ((GUESSABLE_WEIGHT if outing.guessable else 1) if outing.won else -1)
        * (1 if outing.confirmed is None else VERDICT_WEIGHT)
        * weight_of(outing.at)
        for outing in outings
        if outing.won is not None
    )


def _fails(outings: Sequence[Outing]) -> bool:
    """One loss does not undo what a person confirmed for another task, however long ago."""
    lost = [outing.task for outing in outings if outing.won is False]
    confirmed = {outing.task for outing in outings if outing.confirmed and not outing.guessable}
    return _balance(outings) < 0 and not (len(lost) == 1 and confirmed - {*lost})


def _is_proven(outings: Sequence[Outing]) -> bool:
    tasks_won = {outing.task: 0.5 if outing.guessable else 1 for outing in outings if outing.won}
    confirmed = any(outing.confirmed for outing in outings)
    return confirmed and sum(tasks_won.values()) >= TASKS_TO_PROVE and _balance(outings) > 1


def _why_retired(memory: Memory, outings: Sequence[Outing]) -> str | None:
    if memory.failed_trial:
        return "In a trial, your tasks did better without it."
    lost = [outing for outing in outings if outing.won is False]
    self_taught = memory.learned_from == "run"
    enough = 1 if memory.pattern or self_taught else LOSSES_TO_RETIRE_ADVICE
    if memory.kind not in ("pattern", "lesson") or len(lost) < enough or not _fails(outings):
        return None
    if wrong := sum(outing.confirmed is False for outing in lost):
        return f"You marked {wrong} of its answers wrong."
    return f"It failed on {counted(len(lost), 'task')} that another plan then answered."


def _reworded(pattern: Pattern, outings: Sequence[Outing]) -> Pattern:
    """It gains each wording that it has worked for, and loses each that it has failed."""
    tried = [outing.wording for outing in outings if outing.wording]
    known = list(dict.fromkeys([*pattern.wordings, *tried]))
    record = {wording: [one for one in outings if one.wording == wording] for wording in known}
    misfits = [wording for wording in known if _fails(record[wording])]
    fitting = [
        wording
        for wording in known
        if wording not in misfits
        if wording in pattern.wordings or _balance(record[wording]) > 0
    ]
    return pattern.model_copy(update={"wordings": fitting or known[:1], "misfits": misfits})
