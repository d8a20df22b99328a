"""A wording is a task with slots. This matches a new task to one, in code."""

import re
from functools import lru_cache

from planlearn.core.text import STOP_WORDS, one_line, word_set

SLOT = re.compile(r"\{((?:name|number)\d*)\}")
MAX_SLOT_CHARS = 120

_PARTICLES = word_set("of the de del la le van von der da di bin al y")
_POSSESSIVE = re.compile(r"['’]s?\s+[a-z]|['’]s$")
_NUMBER = r"\d+(?:[.,]\d+)*"


def normal(task: str) -> str:
    """The task without the differences that change nothing: spacing, curly quotes, a final mark."""
    return one_line(task).replace("’", "'").rstrip("?.! ")


def anchor(wording: str) -> str:
    """The longest fixed stretch of a wording. Any task that matches it has this in it."""
    return max(SLOT.split(normal(wording))[::2], key=len).lower()


def match(wording: str, task: str) -> dict[str, str] | None:
    """The value of each slot, if the task is this wording with a plain name or number in each."""
    task = normal(task)
    slots = set(SLOT.findall(wording))
    if len(task) > len(wording) + MAX_SLOT_CHARS * len(slots):
        return None
    found = _regex(wording).fullmatch(task)
    if found is None:
        return None
    values = found.groupdict()
    names = [value for slot, value in values.items() if slot.startswith("name")]
    return values if all(map(is_plain_name, names)) else None


def is_plain_name(value: str) -> bool:
    """False for anything that could carry a qualifier or a second question along with the name:
    "Acme in 2024", "Acme's parent", "the former Acme", "Acme and Bolt"."""
    if re.search(r"[{}?;]", value) or _POSSESSIVE.search(value):
        return False
    parts = re.sub(r"\s\([^()]*\)$", "", value).split()
    if not parts:
        return False
    if value.islower():
        return len(parts) == 1 and parts[0] not in STOP_WORDS
    lower = [part for part in parts if part[0].islower() and part.islower()]
    dated = len(parts) > 2 and parts[-2] in lower and parts[-1][0].isdigit()
    return (
        set(lower) <= _PARTICLES and parts[0] not in lower and parts[-1] not in lower and not dated
    )


def may_be_more_than_a_name(value: str) -> bool:
    """Only a source can tell that "Acme (per month)", "Acme, Bolt" or "CEO of Acme" is no name."""
    return bool(re.search(r"[(,]| (?:and|or|of|in|for) ", value, re.IGNORECASE))


@lru_cache(maxsize=1024)
def _regex(wording: str) -> re.Pattern[str]:
    pattern, seen = "", set()
    for index, piece in enumerate(SLOT.split(normal(wording))):
        if index % 2 == 0:
            pattern += re.escape(piece)
        elif piece in seen:
            pattern += f"(?P={piece})"
        else:
            seen.add(piece)
            value = _NUMBER if piece.startswith("number") else f".{{1,{MAX_SLOT_CHARS}}}?"
            pattern += f"(?P<{piece}>{value})"
    return re.compile(pattern, re.IGNORECASE)
