"""A model that cannot be shown a whole document picks from its map of sections and tables."""

from collections.abc import Sequence
from functools import partial

from pydantic import BaseModel

from planlearn.domain.document import MapEntry
from planlearn.domain.source import Entry, Passage
from planlearn.errors import UnusableReplyError
from planlearn.library.shelf import Shelf
from planlearn.models import prompts
from planlearn.models.metered import MeteredModel
from planlearn.text.words import coverage, terms

MOST_MAPS, LEAST_ENTRIES = 2, 4
PICKS_A_QUESTION, PASSAGES_A_SECTION = 4, 8


class Picks(BaseModel):
    entries: list[int]


async def picked(
    model: MeteredModel, shelf: Shelf, documents: Sequence[Entry], questions: Sequence[str]
) -> list[Passage]:
    """The best first. A table is whole, and a long section has only its likeliest passages."""
    most, entries = PICKS_A_QUESTION * len(questions), list[MapEntry]()
    prompt = partial(prompts.render, "contents", questions=questions, most=most)
    maps, tokens = list[tuple[str, int, list[MapEntry]]](), 40 + 4 * most
    for document in documents[:MOST_MAPS]:
        own = (await shelf.map(document.id)).entries
        more = [*maps, (document.first.source, len(entries), own)]
        if len(own) >= LEAST_ENTRIES and model.room(prompt(maps=more), tokens) >= 0:
            maps, entries = more, entries + own
    try:
        said = (await model.ask(prompt(maps=maps), Picks, tokens)).value.entries if maps else []
    except UnusableReplyError:  # A search is still to come.
        return []
    chosen = [entries[n - 1] for n in dict.fromkeys(said) if 0 < n <= len(entries)][:most]
    return [passage for entry in chosen for passage in _likeliest(entry, questions)]


def _likeliest(entry: MapEntry, questions: Sequence[str]) -> Sequence[Passage]:
    if entry.table or len(entry.passages) <= PASSAGES_A_SECTION:
        return entry.passages
    first, *rest = entry.passages
    asked = terms(" ".join(questions))
    rest.sort(key=lambda passage: -coverage(asked, terms(passage.text)))
    return [first, *rest][:PASSAGES_A_SECTION]
