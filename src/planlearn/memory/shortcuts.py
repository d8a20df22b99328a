"""Learns where a recurring question's answer stands, so that code can read it with no model call.

Documents of a kind word a fact alike. A lookup notes the values in its passage by their frames.
A frame that has held the right value for several subjects, and hardly ever a wrong one, is trusted.
"""

from collections import defaultdict
from collections.abc import Sequence

import sqlalchemy as sa

from planlearn.core.memory import Memory, Shortcut, Sighting
from planlearn.core.run import Run
from planlearn.core.values import same_value
from planlearn.memory.identity import shortcut_identity
from planlearn.memory.record import keep, revise
from planlearn.store import memories, sightings

TRUSTED = 0.9
DOUBT = 0.4
"""Counted as that much of a miss. So a frame needs four subjects and no miss, or 13 and one."""
SIGHTINGS_WEIGHED = 300


def shortcut_for(db: sa.Connection, owner: str, question: str) -> Memory | None:
    return memories.with_identity(db, owner, "lesson", shortcut_identity(question))


def note_sightings(db: sa.Connection, owner: str, run: Run, seen: dict[str, Sighting]) -> None:
    """Store what the run's lookups saw, by step, with the truth as it now stands."""
    for step_id, sighting in seen.items():
        judged = sighting.model_copy(update={"truth": _truth(run, step_id, sighting)})
        sightings.put(db, owner, run.id, step_id, judged)
    for question in {sighting.question for sighting in seen.values()}:
        _reconsider(db, owner, question, run)


def _truth(run: Run, step_id: str, sighting: Sighting) -> str | None:
    """None: nothing is known. Empty: no value in the passage is right."""
    result, feedback = run.plan.step(step_id).result, run.feedback
    is_the_answer = run.plan.answer_from == [step_id]
    if feedback and is_the_answer and feedback.verdict == "good":
        return result or ""
    if feedback and is_the_answer:
        right = feedback.answer or ""
        # If the passage lacks the right answer, the fault may be an earlier step's.
        is_there = any(same_value(value, right) for value in sighting.values.values())
        return right if is_there or sighting.by_code else None
    stands = run.status == "answered" and not (feedback and feedback.verdict == "bad")
    return result if stands and not sighting.by_code else None  # Code is no witness for itself.


def _reconsider(db: sa.Connection, owner: str, question: str, run: Run) -> None:
    records = _records(sightings.latest(db, owner, question, SIGHTINGS_WEIGHED))
    chances = {frame: sum(hits) / (len(hits) + DOUBT) for frame, hits in records.items()}
    known = shortcut_for(db, owner, question)
    before = known.shortcut.frames if known and known.shortcut else []
    # Deleting old runs thins the evidence. Only a miss takes a frame away.
    unrefuted = [frame for frame in before if all(records.get(frame, []))]
    trusted = [frame for frame in chances if chances[frame] >= TRUSTED]
    shortcut = Shortcut(question=question, frames=sorted({*trusted, *unrefuted}))
    if known and not shortcut.frames:
        memories.delete(db, owner, known.id)
    elif known and shortcut.frames != before:
        revise(db, owner, known, {"shortcut": shortcut}, "reworded", run.id)
    elif not known and shortcut.frames:
        text = f"Your sources word the answer to “{question}” alike. Where one does, code reads it."
        lesson = Memory(kind="lesson", text=text, applies_when=question, shortcut=shortcut)
        keep(db, owner, lesson.model_copy(update={"source_run": run.id, "learned_from": "run"}))


def _records(seen: Sequence[Sighting]) -> dict[str, list[bool]]:
    """For each frame, whether it held the right value: once for each subject, as last seen."""
    records = defaultdict(list)
    for sighting in {sighting.subject: sighting for sighting in reversed(seen)}.values():
        for frame, value in sighting.values.items():
            records[frame].append(bool(sighting.truth and same_value(value, sighting.truth)))
    return records
