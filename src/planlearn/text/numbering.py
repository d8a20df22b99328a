"""The numbers that a document gives its clauses, and those by which it refers to them."""

import re

_NUMBERED = re.compile(r"^[ \t]*(?:\w+ )?(\d+(?:\.\d+)*)\.?[ \t]+[^\W\d]", re.MULTILINE)
_REFERRED_TO = re.compile(r"(?:[^\W\d]|§) +(\d+(?:\.\d+)+)|(?:[A-Z][a-z]+|§) +(\d+)\b(?!\.\d)")


def clause_numbers(text: str) -> list[str]:
    """Those that begin a line."""
    return _NUMBERED.findall(text)


def references(text: str) -> list[str]:
    return ["".join(found) for found in _REFERRED_TO.findall(" ".join(text.split()))]
