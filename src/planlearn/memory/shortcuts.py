"""Learns where a recurring question's answer stands, so that code can read it with no model call.

Documents of a kind word a fact alike. A lookup notes the values in its passage by their frames.
A frame that has held the right value for several subjects, and hardly ever a wrong one, is trusted.
"""

from collections import defaultdict
from collections.abc import Sequence

import sqlalchemy as sa

from planlearn.core.memory import Memory, Shortcut, Sighting
from planlearn.core.run import Run
from planlearn.core.text import coverage, terms
from planlearn.core.values import read_numbers, same_value
from planlearn.memory.identity import shortcut_identity
from planlearn.memory.record import keep, revise
from planlearn.store import memories, sightings

TRUSTED = 0.85
"""Its witness is mostly a small model, which itself misreads about one passage in ten."""
DOUBT = 0.7
"""Counted as that much of a miss. So a frame needs four subjects and no miss, or ten and one."""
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
    step, feedback = run.plan.step(step_id), run.feedback
    is_the_answer = run.plan.answer_from == [step_id]
    if feedback and is_the_answer and feedback.verdict == "good":
        return step.result or ""
    if feedback and is_the_answer:
        right = feedback.answer or ""
        # If the passage lacks the right answer, the fault may be an earlier step's.
        is_there = any(_agree(value, right) for value in sighting.values.values())
        return right if is_there or sighting.by_code else None
    stands = run.status == "answered" and not (feedback and feedback.verdict == "bad")
    # Code is no witness for itself, and a later try read another passage.
    return step.result if stands and not sighting.by_code and step.attempts == 1 else None


def _agree(value: str, truth: str) -> bool | None:
    """None when one is only part of the other, which tells nothing either way."""
    if not truth or same_value(value, truth):
        return bool(truth)
    mine, right = terms(value), terms(truth)
    shares = coverage(mine, right), coverage(right, mine)
    if min(shares) == 1 and read_numbers(value):  # The same digits, in another order or unit.
        return False
    return True if min(shares) == 1 else None if max(shares) == 1 else False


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
            if (agrees := _agree(value, sighting.truth or "")) is not None:
                records[frame].append(agrees)
    return records
