"""Finds the cells that a name stands for, though the file spells it another way."""

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

from planlearn.text.words import LEGAL_FORMS, STOP_WORDS, stem, words

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

MAX_CANDIDATES = 2000
SHOWN = 5


Key = tuple[str, ...]


def key(text: str) -> Key:
    """The same for "ACME Ltd." and "Acme Limited", and for "noble gas" and "Noble gases"."""
    return tuple(map(singular, _parts(text)))


def _parts(text: str) -> Key:
    found = words(text.replace("&", " and ")) or [text]
    while len(found) > 1 and found[-1] in LEGAL_FORMS:
        found.pop()
    marks = re.findall(r"(?<=[^\W\d])[+#]+(?!\w)|(?<=\b[^\W\d])-$", text)  # C++ is not C#.
    return (*found, *marks)


def singular(word: str) -> str:
    """Less than a stem, which would make one name of "Universal" and "University"."""
    return re.sub(r"(?<=\w\w)(?:ies|y|e?s|ses|e)$", "", word) if word.isalpha() else word


def cells_like(db: "DuckDBPyConnection", table: str, column: str, text: str) -> list[str]:
    """The distinct cells that share a word with `text`, those that share the most first."""
    said = words(text)
    telling = [word for word in said if word not in STOP_WORDS] or said
    starts = [min(singular(word), stem(word), key=len) for word in telling]
    shared = " + ".join(["contains(folded, ?)::INT"] * len(starts) + ["(cell = ?)::INT"])
    found = db.execute(
        f"SELECT cell FROM (SELECT cell, lower(strip_accents(cell)) AS folded FROM "
        f'(SELECT DISTINCT "{column}" AS cell FROM "{table}")), '
        f"LATERAL (SELECT {shared} AS shared) "
        f"WHERE shared > 0 ORDER BY shared DESC, length(cell), cell LIMIT {MAX_CANDIDATES}",
        [*starts, text],
    )
    return [cell for (cell,) in found.fetchall()]


def spellings(name: str, cells: Iterable[str]) -> list[str]:
    """The cells that are this name; or if there are none, those that have it in them."""
    wanted, keys = key(name), {cell: key(cell) for cell in cells}
    same = [cell for cell in keys if keys[cell] == wanted]
    closest = [cell for cell in same if _parts(cell) == _parts(name)]  # Jones is not Jon.
    return closest or same or [cell for cell in keys if holds(keys[cell], wanted)]


def holds(whole: Key, part: Key) -> bool:
    return any(whole[start : start + len(part)] == part for start in range(len(whole)))


def nearest(db: "DuckDBPyConnection", table: str, column: str, name: str) -> list[str]:
    """To show, and never to use: one letter can be another company."""
    found = db.execute(
        f'SELECT cell FROM (SELECT DISTINCT "{column}" AS cell FROM "{table}") WHERE cell NOTNULL '
        f"ORDER BY jaro_winkler_similarity(lower(cell), lower(?)) DESC, cell LIMIT {SHOWN}",
        [name],
    )
    return [cell for (cell,) in found.fetchall()]
