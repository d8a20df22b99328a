"""What the library holds: sources (files), their documents, and the passages of those."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import date, datetime
from typing import Literal

from pydantic import BaseModel, Field

from planlearn.domain.evidence import Evidence
from planlearn.domain.record import Record
from planlearn.text.sentences import Span
from planlearn.text.words import words

SourceState = Literal["read", "skipped", "removed", "gone", "cached"]
"""The last three are never listed. What was removed stays out of its folder; what is gone keeps
its id in case it comes back; and what is cached was brought in by a run."""

AN_EXPORT = "it is an export of planlearn, and so no evidence; add it on its own to read it"
A_SECRET = "it seems to hold a key or a password; add it on its own to read it"

PAGE_CHARS = 3000
LONG_CHARS = 80 * PAGE_CHARS
"""Nothing waits for a longer document to be embedded."""
SHARED = "\x1eshared"
"""The owner of the team's library, which everyone reads. No user can have this name."""


class SourceSummary(BaseModel):
    id: str
    source: str = Field(description="Its name in citations: the path below the added folder.")
    title: str
    state: SourceState
    reason: str | None = Field(description="Why all or part of it could not be read.")
    size: int
    passages: int
    added_at: datetime
    shared: bool = Field(description="In the team's library, which only the operator changes.")


class Source(SourceSummary):
    path: str | None
    """None for an upload."""

    @property
    def is_withheld(self) -> bool:
        """It could be read, but is none of its folder's documents."""
        return self.reason in (AN_EXPORT, A_SECRET)


class Skipped(BaseModel):
    source: str
    reason: str
    in_part: bool = Field(default=False, description="The rest of it was read.")

    def __str__(self) -> str:
        label = "Read in part:" if self.in_part else "Skipped"
        return f"{label} {self.source}: {self.reason}."


class Added(Record):
    added: int = Field(default=0, description="Files that were new or had changed.")
    unchanged: int = 0
    removed: int = 0
    hidden: int = Field(default=0, description="Hidden files and folders that were left out.")
    ignored: int = Field(default=0, description="Files and folders that a .gitignore names.")
    skipped: list[Skipped] = []
    away: list[str] = Field(default=[], description="Empty or missing folders, which were kept.")

    def left_out(self, named: int = 50) -> list[str]:
        """Lines that say what was not read."""
        lines = list(map(str, self.skipped[:named]))
        if len(self.skipped) > named:
            lines.append(f"And {len(self.skipped) - named} more: see `planlearn sources list`.")
        if self.hidden or self.ignored:
            lines.append(f"Left out {self.hidden} hidden, and {self.ignored} named by .gitignore.")
        return lines


@dataclass(frozen=True)
class Part:
    """A section or a page of a document's text."""

    span: Span
    heading: str = ""
    locator: str = ""
    """Empty when only line numbers can say where a quote is."""


@dataclass(frozen=True)
class Document:
    title: str
    text: str
    parts: list[Part]
    is_code: bool = False
    """Its lines are its sentences, and what lines up in it is not a table."""


FEW_DOCUMENTS = 20


@dataclass(frozen=True)
class Scope:
    """What a search may see."""

    owner: str
    source_ids: frozenset[str] | None = None
    document_id: int | None = None
    among: frozenset[int] | None = None
    """Only these documents."""
    but: frozenset[int] = frozenset()
    """None of these."""
    cached: frozenset[str] = frozenset()
    """Sources from outside the library that it may see as well: web pages, a tool's output."""
    with_grids: bool = field(default=False, compare=False)
    """Its owner's grids are among its tables, so long as it is the whole library."""

    @property
    def sees_grids(self) -> bool:
        limits = (self.source_ids, self.document_id, self.among)
        return self.with_grids and all(limit is None for limit in limits)

    @property
    def is_narrow(self) -> bool:
        """It has so few documents that a search had best begin with them."""
        listed = [self.among, None if self.source_ids is None else self.source_ids | self.cached]
        has_few = any(some is not None and len(some) <= FEW_DOCUMENTS for some in listed)
        return has_few or self.document_id is not None

    @property
    def owners(self) -> tuple[str, ...]:
        """Those whose sources it is drawn from."""
        return tuple(dict.fromkeys((self.owner, SHARED)))

    @classmethod
    def of(cls, owner: str, source_ids: list[str] | None, *, with_grids: bool = False) -> "Scope":
        chosen = None if source_ids is None else frozenset(source_ids)
        return cls(owner, chosen, with_grids=with_grids)


@dataclass(frozen=True)
class Passage:
    id: int
    document_id: int
    source_id: str
    source: str
    title: str
    dated: date | None
    version: str
    heading: str
    locator: str
    """Empty when only line numbers can say where it is."""
    line: int
    start: int
    section: Span
    text: str
    header: str = ""
    """For rows of a table: its scale and the names of its columns, which may be pages away."""

    @property
    def caption(self) -> str:
        """What the passage is part of, for a model that sees it alone."""
        return "\n".join(filter(None, (self.part_of, self._missing_header())))

    @property
    def part_of(self) -> str:
        return ", ".join(filter(None, (self.title, self.heading)))

    @property
    def with_header(self) -> str:
        return "\n".join(filter(None, (self._missing_header(), self.text)))

    def _missing_header(self) -> str:
        """The lines of the header that the text does not begin with."""
        if not self.header:
            return ""
        top = self.text.partition("\n")[0]
        lines = self.header.splitlines()
        return "\n".join(line for line in lines if words(line) != words(top))

    @property
    def place(self) -> str:
        return self.locator or self._lines(Span(0, len(self.text)))

    @property
    def page(self) -> int:
        """Where a format has no pages, one is so many characters."""
        numbered = re.search(r"(?:^|, )page ([0-9]+)$", self.locator)
        return int(numbered[1]) if numbered else self.start // PAGE_CHARS + 1

    def narrowed(self, span: Span) -> "Passage":
        line = self.line + self.text.count("\n", 0, span.start)
        return replace(self, line=line, start=self.start + span.start, text=span.of(self.text))

    def _lines(self, span: Span) -> str:
        first, last = (self.line + self.text.count("\n", 0, offset) for offset in span)
        return f"line {first}" if first == last else f"lines {first}-{last}"

    def cite(self, span: Span) -> Evidence:
        """Evidence for a span of this passage's text."""
        return Evidence(
            source=self.source,
            title=self.title,
            locator=self.locator or self._lines(span),
            quote=span.of(self.text),
            version=self.version,
            start=self.start + span.start,
            end=self.start + span.end,
            dated=self.dated,
            header=self.header,
        )


@dataclass(frozen=True)
class Entry:
    """A document in the library, known by its two ends."""

    first: Passage
    last: Passage
    is_named: bool
    """A model has read its opening for a title."""
    is_a_file: bool
    """It is the whole of one of the library's files, and no record or web page."""

    @property
    def id(self) -> int:
        return self.first.document_id

    @property
    def chars(self) -> int:
        return self.last.start + len(self.last.text)

    @property
    def is_long(self) -> bool:
        return self.last.start > LONG_CHARS

    @property
    def pages(self) -> int:
        return self.last.page


@dataclass(frozen=True)
class Hit:
    passage: Passage
    score: float


class Found(BaseModel):
    """A hit, as a person or a program is shown it."""

    source: str
    title: str
    locator: str
    text: str
    score: float

    @classmethod
    def of(cls, hit: Hit) -> "Found":
        passage = hit.passage
        return cls(
            source=passage.source,
            title=passage.title,
            locator=passage.place,
            text=passage.with_header,
            score=round(hit.score, 4),
        )


def titles(passages: Iterable[Passage], limit: int = 3) -> str:
    return ", ".join(list(dict.fromkeys(f"“{passage.title}”" for passage in passages))[:limit])
