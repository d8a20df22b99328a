"""The one place that finds a model's words in a source."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from planlearn.domain.evidence import Evidence
from planlearn.domain.source import Passage
from planlearn.text.sentences import Span, clauses
from planlearn.text.values import find_numbers, read_numbers

LEAST_LETTERS = 12
"""A shorter piece of a quote could be found anywhere, so it must be in the sentence of another."""
PAGE_FURNITURE_CHARS = 400
"""What may stand between the two halves of a sentence that a page break cuts."""
END_WORDS, MOST_PLACES = 8, 50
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


def located(words: str, text: str) -> Span | None:
    """Where `text` has an answer. A figure is never cut: "30" is all of "30 days", and "$5" is not
    in "$5 million"."""
    figures = list(zip(find_numbers(text), read_numbers(text), strict=True))
    said, start = {abs(number.amount) for number in read_numbers(words)}, 0
    while span := find(words, text, start):
        start = span.start + 1
        cut = [
            (figure, number)
            for figure, number in figures
            if figure.start < span.start < figure.end or figure.start < span.end < figure.end
        ]
        if all(abs(number.amount) in said for _, number in cut):
            spans = [span, *(figure for figure, _ in cut), *_as_written(words, text, span)]
            return _closed(Span(min(s.start for s in spans), max(s.end for s in spans)), text)
    return None


def copied(words: str, text: str) -> str | None:
    """An answer as `text` has it."""
    return span.of(text) if (span := located(words, text)) else None


def _as_written(words: str, text: str, span: Span) -> list[Span]:
    """With the marks at its ends, such as those of "C++" or "Acme Inc.", if the text has them."""
    start = text.find(
        words := words.strip(), max(span.end - len(words), 0), span.start + len(words)
    )
    return [Span(start, start + len(words))] if start >= 0 else []


def _closed(span: Span, text: str) -> Span:
    unclosed = span.of(text).count("(") - span.of(text).count(")")
    opens = unclosed < 0 and text.endswith("(", 0, span.start)
    return Span(span.start - opens, span.end + (unclosed > 0 and text.startswith(")", span.end)))


def evidence_for(quote: str, excerpts: Sequence[Excerpt]) -> list[Evidence]:
    """The sentences that the quote is from. None unless all of it is in one excerpt, in order."""
    for excerpt in excerpts:
        if spans := _pieces_found(quote, excerpt):
            whole = dict.fromkeys(_sentence_of(span, excerpt) for span in spans)
            return [excerpt.cite(span) for span in whole]
    return []


def places_of(quote: str, excerpts: Sequence[Excerpt]) -> list[Evidence]:
    """Each sentence that has a person's quote. It is found by its ends, since another program may
    have copied it with a footer or a break in it. What is cited is the source's own text."""
    words, found = quote.split(), dict[str, Evidence]()
    head, tail = " ".join(words[:END_WORDS]), " ".join(words[-END_WORDS:])
    for excerpt in excerpts:
        text, at = excerpt.passage.text, 0
        while len(found) < MOST_PLACES and (start := find(head, text, at)):
            reach, at = start.start + 2 * len(quote) + PAGE_FURNITURE_CHARS, start.end
            if end := find(tail, text, start.start, reach):
                one = excerpt.cite(_sentence_of(Span(start.start, end.end), excerpt))
                found.setdefault(one.quote, one)
    if len(words) > END_WORDS:  # A clause before it may begin alike.
        return sorted(found.values(), key=lambda one: abs(len(one.quote) - len(quote)))[:1]
    return list(found.values())


def _pieces_found(quote: str, excerpt: Excerpt) -> list[Span]:
    if span := find(quote, excerpt.passage.text):
        return [span]
    pieces = [piece for piece in _ELLIPSIS.split(quote) if _PIECE.search(piece)]
    short = [piece for piece in pieces if len(_PIECE.findall(piece)) < LEAST_LETTERS]
    text, spans = excerpt.passage.text, list[Span]()
    for piece in (piece for piece in pieces if piece not in short):
        start = spans[-1].end if spans else 0
        span = find(piece, text, start) or _across_a_page(piece, excerpt, start)
        if span is None:
            return []
        spans.append(span)
    around = [_sentence_of(span, excerpt) for span in spans]
    is_all_there = all(any(find(piece, text, *span) for span in around) for piece in short)
    return spans if is_all_there else []


def _across_a_page(quote: str, excerpt: Excerpt, start: int) -> Span | None:
    """A model rightly leaves out the footer that stands in the middle of a sentence."""
    words, text = quote.split(), excerpt.passage.text
    low, high, head = 0, len(words), None
    while high - low > 1:  # The most words from its start that are there.
        middle = (low + high) // 2
        found = find(" ".join(words[:middle]), text, start)
        low, high, head = (middle, high, found) if found else (low, middle, head)
    if head is None:
        return None
    rest = " ".join(words[low:])
    tail = find(rest, text, head.end, head.end + PAGE_FURNITURE_CHARS + 2 * len(rest))
    if tail is None or tail.start - head.end > PAGE_FURNITURE_CHARS:
        return None
    is_cut = any(head.end <= page <= tail.start for page in excerpt.page_starts())
    return Span(head.start, tail.end) if is_cut else None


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
