"""A person's verdict on a run corrects what the run taught."""

from collections.abc import Sequence

import sqlalchemy as sa

from planlearn.domain.memory import Memory
from planlearn.domain.run import UNFINISHED, Feedback, Run
from planlearn.memory import lessons, wrapped
from planlearn.memory.blame import spares_its_plan
from planlearn.memory.record import recount, take_back
from planlearn.memory.replacing import Said, keep_said
from planlearn.store import erasure, grids, learning_settings, memories, outings, runs
from planlearn.text.scoring import would_accept
from planlearn.text.words import shorten


def give_feedback(
    db: sa.Connection, owner: str, run_id: str, feedback: Feedback, stated: Sequence[Said] = ()
) -> Run:
    """In place of any earlier verdict. While learning is paused, it only undoes that one. The run
    that it gives has its `effects`.

    If its note has only `stated` things for good, those are kept in place of a lesson.
    """
    before = runs.get(db, owner, run_id)
    earlier, effects = before.feedback, []
    if _is_a_correction(before, feedback):
        feedback = feedback.model_copy(update={"verdict": "bad"})
        effects.append("It counts as wrong, since you gave another answer.")
    run = runs.set_feedback(db, owner, run_id, feedback)
    effects += _given_up(earlier, feedback)
    grids.note_verdict(db, owner, run)
    paused = learning_settings.get(db, owner).paused
    if run.options.memory and not (paused and earlier in (None, feedback)):
        effects += _learn(db, owner, run, earlier, stated, paused=paused)
    run.effects = effects + ["Learning is paused, so it is not counted."] * paused
    return run


def _is_a_correction(run: Run, feedback: Feedback) -> bool:
    """A run is not right if the right answer is another. Prose has no one answer to compare."""
    is_prose = run.status == "answered" and run.short_answer is None
    if feedback.verdict == "bad" or is_prose or not (feedback.answer or "").strip():
        return False
    return not would_accept(run.short_answer or "", [feedback.answer or ""])


def _given_up(earlier: Feedback | None, feedback: Feedback) -> list[str]:
    """In full, so that it can be given again."""
    return [
        f"Your earlier {field} no longer stands: “{text}”"
        for field in ("answer", "note")
        if (text := getattr(earlier, field, None)) and text != getattr(feedback, field)
    ]


def _learn(
    db: sa.Connection,
    owner: str,
    run: Run,
    earlier: Feedback | None,
    stated: Sequence[Said],
    *,
    paused: bool,
) -> list[str]:
    if run.agent and not paused:
        wrapped.add_outings(db, owner, run)
    behind = outings.confirm(db, owner, run.id, None)
    is_spared = bool(run.warning) and spares_its_plan(db, owner, run, behind)
    # "Rightly unanswered" says that the sources lack the fact, and nothing about the plan.
    counts = not (paused or is_spared) and bool(run.warning or run.status == "answered")
    if counts:
        outings.confirm(db, owner, run.id, not run.warning)
    elif is_spared and not paused:
        runs.doubt(db, run.id)
    effects = []
    for memory in memories.with_ids(db, owner, behind):
        after = recount(db, owner, memory, run)
        if counts and memory.kind in ("pattern", "lesson"):
            now = f", which is now {after.status}" * (after.status != memory.status)
            effects.append(f"It counts {'against' if run.warning else 'for'} {_named(after)}{now}.")
        elif is_spared and memory.pattern and not paused:
            effects.append(f"It is no loss for {_named(after)}.")
    if earlier and earlier.answer and run.feedback:
        _reconsider_practice(db, owner, run, run.feedback)
    teachings = [] if paused else _teachings(db, owner, run, earlier, stated, is_spared=is_spared)
    return effects + _teach(db, owner, run, teachings)


def _teach(db: sa.Connection, owner: str, run: Run, teachings: list[Said]) -> list[str]:
    """In place of what an earlier verdict taught."""
    known = memories.taught_by(db, owner, run.id)
    taught = {kept.id: kept for kept in (keep_said(db, owner, said) for said in teachings)}
    effects = [
        f"Learned a {kept.kind}: {kept.text} {kept.notice or ''}".strip()
        for kept in taught.values()
        if kept.text not in [memory.text for memory in known]
    ]
    for memory in known:
        is_stale = memory.learned_from in ("verdict", "note") and memory.id not in taught
        if is_stale and take_back(db, owner, memory, run.id):
            effects.append(f"Took back {_named(memory)}.")
    learned = memories.with_ids(db, owner, [*run.memories_learned, *taught])
    run.memories_learned = [memory.id for memory in learned]
    runs.amend(db, run)
    return effects


def _named(memory: Memory) -> str:
    return f"the {memory.kind} “{shorten(memory.text, 120)}”"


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
    db: sa.Connection,
    owner: str,
    run: Run,
    earlier: Feedback | None,
    stated: Sequence[Said],
    *,
    is_spared: bool,
) -> list[Said]:
    # A cell's note is about its own column, which keeps it.
    note = run.feedback.note if run.feedback and not run.options.cell else None
    taught = list(stated)
    if earlier and earlier.note == note and not taught:  # What it taught stands.
        known = memories.taught_by(db, owner, run.id)
        taught = [Said(memory) for memory in known if memory.learned_from == "note"]
    if note and note.strip() and not taught:
        taught = [Said(lessons.from_note(run, note))]
    for said in taught:
        said.memory.source_run, said.memory.learned_from = run.id, "note"
    replayed = memories.with_ids(db, owner, [run.plan.pattern_id or ""])
    is_sound = any(memory.is_live and memory.wins > memory.losses for memory in replayed)
    if run.warning and run.plan.steps and not (is_sound or is_spared):
        taught += map(Said, filter(None, [lessons.from_wrong_answer(run)]))
    return taught
