"""What a model that reads documents is shown: all that fits; or else what it picks from a map and
what a search finds, with whole tables, and the definitions and clauses that they refer to."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from itertools import pairwise

from planlearn.domain.source import Entry, Passage
from planlearn.library.shelf import Shelf
from planlearn.models.metered import MeteredModel
from planlearn.reading.contents import picked
from planlearn.reading.documents import Subject
from planlearn.reading.learned.advice import Advice
from planlearn.reading.quotes import Excerpt
from planlearn.store.passages import with_ids
from planlearn.text.numbering import clause_numbers, references
from planlearn.text.sentences import Span
from planlearn.text.words import estimate_tokens, in_turns

PASSAGES_A_QUESTION = 10
TOKENS_IF_LEARNED = 2000
"""For each question, once reviews show that a few clauses always hold its answer."""
TOKENS_WITH_A_MAP = 6000
"""The same, once the model has picked from a map."""
MAP_TOKENS = 3000
LONG_CHARS = 2
"""A document has a map worth showing if it has so many for each token of the context."""
PASSAGES_A_TABLE = 10
CHARS_A_TOKEN = 6
"""At most. A document that is longer than this allows is not even loaded."""
OVERHEAD_TOKENS = 40
"""For the line that says where a stretch of text is from."""
LARGEST_CHARS = 5 * 10**6
"""Of a document in which references are followed."""

_DEFINED = re.compile(r"[\"“„«]\s?([^\W\d_a-z][^\"“”„«»]{1,50}?)[,.]?\s?[\"”“»]")


@dataclass(frozen=True)
class Texts:
    excerpts: list[Excerpt]
    whole: set[int]
    """The documents that are shown whole."""
    is_whole: bool
    """Those are all of the subject's."""

    @property
    def passages(self) -> list[Passage]:
        return [part for excerpt in self.excerpts for part in excerpt.parts]


async def choose_texts(
    model: MeteredModel, subject: Subject, advice: Sequence[Advice], query: str, tokens: int
) -> Texts:
    whole: list[Excerpt] = []
    if is_learned := all(one.may_excerpt for one in advice):
        tokens = min(tokens, TOKENS_IF_LEARNED * (len(advice) + 1))
    for entry in subject.own:
        one = (
            await whole_of(subject.shelf, entry) if entry.chars <= tokens * CHARS_A_TOKEN else None
        )
        if one and (cost := _cost(one.passage)) <= tokens:
            whole.append(one)
            tokens -= cost
    read = {excerpt.passage.document_id for excerpt in whole}
    rest = replace(subject, own=[entry for entry in subject.own if entry.id not in read])
    is_whole = subject.is_complete and not rest.own
    if is_whole and not subject.name and not await subject.has_more():
        return Texts(_oldest_first(whole), read, is_whole)
    found = [await _likeliest(rest, one, query) for one in advice]
    best = [passage for passage in in_turns(found) if passage.document_id not in read]
    openings = [entry.first for entry in rest.own]
    # What is only left out for want of a share of the budget is no long document.
    long = [one for one in rest.own if one.chars > model.model.profile.context_tokens * LONG_CHARS]
    hit = [passage.document_id for passage in best] + [entry.id for entry in long]
    long.sort(key=lambda entry: hit.index(entry.id))
    asked = [one.question.text for one in advice]
    chosen = (
        [] if is_learned or tokens < MAP_TOKENS else await picked(model, subject.shelf, long, asked)
    )
    best = await _with_references(subject.shelf, [*openings[:3], *best])
    best = await _with_their_tables(subject.shelf, in_turns([chosen, best]))
    kept = _fitting(best, min(tokens, TOKENS_WITH_A_MAP * (len(advice) + 1)) if chosen else tokens)
    return Texts([*_oldest_first(whole), *_in_reading_order(kept)], read, is_whole)


async def _likeliest(subject: Subject, advice: Advice, query: str) -> list[Passage]:
    learned = [clause.passage.id for clause in advice.clauses or []][:PASSAGES_A_QUESTION]
    whole = await subject.shelf.store.read(with_ids, subject.shelf.scope, learned)
    whole.sort(key=lambda passage: learned.index(passage.id))
    return in_turns([whole, await subject.passages(advice.question, query, PASSAGES_A_QUESTION)])


async def _with_their_tables(shelf: Shelf, best: Sequence[Passage]) -> list[Passage]:
    """Some rows bring all of their table with them, unless that is a long list."""
    tables = [
        table
        for document in {passage.document_id for passage in best if passage.header}
        for table in await shelf.tables(document)
        if len(table.passages) <= PASSAGES_A_TABLE
    ]
    rest = {passage.id: table.passages for table in tables for passage in table.passages}
    return list({one.id: one for hit in best for one in (hit, *rest.get(hit.id, ()))}.values())


async def whole_of(shelf: Shelf, entry: Entry) -> Excerpt | None:
    """None if its file was replaced meanwhile."""
    text, parts = await shelf.text(entry.first.version), await shelf.document(entry.id)
    if not (text and parts):
        return None
    all_of_it = replace(entry.first, heading="", header="", line=1, start=0, text=text)
    return Excerpt(replace(all_of_it, section=Span(0, len(text))), parts)


async def _with_references(shelf: Shelf, best: Sequence[Passage]) -> list[Passage]:
    """Each passage with the one after it, and then what they all lean on: nearer the front for a
    better passage, so that a cut keeps the best ones whole."""
    entries = await shelf.entries({passage.document_id for passage in best})
    maps = {
        entry.id: _Map(await shelf.document(entry.id))
        for entry in entries
        if entry.first.id != entry.last.id and entry.chars <= LARGEST_CHARS
    }
    ranked = [(float(rank), passage) for rank, passage in enumerate(best)]
    for rank, passage in enumerate(best):
        leaned_on = maps[passage.document_id].around(passage) if passage.document_id in maps else ()
        ranked += [(2.0 * rank + far, other) for far, other in enumerate(leaned_on, start=1)]
    ranked.sort(key=lambda pair: pair[0])
    return list({passage.id: passage for _, passage in ranked}.values())


class _Map:
    """Where a document defines its terms, which it first puts in quotation marks, and where each
    of its numbered clauses begins."""

    MOST = 5

    def __init__(self, passages: Sequence[Passage]) -> None:
        self._after = {old.id: new for old, new in pairwise(passages)}
        self._terms: dict[str, Passage] = {}
        self._clauses: dict[str, Passage] = {}
        for passage in passages:
            for term in _DEFINED.findall(passage.text):
                self._terms.setdefault(" ".join(term.split()), passage)
            for number in clause_numbers(f"{passage.heading}\n{passage.text}"):
                # A table of contents has the number too, but on a short line.
                is_listed = number in self._clauses and _is_a_list(self._clauses[number])
                if number not in self._clauses or is_listed:
                    self._clauses[number] = passage
        self._uses = {term: sum(term in one.text for one in passages) for term in self._terms}

    def around(self, passage: Passage) -> list[Passage]:
        text = " ".join(passage.text.split())
        rarest_first = sorted(
            (term for term in self._terms if term in text), key=self._uses.__getitem__
        )
        leaned_on = [
            *(self._clauses[number] for number in references(text) if number in self._clauses),
            *(self._terms[term] for term in rarest_first),
        ]
        return [*filter(None, [self._after.get(passage.id)]), *leaned_on[: self.MOST]]


def _is_a_list(passage: Passage) -> bool:
    lines = passage.text.splitlines()
    return sum(line.rstrip()[-1:].isdigit() for line in lines) > len(lines) / 3


def _fitting(passages: Iterable[Passage], tokens: int) -> Iterator[Passage]:
    for passage in passages:
        if (tokens := tokens - _cost(passage)) < 0:
            return
        yield passage


def _in_reading_order(passages: Iterable[Passage]) -> list[Excerpt]:
    by_document = defaultdict(list)
    for passage in passages:
        by_document[passage.document_id].append(passage)
    ordered = (sorted(some, key=lambda one: one.start) for some in by_document.values())
    return [Excerpt(passage, [passage]) for some in ordered for passage in some]


def _oldest_first(excerpts: Iterable[Excerpt]) -> list[Excerpt]:
    return sorted(excerpts, key=lambda one: (one.passage.dated or date.min, one.passage.source))


def _cost(passage: Passage) -> int:
    return estimate_tokens(f"{passage.caption} {passage.text}") + OVERHEAD_TOKENS
