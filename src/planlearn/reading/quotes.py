"""The one place that finds a model's words in a source."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from planlearn.core.evidence import Evidence
from planlearn.core.sentences import Span, clauses
from planlearn.core.source import Passage

LEAST_LETTERS = 12
"""In each piece of a quote that leaves something out. Less could be found anywhere."""
PAGE_FURNITURE_CHARS = 400
"""What may stand between the two halves of a sentence that a page break cuts."""
CLAUSE_CHARS = 700
"""How far a quote is extended to either end of its sentence."""

_ELLIPSIS = re.compile(r"\[?(?:\.\s?){3}\]?|\[?…\]?")
_PIECE = re.compile(r"\d+(?:[.,]\d+)*|[^\W_]|[$€£¥%]")


@dataclass(frozen=True)
class Excerpt:
    """An unbroken stretch of a document, as a model is shown it."""

    passage: Passage
    """With all of that text."""
    parts: Sequence[Passage]
    """The stored passages in it, which know their pages and their tables' headers."""

    def cite(self, span: Span) -> Evidence:
        start = self.passage.start + span.start
        part = next(
            (one for one in self.parts if one.start + len(one.text) > start), self.parts[-1]
        )
        return replace(self.passage, locator=part.locator, header=part.header).cite(span)

    def page_starts(self) -> list[int]:
        pairs = pairwise(self.parts)
        return [new.start - self.passage.start for old, new in pairs if new.locator != old.locator]


def find(words: str, text: str, start: int = 0, end: int | None = None) -> Span | None:
    """Where `text` has these words, whatever their case, spacing and punctuation. A figure must be
    whole and the same."""
    if not (pieces := _PIECE.findall(words)):
        return None
    spaced = r"[\W_]*?".join(map(re.escape, pieces))
    whole = rf"(?<![a-z0-9])(?<!\d[.,]){spaced}(?![a-z0-9]|(?<=\d)[.,]\d)"
    found = re.compile(whole, re.IGNORECASE).search(text, start, len(text) if end is None else end)
    return Span(*found.span()) if found else None


def copied(words: str, text: str) -> str | None:
    """The words as `text` has them."""
    if (words := words.strip()) and re.search(rf"(?<!\w){re.escape(words)}(?![\w]|[.,]\d)", text):
        return words
    if (span := find(words, text)) is None:
        return None
    found = span.of(text)
    if found.count("(") > found.count(")") and text.startswith(")", span.end):
        return f"{found})"
    return f"({found}" if found.count(")") > found.count("(") else found


def evidence_for(quote: str, excerpts: Sequence[Excerpt]) -> list[Evidence]:
    """The sentences that the quote is from. None unless all of it is in one excerpt, in order."""
    for excerpt in excerpts:
        if spans := _pieces_found(quote, excerpt):
            whole = dict.fromkeys(_sentence_of(span, excerpt) for span in spans)
            return [excerpt.cite(span) for span in whole]
    return []


def _pieces_found(quote: str, excerpt: Excerpt) -> list[Span]:
    if span := find(quote, excerpt.passage.text):
        return [span]
    pieces = [piece for piece in _ELLIPSIS.split(quote) if _PIECE.search(piece)]
    spans: list[Span] = []
    for piece in pieces:
        start = spans[-1].end if spans else 0
        span = find(piece, excerpt.passage.text, start)
        found = [span] if span else _across_a_page(piece, excerpt, start)
        if not found or len(_PIECE.findall(piece)) < LEAST_LETTERS:
            return []
        spans += found
    return spans


def _across_a_page(quote: str, excerpt: Excerpt, start: int) -> list[Span]:
    """A model rightly leaves out the footer that stands in the middle of a sentence."""
    words, text = quote.split(), excerpt.passage.text
    low, high, head = 0, len(words), None
    while high - low > 1:  # The most words from its start that are there.
        middle = (low + high) // 2
        found = find(" ".join(words[:middle]), text, start)
        low, high, head = (middle, high, found) if found else (low, middle, head)
    if head is None:
        return []
    rest = " ".join(words[low:])
    tail = find(rest, text, head.end, head.end + PAGE_FURNITURE_CHARS + 2 * len(rest))
    if tail is None or tail.start - head.end > PAGE_FURNITURE_CHARS:
        return []
    is_cut = any(head.end <= page <= tail.start for page in excerpt.page_starts())
    return [Span(head.start, tail.end)] if is_cut else []


def _sentence_of(span: Span, excerpt: Excerpt) -> Span:
    """So that a few words are never shown without the "not" or the "unless" beside them."""
    start = max(span.start - CLAUSE_CHARS, 0)
    around = excerpt.passage.text[start : span.end + CLAUSE_CHARS]
    edges = [one.start - excerpt.passage.start for one in excerpt.parts]
    first = max((edge for edge in edges if edge <= span.start), default=0)
    touched = [
        Span(start + one.start, start + one.end)
        for one in clauses(around)
        if start + one.end > span.start and start + one.start < span.end
    ]
    if not touched:
        return span
    # Before its passage there is only a heading, or another page.
    return Span(min(max(touched[0].start, first), span.start), max(touched[-1].end, span.end))
