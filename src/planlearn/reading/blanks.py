"""The three ways to have no answer, which are never confused."""

from collections.abc import Sequence

from planlearn.domain.reading import Coverage, Quoted, Reading
from planlearn.domain.source import Passage, titles
from planlearn.text.words import counted, shorten

PARTLY_READ = 0.85
"""What is left of a model's confidence that there is no answer, if it was not shown everything."""
NO_TEXT, REFUSED = 0.5, 0.05
"""The confidence when there was nothing to read, and when a reply failed its checks."""


def nothing_in(shown: Sequence[Passage], read: Coverage, sure: float, *, is_whole: bool) -> Reading:
    if is_whole and shown:
        note = f"It is not stated in {titles(shown)}."
        return Reading(missing="absent", note=note, read=read, confidence=round(sure, 2))
    note = f"It was not found in the {counted(len(shown), 'passage')} read, of {titles(shown)}."
    return Reading(
        missing="not_found",
        note=note if shown else "No passage matches.",
        read=read,
        confidence=round(sure * PARTLY_READ, 2),
    )


def ruled_out(read: Coverage, sure: float) -> Reading:
    note = "No model read it: no clause is like those that answered it in reviewed documents."
    return Reading(missing="not_found", note=note, read=read, confidence=round(sure, 2))


def amended(old: Quoted, by: Passage, read: Coverage) -> Reading:
    note = f"It was “{old.text}”, until this, in {by.place}: “{shorten(by.text, 200)}”"
    return Reading(missing="not_found", note=note, read=read, confidence=REFUSED)


def unknown(name: str, nearest: Sequence[Passage]) -> Reading:
    note = f"No source mentions {name}." + f" The nearest are {titles(nearest)}." * bool(nearest)
    return Reading(missing="not_found", note=note, read=Coverage(pages=0, of=0), confidence=NO_TEXT)


def refused(said: str, why: str, read: Coverage) -> Reading:
    reply = f"A reply of “{shorten(said, 200)}”" if said else "The reply"
    note = f"{reply} was refused: {why}."
    return Reading(missing="unverified", note=note, read=read, confidence=REFUSED)
