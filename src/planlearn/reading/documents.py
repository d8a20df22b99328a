"""Which documents a question is about. Once they are chosen, a name hides no part of them: a
contract names its supplier once, and then says "the Supplier"."""

import re
from collections import Counter
from collections.abc import Sequence, Set
from dataclasses import dataclass, field, replace
from pathlib import PurePath

from planlearn.domain.reading import Coverage, Question
from planlearn.domain.source import Entry, Hit, Passage
from planlearn.library.names import Closeness, closeness, name_terms, without_qualifier
from planlearn.library.shelf import Shelf
from planlearn.models.metered import MeteredModel
from planlearn.reading.naming import named
from planlearn.text.words import fold, without_legal_form

HITS = 30
MOST_DOCUMENTS = 8
"""More than this are a library to be searched, and not one subject's papers."""
MOST_OWN_DOCUMENTS = MOST_MENTIONS = 200
FRONT_CHARS = 6000
"""Room for a cover and a table of contents before a document says whom it is between."""

_CAPITALISED = re.compile(r" ?\b([A-ZÀ-ÖØ-Þ][^\W\d_]+)\b(?:['’]s)?")


@dataclass(frozen=True)
class Subject:
    shelf: Shelf
    """All that may be read."""
    name: str = ""
    own: list[Entry] = field(default_factory=list)
    """The documents that are about it."""
    is_complete: bool = False
    """It has no others."""
    mentions: list[Passage] = field(default_factory=list)
    """Passages of other documents that have its name."""
    nearest: list[Passage] = field(default_factory=list)
    """What a search for it found."""

    @property
    def is_unknown(self) -> bool:
        return bool(self.name) and not (self.own or self.mentions)

    def heads(self, passage: Passage) -> bool:
        """Whether the passage's title or heading is its very name."""
        return bool(self.name) and closeness(self.name, passage) >= Closeness.NAMED

    async def has_more(self) -> bool:
        """Whether there is anything to read beside its own documents."""
        return await self.shelf.has_other_sources({entry.first.source_id for entry in self.own})

    def wording(self, question: Question, query: str) -> str:
        """What to rank its documents' text by. A name only says which documents are meant."""
        asked = question.text if question.heading in ("", question.text) else _headed(question)
        text = f"{asked} {query}".strip()
        text = re.sub(rf" ?{re.escape(self.name)}(?:['’]s)?", "", text) if self.name else text
        long = [entry.first for entry in self.own if entry.is_long]
        return _CAPITALISED.sub(lambda word: word[0] * (not _names(word[1], self.name, long)), text)

    async def passages(self, question: Question, query: str, limit: int) -> list[Passage]:
        """The likeliest of its own documents, and then of any others that may speak of it."""
        wording, found = self.wording(question, query), list[Passage]()
        if len(self.own) <= limit and all(one.first.id == one.last.id for one in self.own):
            found += [entry.first for entry in self.own]  # There is nothing to choose between.
        else:
            own = self.shelf.among(entry.id for entry in self.own)
            for text in [wording, *question.quotes]:
                found += [hit.passage for hit in await own.search(text, limit)]
        if self.name:
            found += self.mentions[: limit // 2 if self.own else limit]
        elif not self.own or await self.has_more():
            found += [hit.passage for hit in await self.shelf.search(wording, limit)]
        return list({passage.id: passage for passage in found}.values())

    async def coverage(self, shown: Sequence[Passage], whole: Set[int] = frozenset()) -> Coverage:
        """Of its own documents, or else of those that were read from."""
        entries = self.own or await self.shelf.entries({one.document_id for one in shown})
        pages = Counter(document for document, _ in {(one.document_id, one.page) for one in shown})
        return Coverage(
            pages=sum(entry.pages if entry.id in whole else pages[entry.id] for entry in entries),
            of=sum(entry.pages for entry in entries),
        )


async def choose_documents(
    model: MeteredModel, shelf: Shelf, name: str, query: str, own_sources: Sequence[str]
) -> Subject:
    if own_sources:
        subject = await _all_of(shelf.of_sources(own_sources), MOST_OWN_DOCUMENTS)
        readable = {entry.first.source_id for entry in subject.own}  # A scan may have no text.
        subject = replace(subject, shelf=shelf, is_complete=readable >= set(own_sources))
    elif name and shelf.scope.document_id is None:
        subject = await by_name(shelf, name, query)
    else:
        subject = await _all_of(shelf, MOST_DOCUMENTS)
    first, rest = subject.own[:MOST_DOCUMENTS], subject.own[MOST_DOCUMENTS:]
    return replace(subject, own=[await named(model, shelf, entry) for entry in first] + rest)


async def _all_of(shelf: Shelf, most: int) -> Subject:
    ids = await shelf.document_ids(most + 1)
    if len(ids) > most:
        return Subject(shelf)
    return Subject(shelf, own=await shelf.entries(ids), is_complete=True)


async def by_name(shelf: Shelf, name: str, query: str) -> Subject:
    bare = without_qualifier(name)
    firsts, hits = await shelf.first_mentions(bare, MOST_MENTIONS), list[Hit]()
    # A name with a legal form has other spellings, which only a search finds.
    is_of_one = len(firsts) == 1 and not without_legal_form(bare)[1]
    plain = [one.document_id for one in firsts if closeness(name, one) and _introduces(one, name)]
    # A search of the library would embed passages of long documents, and add nothing.
    if not (plain and (is_of_one or any(one.is_long for one in await shelf.entries(plain)))):
        hits = [*await shelf.search(query, HITS, naming=bare), *await shelf.search(query, HITS)]
    found = list({one.id: one for one in (*(hit.passage for hit in hits), *firsts)}.values())
    related = [passage for passage in found if closeness(name, passage)]
    related.sort(key=lambda passage: -closeness(name, passage))
    about_it = dict.fromkeys(one.document_id for one in related if _introduces(one, name))
    own = await shelf.entries(list(about_it)[:MOST_DOCUMENTS])
    chosen = {entry.id for entry in own}
    return Subject(
        shelf,
        name,
        own,
        is_complete=0 < len(about_it) <= MOST_DOCUMENTS and len(firsts) < MOST_MENTIONS,
        mentions=[passage for passage in related if passage.document_id not in chosen],
        nearest=found,
    )


def _introduces(passage: Passage, name: str) -> bool:
    """Whether it shows its whole document to be about the name: by its title or path, or by
    having the name near the front."""
    of_the_whole = replace(passage, heading="", header="")
    if passage.start < FRONT_CHARS and name_terms(name) != name_terms(passage.heading):
        return closeness(name, of_the_whole) >= Closeness.MENTIONED
    return closeness(name, of_the_whole) >= Closeness.FILED_UNDER


def _names(word: str, name: str, documents: Sequence[Passage]) -> bool:
    """Whether it is a part of what they are called. A file's name may have no spaces."""
    return any(
        name_terms(word) <= name_terms(f"{name} {one.title}")
        or (len(word) > 2 and fold(word) in fold(PurePath(one.source).stem))
        for one in documents
    )


def _headed(question: Question) -> str:
    return f"{question.heading}. {question.text}"
