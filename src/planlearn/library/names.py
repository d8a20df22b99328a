"""Whether a passage is about the thing, and the year, that was asked for."""

import re
from enum import IntEnum
from functools import lru_cache
from itertools import takewhile

from planlearn.domain.source import Passage
from planlearn.text.values import find_years
from planlearn.text.words import LEGAL_FORMS, STOP_WORDS, stem, without_legal_form, word_set, words

_QUALIFIER = re.compile(r"\s*\([^()]*\)")
_NAME = re.compile(
    r"\b[A-ZÀ-ÖØ-Þ][\w&-]*(?:['’][A-Z]\w*)?(?: (?:(?:de|van|von) )?[A-ZÀ-ÖØ-Þ0-9][\w&-]*)*"
)
_COMMANDS = word_set("compare research summarise summarize explain list describe find show tell")


class Closeness(IntEnum):
    UNRELATED = 0
    MENTIONED = 1
    """The name is in the passage's text."""
    FILED_UNDER = 2
    """The name is part of its title, heading or path."""
    NAMED = 3
    """The title or heading is the name, but for a qualifier in brackets."""
    EXACT = 4


def without_qualifier(name: str) -> str:
    return _QUALIFIER.sub("", name).strip() or name


@lru_cache(maxsize=2048)  # A lookup meets the same few titles and headings in all its passages.
def name_terms(text: str) -> frozenset[str]:
    """Unlike `terms`, this keeps single letters and numbers: "Plant A" is not "Plant B"."""
    found = [word for word in words(re.sub(r"['’][sS]\b", "", text)) if word not in LEGAL_FORMS]
    telling = [
        word for word in found if word not in STOP_WORDS or (len(word) == 1 and word != found[0])
    ]
    return frozenset(map(stem, telling or found))


def closeness(name: str, passage: Passage) -> Closeness:
    wanted = name_terms(without_qualifier(name))
    asked_years = find_years(name)
    titled_years = asked_years and find_years(passage.title)
    if not wanted or (titled_years and not asked_years & titled_years):
        return Closeness.UNRELATED
    if _is_of_a_sister(without_qualifier(name), passage):
        return Closeness.UNRELATED
    captions = [passage.title, *passage.heading.split(" > ")]
    if name_terms(name) in map(name_terms, captions):
        return Closeness.EXACT
    bare = [name_terms(without_qualifier(caption)) for caption in captions]
    if wanted in bare:
        return Closeness.NAMED
    shorter_form = len(bare[0]) > 1 and bare[0] < wanted <= name_terms(passage.text) | bare[0]
    if shorter_form or wanted <= name_terms(f"{passage.caption} {passage.source}"):
        return Closeness.FILED_UNDER
    everywhere = name_terms(f"{passage.caption} {passage.text}")
    return Closeness.MENTIONED if wanted <= everywhere else Closeness.UNRELATED


def _is_of_a_sister(name: str, passage: Passage) -> bool:
    """Whether "Acme GmbH" was asked for, and the passage has only "Acme Inc"."""
    bare, forms = without_legal_form(name)
    if not forms:
        return False
    found, met = words(f"{passage.caption} {passage.source} {passage.text}"), set[str]()
    for end in range(len(bare), len(found)):
        if found[end - len(bare) : end] == bare:
            after = takewhile(LEGAL_FORMS.__contains__, found[end:])
            met |= without_legal_form(" ".join([*bare, *after]))[1]
    return bool(met) and met.isdisjoint(forms)


def names_in(text: str) -> list[str]:
    """Runs of capitalised words. The first word of a sentence counts only if more follow it."""
    names = []
    for found in _NAME.finditer(text):
        parts = found[0].rstrip(".").split()
        if re.search(r"(?:^|[.?!:]\s+)$", text[: found.start()]) and not re.match(
            r"['’]s", text[found.end() :]
        ):
            opener = parts[0].lower() in STOP_WORDS | _COMMANDS or len(parts) == 1
            parts = parts[opener:]
        if parts and parts != ["I"]:
            names.append(" ".join(parts))
    return list(dict.fromkeys(names))
