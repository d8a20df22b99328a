"""A person's verdict on a run corrects what the run taught."""

from collections.abc import Sequence

import sqlalchemy as sa

from planlearn.domain.run import UNFINISHED, Feedback, Run
from planlearn.memory import lessons, wrapped
from planlearn.memory.record import recount, take_back
from planlearn.memory.replacing import Said, keep_said
from planlearn.store import erasure, grids, learning_settings, memories, outings, runs
from planlearn.text.scoring import would_accept


def give_feedback(
    db: sa.Connection,
    owner: str,
    run_id: str,
    feedback: Feedback,
    stated: Sequence[Said] = (),
    *,
    misread: bool = False,
) -> Run:
    """In place of any earlier verdict. While learning is paused, it only undoes that one.

    If its note has only `stated` things for good, those are kept in place of a lesson.
    A run that `misread` looked in the right place, so its plan is not to blame.
    """
    earlier = runs.get(db, owner, run_id).feedback
    run = runs.set_feedback(db, owner, run_id, feedback)
    misread = misread or bool(run.options.plain_cell and feedback.verdict == "bad")
    grids.note_verdict(db, owner, run)
    paused = learning_settings.get(db, owner).paused
    if not run.options.memory or (paused and earlier in (None, feedback)):
        return run
    if run.agent and not paused:
        wrapped.add_outings(db, owner, run)
    right = feedback.verdict == "good"
    # "Rightly unanswered" says that the sources lack the fact, and nothing about the plan.
    confirmed = None if paused or misread or (right and run.status != "answered") else right
    for memory in memories.with_ids(db, owner, outings.confirm(db, owner, run.id, confirmed)):
        recount(db, owner, memory, run)
    if earlier and earlier.answer:
        _reconsider_practice(db, owner, run, feedback)
    counted = run.model_copy(update={"feedback": None}) if paused else run
    noted = [one for one in memories.taught_by(db, owner, run.id) if one.learned_from == "note"]
    if earlier and earlier.note == feedback.note and not stated:  # What it taught stands.
        stated = list(map(Said, noted))
    teachings = _teachings(db, owner, counted, stated, misread)
    taught = [keep_said(db, owner, said)[0].id for said in teachings]
    for memory in memories.taught_by(db, owner, run.id):
        if memory.learned_from in ("verdict", "note") and memory.id not in taught:
            take_back(db, owner, memory, run.id)
    learned = memories.with_ids(db, owner, [*run.memories_learned, *taught])
    run.memories_learned = [memory.id for memory in learned]
    runs.amend(db, run)
    return run


def _reconsider_practice(db: sa.Connection, owner: str, run: Run, feedback: Feedback) -> None:
    """What practice learned from the earlier correction stands or falls by the new verdict."""
    right = feedback.answer or (run.short_answer if feedback.verdict == "good" else None)
    for other in erasure.runs_with(db, owner, [run.id]):
        if (exercise := other.options.practice) is None or other.feedback:
            continue
        if other.status in UNFINISHED and exercise.right != right:
            runs.cancel(db, owner, other.id)
        elif other.short_answer:
            holds = would_accept(other.short_answer, [right]) if right else None
            for memory in memories.with_ids(db, owner, outings.confirm(db, owner, other.id, holds)):
                recount(db, owner, memory, other)


def _teachings(
    db: sa.Connection, owner: str, run: Run, stated: Sequence[Said], misread: bool
) -> list[Said]:
    if (feedback := run.feedback) is None:
        return []
    note = (feedback.note or "").strip()
    taught = list(stated) or ([Said(lessons.from_note(run, note))] if note else [])
    for said in taught:
        said.memory.source_run, said.memory.learned_from = run.id, "note"
    replayed = memories.with_ids(db, owner, [run.plan.pattern_id or ""])
    # A plan that mostly works can still misread a passage.
    is_sound = any(memory.is_live and memory.wins > memory.losses for memory in replayed)
    if feedback.verdict == "bad" and run.plan.steps and not (is_sound or misread):
        taught += map(Said, filter(None, [lessons.from_wrong_answer(run)]))
    return taught
