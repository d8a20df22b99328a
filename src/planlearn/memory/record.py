"""Keeping memories, and the record of how they did. Each change is small, and leaves a revision."""

from collections.abc import Mapping

import sqlalchemy as sa

from planlearn.domain.memory import Change, Memory, Outing, Revision
from planlearn.domain.run import Run
from planlearn.memory.identity import cues_of, digest, identity
from planlearn.memory.insights import note_standing
from planlearn.memory.standing import is_routine, standing, with_routine
from planlearn.memory.wording import normal
from planlearn.store import cues, memories, outings


def keep(
    db: sa.Connection, owner: str, memory: Memory, in_place_of: Memory | None = None
) -> tuple[Memory, bool]:
    """Store it, and say whether it is new. The text that it replaces stays in its history."""
    known = memories.with_identity(db, owner, memory.kind, identity(memory)) or in_place_of
    if known is None:
        insert(db, owner, memory, [Revision(change="created", run_id=memory.source_run)])
        return memory, True
    if memory.pattern and known.pattern:  # The same steps, with their tools as they are now.
        newer = {"format": memory.pattern.format, "tool_versions": memory.pattern.tool_versions}
        return known.model_copy(update={"pattern": known.pattern.model_copy(update=newer)}), False
    again = memory.model_dump(include={"expires_at", "stated_at", "failed_trial"})
    if normal(known.text).casefold() == normal(memory.text).casefold():
        is_same_run = memory.source_run is not None and memory.source_run == known.source_run
        change: Change | None = None if is_same_run else "restated"
        return revise(db, owner, known, again, change, memory.source_run), False
    said = memory.model_dump(include={"text", "source_run", "learned_from"})
    return revise(db, owner, known, said | again, "replaced", memory.source_run), False


def insert(db: sa.Connection, owner: str, memory: Memory, history: list[Revision]) -> None:
    memories.add(db, owner, memory, identity(memory))
    cues.put(db, owner, memory, cues_of(memory))
    for revision in history:
        memories.add_revision(db, owner, memory.id, revision)


def revise(
    db: sa.Connection,
    owner: str,
    memory: Memory,
    fields: Mapping[str, object],
    change: Change | None = None,
    run_id: str | None = None,
    *,
    pinned: bool | None = None,
) -> Memory:
    """Change these fields, and work out the record and the status again."""
    pinned = memory.status == "pinned" if pinned is None else pinned
    changed = memory.model_copy(update=fields)
    after = standing(changed, outings.of_memory(db, memory.id), pinned=pinned)
    is_another = identity(after) != identity(memory)
    memories.update(db, owner, after, identity(after) if is_another else None)
    cues.put(db, owner, after, cues_of(after))
    for revision in _revisions(memory, after, change):
        memories.add_revision(db, owner, memory.id, revision.model_copy(update={"run_id": run_id}))
    return after


def take_back(db: sa.Connection, owner: str, memory: Memory, run_id: str) -> bool:
    """Undo what a run taught. False if the user has since made it their own."""
    history = memories.history(db, memory.id)
    overruled = [one.was for one in history if one.change == "replaced" and one.run_id == run_id]
    if overruled:
        before = {"text": overruled[0], "source_run": None, "learned_from": "user"}
        revise(db, owner, memory, before, "replaced")
    elif any(revision.change in ("restated", "edited", "pinned") for revision in history):
        return False
    else:
        memories.delete(db, owner, memory.id)
    return True


def count_outing(
    db: sa.Connection,
    owner: str,
    memory: Memory,
    run: Run,
    *,
    recalled: bool,
    answered: bool,
    passed: bool | None,
    wording: str | None = None,
) -> None:
    last = run.plan.step(run.plan.answer_from[-1])
    is_known_right = run.options.practice and run.options.practice.right and answered
    outing = Outing(
        run_id=run.id,
        task=digest(normal(run.goal).lower()),
        wording=wording,
        recalled=recalled,
        answered=answered,
        guessable=last.tool == "compare" or run.short_answer in ("yes", "no"),
        passed=passed,
        confirmed=True if is_known_right else None,
    )
    may_be_proven = memory.status == "candidate" and outings.has(db, memory.id, confirmed=True)
    needs_all = (
        may_be_proven or not is_routine(memory, outing) or outings.has(db, memory.id, run_id=run.id)
    )
    outings.add(db, owner, memory.id, outing)
    if needs_all:
        recount(db, owner, memory, run)
    else:  # Or the thousandth replay would read the 999 before it.
        memories.update(db, owner, with_routine(memory, outing), None)


def recount(db: sa.Connection, owner: str, memory: Memory, run: Run) -> Memory:
    after = revise(db, owner, memory, {}, run_id=run.id)
    note_standing(db, owner, run, memory, after)
    return after


def _revisions(before: Memory, after: Memory, change: Change | None) -> list[Revision]:
    was = before.text if before.text != after.text else None
    revisions = [Revision(change=change, was=was)] if change else []
    if before.pattern and after.pattern and not change:
        old, new = before.pattern.wordings, after.pattern.wordings
        details = [f"Now fits “{wording}”" for wording in new if wording not in old]
        details += [f"No longer fits “{wording}”" for wording in old if wording not in new]
        revisions += [Revision(change="reworded", detail=detail) for detail in details]
    if before.status != after.status:
        revisions.append(Revision(change=after.status, detail=after.retired_because))
    return revisions
