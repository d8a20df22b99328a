"""Finds sentences in raw text without changing it, and makes a span of markup readable."""

import html
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from planlearn.text.words import one_line


class Span(NamedTuple):
    start: int
    end: int

    def of(self, text: str) -> str:
        return text[self.start : self.end]


FRAGMENT_CHARS = 60

_BULLET = r"(?:[-*+•]{1,3}|\d{1,3}[.)]|\.{1,3}|>|#{1,6}|={1,6})[ \t]+"
_BREAK = re.compile(
    rf"""
      \n\s*\n                                   # a blank line
    | \n(?=[ \t]*(?:{_BULLET.replace("#", "[#]")}|\||```))   # a list item, a table row or code
    | \n(?=[ \t]*\**[A-Z][\w ]{{0,30}}:\**[ \t])  # a "Key: value" line
    | \n(?=[^\n]*?(?:\S\t|\ \|\ |\S\ {{3,}}[-($€£¥]*\d))   # a row with no border
    | (?<=[.;:])[ \t]*\r?\n(?=[ \t]*\d+(?:\.\d+)+\.?[ \t]*[^\W\d_a-z])   # a numbered clause
    | (?<=[.!?؟])["'”’)*_]*(?P<gap>\s+)(?=["'“‘(\[*_`]*[^\W\d_a-z])
    | (?<=[。！？])
    """,
    re.VERBOSE,
)
_ABBREVIATION = re.compile(
    r"(?:\b[^\W\d_]|\b(?:Mrs?|Ms|Dr|Prof|St|Jr|Sr|No|vs|etc|cf|Inc|Ltd|Co|Art|Fig|approx))\.$"
)
_LEAD = re.compile(rf"\s*(?:{_BULLET})?")
_CELL_GAPS = re.compile(r"(?<=\S)(?:(\t+)(?=\S)| {3,}(?=[-($€£¥]*\d))")
_ANCHOR = re.compile(r"^(?:\[\[[a-z]+[-_][\w-]+\]\]|\[[#.][\w-]+\])$", re.MULTILINE)
"""AsciiDoc's line that names or styles the next block."""
_CODE = re.compile(r"`[^`]+`")

_READABLE = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"(?<![\w\]])!?\[([^\[\]]*)\](?:\([^()]*\)|\[[^\[\]]*\])", r"\1"),  # Markdown link
        (
            r"(?:(?:https?://|link:)[^\s\[]{1,500}|\{[\w-]+\}\S{0,80}?)\[([^\[\]]+)\]",
            r"\1",
        ),  # AsciiDoc link
        (r"<<[^<>,]*,\s*([^<>]+)>>", r"\1"),  # AsciiDoc cross reference
        (r"\s?\(see (?:also )?<<[^<>]*>>\)", ""),
        (r"<(?:sup|br ?/?)>", " "),
        (r"</?(?:a|b|i|em|strong|span|p|div|sup|sub|img)(?: [\w-]+=[^<>]*)?>", ""),
        (r"(?<![\w:]):[a-z]+(?:_[a-z]+)*:(?=\s)", ""),  # emoji code
        (r"(?<![\w*])(\*{1,2}|_{1,2})(?=\S)([^*_]+?)(?<=\S)\1(?![\w*])", r"\2"),  # emphasis
        (r"(?<![/\w`])\{([\w-]+)\}(?![/`])", r"\1"),  # AsciiDoc attribute
        (r"(?<=\w)\[(\d{1,2})\]", r"[ \1 ]"),
        (r"\s?\[\d{1,3}(?:,\s*\d+)*\]", ""),  # would pass for one of our citation numbers
    )
]


def sentences(text: str) -> list[Span]:
    """Each sentence, list item or table row, without its bullet or the space around it."""
    spans = []
    for start, end in _between_breaks(text):
        lead = _LEAD.match(text, start, end)
        start = lead.end() if lead else start
        end = start + len(text[start:end].rstrip())
        if any(letter.isalnum() for letter in text[start:end]):
            spans.append(Span(start, end))
    return spans


def _between_breaks(text: str) -> Iterator[tuple[int, int]]:
    start = 0
    for found in _BREAK.finditer(text):
        end = found.start()
        if found["gap"] is not None:
            same_paragraph = found["gap"].count("\n") < 2
            if same_paragraph and _ABBREVIATION.search(text, max(start, end - 8), end):
                continue
            end = found.start("gap")
        yield start, end
        start = found.end()
    yield start, len(text)


def is_an_anchor(text: str) -> bool:
    return bool(_ANCHOR.fullmatch(text.strip()))


def with_bars(text: str) -> str:
    """The gaps between cells as bars. As spaces, they would make one number of 98 and 452."""
    return _CELL_GAPS.sub(lambda gap: " |" * len(gap[1] or " ") + " ", text)


@lru_cache(maxsize=4096)  # Each column of a row ranks the same clauses.
def readable(markup: str) -> str:
    """One line of plain text. For models and answers; a quote stays the raw span."""
    text = one_line(with_bars(_ANCHOR.sub("", markup)))
    for pattern, replacement in _READABLE:
        text = _outside_code(pattern, replacement, text)
    return one_line(re.sub(r"&#?\w+;", lambda entity: html.unescape(entity[0]), text))


def _outside_code(pattern: re.Pattern[str], replacement: str, text: str) -> str:
    """Between backticks, `[a-z][0-9]` is no link."""
    if "`" not in text:
        return pattern.sub(replacement, text)
    code = {place for found in _CODE.finditer(text) for place in range(*found.span())}
    return pattern.sub(lambda one: one[0] if one.start() in code else one.expand(replacement), text)


def clauses(text: str) -> list[Span]:
    """Sentences, each with the number or run-in heading before it, which says nothing alone."""
    spans: list[Span] = []
    leans = False
    for span in sentences(text):
        spans.append(Span(spans.pop().start, span.end) if leans else span)
        leans = is_a_fragment(span.of(text)) and span.end - spans[-1].start < 4 * FRAGMENT_CHARS
    return spans


def is_a_fragment(sentence: str) -> bool:
    """Short, and not in lower case: "12.3" and "Use of Names.", but not "The fee is €5."."""
    words = [word for word in sentence.split() if word[0].isalpha()]
    capitals, small = (
        [one for one in words if one[0].isupper()],
        [one for one in words if one.islower()],
    )
    is_a_title = len(small) < len(capitals) and all(len(word) <= 4 for word in small)
    is_a_row = any(mark in with_bars(sentence).rstrip(":") for mark in ":|")
    has_no_words = not any(map(str.isalpha, sentence))
    return len(sentence) < FRAGMENT_CHARS and (is_a_title or has_no_words) and not is_a_row
