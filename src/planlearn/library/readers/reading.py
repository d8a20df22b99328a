"""What every reader shares: its result, its error, and decoding."""

import codecs
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from planlearn.core.sentences import Span
from planlearn.core.source import Document, Part
from planlearn.core.text import shorten

MAX_TITLE_CHARS = 200

OnPage = Callable[[int | None], None]
"""Told the page that a reader turns to, or None when it is on no page."""

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)


class UnreadableError(Exception):
    """The message completes "Skipped FILE: ..."."""


@dataclass(frozen=True)
class Reading:
    documents: list[Document]
    left_out: str | None = None
    """Names what could not be read, when the rest could."""


class Heading(NamedTuple):
    level: int
    text: str
    span: Span


def decode(content: bytes, declared: str | None = None) -> str:
    """Text with its line endings as they are, so that a quote is a span of the file."""
    marked = next((name for mark, name in _MARKS if content.startswith(mark)), None)
    return storable(content.decode(marked or _encoding(content, declared), "replace"))


def storable(text: str) -> str:
    return text.replace("\0", "").encode("utf-8", "replace").decode()


def _encoding(content: bytes, declared: str | None) -> str:
    sample = content[:100_000]
    mostly_nul = sample.count(0) > len(sample) // 5
    # A stray byte does not make a file something else: other encodings are rarely valid UTF-8.
    as_utf8 = content.decode("utf-8", "replace")
    broken = as_utf8.count("\ufffd")
    wide = len(as_utf8) - len(as_utf8.encode("ascii", "ignore")) - broken
    if not mostly_nul and broken <= wide / 2:
        return "utf-8"
    if declared and _decodes(content, declared):
        return declared
    # Detectors mistake Western text for Baltic or Czech. In it, accented letters stand alone.
    high = re.findall(rb"[\x80-\xff]+", sample)
    western = sum(len(run) > 2 for run in high) <= len(high) // 10 and not re.search(
        rb"[\0-\x08]", sample
    )
    if western and sum(map(len, high)) < len(sample) / 4 and _decodes(content, "cp1252"):
        return "cp1252"
    from charset_normalizer import from_bytes

    if (guess := from_bytes(content).best()) is None:
        raise UnreadableError("it is not text in any known encoding")
    return guess.encoding


def _decodes(content: bytes, encoding: str) -> bool:
    try:
        content.decode(encoding)
    except (UnicodeError, LookupError):
        return False
    return True


def sectioned(text: str, title: str, headings: Iterable[Heading], start: int = 0) -> Document:
    """A document whose parts lie between its headings, each placed by the headings above it."""
    parts = []
    trail: list[Heading] = []
    for heading in [*headings, Heading(0, "", Span(len(text), len(text)))]:
        place = " > ".join(shorten(above.text, MAX_TITLE_CHARS) for above in trail[-2:])
        parts.append(Part(Span(start, heading.span.start), heading=place, locator=place))
        trail = [above for above in trail if above.level < heading.level]
        if heading.text and heading.text != title:
            trail.append(heading)
        start = heading.span.end
    if not any(part.span.of(text).strip() for part in parts):  # The headings are all that it says.
        parts = [Part(Span(0, len(text)))]
    return Document(shorten(title, MAX_TITLE_CHARS), text, parts)
