"""Finds the cells that a name stands for, though the file spells it another way."""

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

from planlearn.text.words import STOP_WORDS, stem, without_legal_form, words

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

MAX_CANDIDATES = 2000
SHOWN = 5


Key = tuple[str, ...]


def key(text: str) -> Key:
    """The same for "ACME Ltd." and "Acme Limited", and for "noble gas" and "Noble gases"."""
    return tuple(map(singular, _parts(text)))


def _parts(text: str) -> Key:
    found = without_legal_form(text.replace("&", " and "))[0] or [text]
    marks = re.findall(r"(?<=[^\W\d])[+#]+(?!\w)|(?<=\b[^\W\d])-$", text)  # C++ is not C#.
    return (*found, *marks)


def singular(word: str) -> str:
    """Less than a stem, which would make one name of "Universal" and "University"."""
    return re.sub(r"(?<=\w\w)(?:ies|y|e?s|ses|e)$", "", word) if word.isalpha() else word


def cells_like(db: "DuckDBPyConnection", table: str, column: str, text: str) -> list[str]:
    """The distinct cells that share a word with `text`, those that share the most first."""
    said = list(dict.fromkeys([*words(text), *without_legal_form(text)[0]]))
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


def spellings(name: str, cells: Iterable[str], *, loosely: bool = False) -> list[str]:
    """The cells that are this name; or `loosely` or if there are none, all that have it in them."""
    wanted, keys = key(name), {cell: key(cell) for cell in cells}
    same = [cell for cell in keys if keys[cell] == wanted and not loosely]
    closest = [cell for cell in same if _parts(cell) == _parts(name)]  # Jones is not Jon.
    return _of_its_form(name, closest or same or [c for c in keys if holds(keys[c], wanted)])


def _of_its_form(name: str, cells: list[str]) -> list[str]:
    """Acme GmbH is not Acme Inc. A bare "Acme" is taken for it unless it could be either."""
    if not (asked := without_legal_form(name)[1]):
        return cells
    forms = {cell: without_legal_form(cell)[1] for cell in cells}
    fitting = [cell for cell in cells if forms[cell] <= asked or asked <= forms[cell]]
    return cells if fitting == cells else [cell for cell in fitting if forms[cell]]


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
