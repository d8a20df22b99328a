"""A value's frame is the wording just around it. Documents of a kind put a fact in one frame."""

import hashlib
import re
from collections.abc import Iterator, Set
from typing import NamedTuple

from planlearn.core.claims import NEGATION
from planlearn.core.sentences import Span, readable, sentences
from planlearn.core.text import coverage, terms
from planlearn.core.values import Expects, find_dates, find_numbers

TOKENS_BEFORE = 2

_CAPITALISED = r"[^\W\d_a-zß-ÿ](?:\.|[\w-]|['’](?!s\b))*?(?:(?<!\w\w)\.|(?![\w-]|['’](?!s\b)\w))"
_NAME = re.compile(
    rf"(?<![\w'’-]){_CAPITALISED}(?: (?:(?:de|del|di|da|van|von|der|la|le) )*{_CAPITALISED})*"
)
_TOKEN = re.compile(r"\w+|[^\w\s\"“”]")
_NO_LONGER = re.compile(r"\b(?:former(?:ly)?|previous(?:ly)?|until|unless|if)\b", re.IGNORECASE)
_KINDS: dict[Expects, tuple[str, ...]] = {
    "name": ("NAME",),
    "place": ("NAME",),
    "date": ("DATE",),
    "number": ("NUMBER",),
    "text": ("NAME", "DATE", "NUMBER"),
}


class Framed(NamedTuple):
    value: str
    sentence: str


def framed_values(
    text: str, asked: Set[str], expects: Expects, *, opens: bool
) -> dict[str, Framed]:
    """The values that could answer a question with the terms `asked`, by the digest of their frame:
    the tokens just before, and which of those terms the sentence has.

    A sentence with none of them counts only if it `opens` its document. A frame that holds two
    different values tells nothing, and is left out.
    """
    found: dict[str, list[Framed]] = {}
    for index, sentence in enumerate(readable(span.of(text)) for span in sentences(text)):
        shared = sorted(term for term in asked if coverage({term}, terms(sentence)))
        if not shared and not (opens and index == 0):
            continue
        for kind, span, tokens in _values(sentence):
            lead, before = sentence[: span.start], _nearest(tokens, asked)
            is_whole = not span.of(sentence).endswith("-")
            if kind in _KINDS.get(expects, ()) and before and is_whole and not _hedges(lead):
                frame = hashlib.sha256(repr((kind, before, shared)).encode()).hexdigest()[:12]
                found.setdefault(frame, []).append(Framed(span.of(sentence), sentence))
    return {
        frame: held[0] for frame, held in found.items() if len({one.value for one in held}) == 1
    }


def _nearest(tokens: list[str], asked: Set[str]) -> list[str]:
    """As far back as the question's own words go, which tells "annual fee is" from "fee is"."""
    count = TOKENS_BEFORE
    while count < len(tokens) and terms(tokens[-count - 1]) & asked:
        count += 1
    return tokens[-count:]


def _hedges(lead: str) -> bool:
    return bool(NEGATION.search(lead) or _NO_LONGER.search(lead))


def _values(sentence: str) -> Iterator[tuple[str, Span, list[str]]]:
    """Each date, number and name, with the tokens before it. Among those, a value is its kind."""
    kinds: dict[Span, str] = {}
    names = [Span(*found.span()) for found in _NAME.finditer(sentence)]
    for kind, spans in (
        ("DATE", find_dates(sentence)),
        ("NUMBER", find_numbers(sentence)),
        # Any word has a capital at the start of a sentence.
        ("NAME", [span for span in names if span.start or " " in span.of(sentence)]),
    ):
        for span in spans:
            if not any(span.start < other.end and other.start < span.end for other in kinds):
                kinds[span] = kind
    tokens, end = list[str](), 0
    for span in sorted(kinds):
        gap = re.sub("[–—−]", "-", sentence[end : span.start].lower())
        tokens += ["a" if token == "an" else token for token in _TOKEN.findall(gap)]
        yield kinds[span], span, list(tokens)
        tokens.append(kinds[span])
        end = span.end
