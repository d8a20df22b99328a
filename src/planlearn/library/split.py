"""Cuts a document into passages: whole sentences, never across a heading or a page."""

import bisect
import re
from collections.abc import Iterator
from datetime import date
from pathlib import PurePath

from planlearn.core.sentences import Span, sentences
from planlearn.core.source import Document
from planlearn.core.values import find_dates, read_date
from planlearn.store.sources import NewDocument, NewPassage

PASSAGE_CHARS = 600
"""About 140 tokens, which a small model on two cores reads in three seconds."""
OPENING_CHARS = 600

_DATES_IT = re.compile(
    r"(?:\n[\s*_]*|\b(?:signed|dated?|effective|published|updated|revised|issued|created|agreed"
    r"|amended|amendment|made|entered into|as of)\b[^.\n]{0,30})$",
    re.IGNORECASE,
)


def split(document: Document, source_name: str) -> NewDocument:
    line_ends = [found.start() for found in re.finditer("\n", document.text)]
    file_words = str(PurePath(source_name).with_suffix("")).replace("_", " ")
    passages = [
        NewPassage(
            heading=part.heading,
            locator=part.locator,
            line=bisect.bisect_left(line_ends, span.start) + 1,
            start=span.start,
            section_start=part.span.start,
            section_end=part.span.end,
            label=f"{document.title} {part.heading} {file_words}",
            text=span.of(document.text),
        )
        for part in document.parts
        for span in _pack(document.text, part.span)
    ]
    return NewDocument(document.title, _dated(document, file_words), document.text, passages)


def _pack(text: str, part: Span) -> Iterator[Span]:
    current = None
    for piece in _pieces(text, part):
        if current and piece.end - current.start > PASSAGE_CHARS:
            yield current
            current = None
        current = Span(current.start if current else piece.start, piece.end)
    if current:
        yield current


def _pieces(text: str, part: Span) -> Iterator[Span]:
    """Sentences, with any that would fill two passages cut at a line end or a space."""
    for sentence in sentences(part.of(text)):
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
    return read_date(next((text for text in titled + own + filed if not text.isdigit()), ""))
