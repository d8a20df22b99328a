"""A person's verdict on a run corrects what the run taught."""

import sqlalchemy as sa

from planlearn.core.memory import Memory
from planlearn.core.run import Feedback, Run
from planlearn.memory import lessons
from planlearn.memory.record import keep, recount, revise
from planlearn.memory.shortcuts import note_sightings
from planlearn.store import learning_settings, memories, outings, runs, sightings


def give_feedback(db: sa.Connection, owner: str, run_id: str, feedback: Feedback) -> Run:
    """In place of any earlier verdict. While learning is paused it is only kept with the run."""
    run = runs.set_feedback(db, owner, run_id, feedback)
    if not run.options.memory or learning_settings.get(db, owner).paused:
        return run
    right = feedback.verdict == "good"
    # "Rightly unanswered" says that the sources lack the fact, and nothing about the plan.
    confirmed = None if right and run.status != "answered" else right
    for memory in memories.with_ids(db, owner, outings.confirm(db, owner, run.id, confirmed)):
        recount(db, owner, memory, run)
    note_sightings(db, owner, run, sightings.of_run(db, run.id))
    taught = [keep(db, owner, memory)[0].id for memory in _teachings(db, owner, run, feedback)]
    for memory in memories.taught_by(db, owner, run.id):
        if memory.learned_from in ("verdict", "note") and memory.id not in taught:
            _take_back(db, owner, memory, run)
    learned = memories.with_ids(db, owner, [*run.memories_learned, *taught])
    run.memories_learned = [memory.id for memory in learned]
    runs.amend(db, run)
    return run


def _teachings(db: sa.Connection, owner: str, run: Run, feedback: Feedback) -> list[Memory]:
    taught = lessons.from_note(run, feedback.note) if feedback.note else []
    replayed = memories.with_ids(db, owner, [run.plan.pattern_id or ""])
    # A plan that mostly works can still misread a passage.
    is_sound = any(memory.is_live and memory.wins > memory.losses for memory in replayed)
    if feedback.verdict == "bad" and run.plan.steps and not is_sound:
        taught += filter(None, [lessons.from_wrong_answer(run)])
    return taught


def _take_back(db: sa.Connection, owner: str, memory: Memory, run: Run) -> None:
    """What an earlier verdict taught goes, unless the user has since made it their own."""
    history = memories.history(db, memory.id)
    overruled = [one.was for one in history if one.change == "replaced" and one.run_id == run.id]
    if overruled:
        before = {"text": overruled[0], "source_run": None, "learned_from": "user"}
        revise(db, owner, memory, before, "replaced")
    elif not any(revision.change in ("edited", "pinned") for revision in history):
        memories.delete(db, owner, memory.id)
