"""What every reader shares: its result, its error, and decoding."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from planlearn.domain.source import Document, Part
from planlearn.domain.table import Sheet
from planlearn.formats.encoding import encoding_of
from planlearn.text.sentences import Span
from planlearn.text.words import one_line, shorten

MAX_FILE_BYTES = 200 * 10**6
MAX_TITLE_CHARS = 200
NEEDS_PASSWORD = "it needs a password"

OnPage = Callable[[int | None], None]
"""Told the page that a reader turns to, or None when it is on no page."""

_PLACEHOLDER = re.compile(
    r"^(?:untitled|unknown(?: title)?$|microsoft \w+ - |\(anonymous\)|powerpoint.pr"
    r"|(?:word )?document\d*$)"
    r"|\.(?:docx?|xlsx?|pptx?|pdf|indd|dvi|tex)$",
    re.IGNORECASE,
)


class UnreadableError(Exception):
    """The message completes "Skipped FILE: ..."."""


def as_unreadable(error: Exception) -> UnreadableError:
    """Parsers raise what they like at a damaged file."""
    if isinstance(error, UnreadableError):
        return error
    said = shorten(storable(str(error)), 100)
    return UnreadableError(f"it may be damaged ({type(error).__name__}: {said})")


def check_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise UnreadableError(f"it is larger than the limit of {MAX_FILE_BYTES // 10**6} MB")


def locked(password: str | None) -> UnreadableError:
    return UnreadableError(f"{NEEDS_PASSWORD}{', and the one given is wrong' * bool(password)}")


@dataclass(frozen=True)
class Reading:
    documents: list[Document]
    left_out: str | None = None
    """Names what could not be read, when the rest could."""
    tables: Sequence[Sheet] = ()


class Heading(NamedTuple):
    level: int
    text: str
    span: Span


def decode(content: bytes, declared: str | None = None) -> str:
    """Text with its line endings as they are, so that a quote is a span of the file."""
    if (encoding := encoding_of(content, declared)) is None:
        raise UnreadableError("it is not text in any known encoding")
    return storable(content.decode(encoding, "replace"))


def storable(text: str) -> str:
    return text.replace("\0", "").encode("utf-8", "replace").decode()


def own_title(stated: str) -> str:
    """The title in a file's properties, unless it is only what a program put there."""
    title = one_line(storable(stated))
    return "" if _PLACEHOLDER.search(title) else title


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
