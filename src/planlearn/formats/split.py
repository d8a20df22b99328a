"""Cuts a document into passages: whole sentences, never across a heading, a page or a table's
edge."""

import bisect
import re
from collections.abc import Iterator
from datetime import date
from pathlib import PurePath

from planlearn.domain.source import Document
from planlearn.formats.headers import Table, find_tables
from planlearn.store.sources import NewDocument, NewPassage
from planlearn.text.scripts import spaced
from planlearn.text.sentences import Span, clauses
from planlearn.text.values import date_order, find_dates, read_date

PASSAGE_CHARS = 600
"""About 140 tokens, which a small model on two cores reads in three seconds."""
OPENING_CHARS = 600

_FULL_LINE = re.compile(r"(?<![^\r\n])[^\r\n]*\S")
_PAGE = re.compile(r"page \d+$")
_DATES_IT = re.compile(
    r"(?:\n[\s*_]*|\b(?:signed|dated?|effective|published|updated|revised|issued|created|agreed"
    r"|amended|amendment|made|entered into|as of)\b[^.\n]{0,30})$",
    re.IGNORECASE,
)


def split(document: Document, source_name: str) -> NewDocument:
    line_ends = [found.start() for found in re.finditer("\n", document.text)]
    file_words = str(PurePath(source_name).with_suffix("")).replace("_", " ")
    tables = [] if document.is_code else find_tables(document.text, _page_starts(document))
    passages = []
    for part in document.parts:
        label = spaced(f"{document.title} {part.heading} {file_words}", singles=True)
        for section, header in _sections(part.span, tables):
            for span in _pack(document.text, section, by_line=document.is_code or bool(header)):
                text = span.of(document.text)
                keywords = spaced(f"{header}\n{text}" if header else text, singles=True)
                passages.append(
                    NewPassage(
                        heading=part.heading,
                        locator=part.locator,
                        line=bisect.bisect_left(line_ends, span.start) + 1,
                        start=span.start,
                        section_start=section.start,
                        section_end=section.end,
                        header=header,
                        text=text,
                        label=label,
                        keywords=None if keywords == text else keywords,
                    )
                )
    return NewDocument(document.title, _dated(document, file_words), document.text, passages)


def _page_starts(document: Document) -> list[int]:
    pages = ((_PAGE.search(part.locator), part.span.start) for part in reversed(document.parts))
    return list({page[0]: start for page, start in pages if page}.values())


def _sections(part: Span, tables: list[Table]) -> Iterator[tuple[Span, str]]:
    """Each table with its header, and the text between them. No passage has some of both."""
    start = part.start
    index = bisect.bisect_right(tables, start, key=lambda table: table.span.end)
    while index < len(tables) and (rows := tables[index].span).start < part.end:
        inside = Span(max(rows.start, start), min(rows.end, part.end))
        yield Span(start, inside.start), ""
        yield inside, tables[index].header
        start, index = inside.end, index + 1
    yield Span(start, part.end), ""


def _pack(text: str, part: Span, *, by_line: bool) -> Iterator[Span]:
    current = None
    for piece in _pieces(text, part, by_line):
        if current and piece.end - current.start > PASSAGE_CHARS:
            yield current
            current = None
        current = Span(current.start if current else piece.start, piece.end)
    if current:
        yield current


def _pieces(text: str, part: Span, by_line: bool) -> Iterator[Span]:
    """Sentences or lines, with any that would fill two passages cut at a line end or a space."""
    lines = (Span(*found.span()) for found in _FULL_LINE.finditer(part.of(text)))
    for sentence in lines if by_line else clauses(part.of(text)):
        start, end = part.start + sentence.start, part.start + sentence.end
        while end - start > 2 * PASSAGE_CHARS:
            window = (start + PASSAGE_CHARS // 2, start + PASSAGE_CHARS)
            gaps = (text.rfind(gap, *window) for gap in "\n ")
            cut = next((gap for gap in gaps if gap > 0), window[1])
            yield Span(start, cut)
            start = cut
        yield Span(start, end)


def _dated(document: Document, file_words: str) -> date | None:
    """The date that the document gives itself: in its title, its opening or its file name."""
    opening = document.text[:OPENING_CHARS]
    own = [
        span.of(opening) for span in find_dates(opening) if _DATES_IT.search(opening[: span.start])
    ]
    titled, filed = (
        [span.of(text) for span in find_dates(text)] for text in (document.title, file_words)
    )
    written = next((text for text in titled + own + filed if not text.isdigit()), "")
    return read_date(written, date_order(document.text) if written else "")
