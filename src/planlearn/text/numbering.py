"""The numbers that a document gives its clauses, and those by which it refers to them."""

import re

from planlearn.text.values import find_dates, find_numbers

_NUMBERED = re.compile(r"^[ \t]*(?:\w+ )?(\d+(?:\.\d+)*)\.?[ \t]+[^\W\d]", re.MULTILINE)
_REFERRED_TO = re.compile(r"(?:[^\W\d]|§) +(\d+(?:\.\d+)+)|(?:[A-Z][a-z]+|§) +(\d+)\b(?!\.\d)")


def clause_numbers(text: str) -> list[str]:
    """Those that begin a line."""
    return _NUMBERED.findall(text)


def references(text: str) -> list[str]:
    return ["".join(found) for found in _REFERRED_TO.findall(" ".join(text.split()))]


def may_refer_to(number: str, text: str) -> bool:
    """Wider than `references`: the number after any word, unless it has a unit or is a day."""
    places = {found.span(1) for found in re.finditer(rf"[^\W\d]\s+({re.escape(number)})\b", text)}
    bare = places & set(find_numbers(text)) if places else places
    is_bare = any(all(not a <= start < b for a, b in find_dates(text)) for start, _ in bare)
    return is_bare or number in references(text)
