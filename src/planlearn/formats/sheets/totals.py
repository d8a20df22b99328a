"""Finds the rows that are totals of others: by their label, or because they add up."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from planlearn.formats.sheets.grid import Row
from planlearn.formats.sheets.header import Header, kind_of

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

WORD = r"(?:grand |sub[- ]?)?total[se]?|totaal|sum(?:me)?|gesamt(?:summe)?|合計|合计|итого"
TELLING_DIGITS = 3
"""A shorter figure equals a sum by chance too often to decide alone."""
MOST_ROUNDING = 0.005

_TOTAL = re.compile(rf"(?:{WORD})\b ?(?:\(.*\))?:?", re.IGNORECASE)
_TOTAL_OF = re.compile(rf"(?:{WORD})\b.*|.* (?:sub)?total:?", re.IGNORECASE)

_Reading = tuple[int, str]
"""A column's position, and a decimal mark to read it with: which is right is not known yet."""
_Sums = dict[_Reading, float]
_ROWS: _Reading = (-1, "")


class Suspect(NamedTuple):
    row: Row
    least: int
    """How many rows it has to be the sum of. None need be added up for one that is sure."""


def suspect(row: Row, header: Header) -> Suspect | None:
    """ "Total" with only numbers is a total. "Total Energies" has to add up as well."""
    label = next(filter(None, row.cells))
    if not (_TOTAL_OF.fullmatch(label) or any(map(_TOTAL.fullmatch, row.cells))):
        return None
    words = words_in(row)
    if len(words) == row.filled:
        return None
    labels = sum(kind in ("text", "date") for kind in header.kinds)
    is_sure = all(map(_TOTAL.fullmatch, words)) or (len(words) == 1 and labels > 2)
    return Suspect(row, 0 if is_sure else 1 if len(words) < labels else 2)


def words_in(row: Row) -> list[str]:
    return [cell for cell in row.cells if kind_of(cell) in ("text", "date")]


def remove_totals(db: "DuckDBPyConnection", suspects: Sequence[Suspect], width: int) -> list[Row]:
    """Delete from the table `cells` those that are sure, and those that are the sum of the rows
    since the last total or of all above."""
    unsure = [one.row.cells[:width] for one in suspects if one.least]
    figures = {at for cells in unsure for at, cell in enumerate(cells) if _is_figure(cell)}
    sums = _running_sums(db, [one.row.number for one in suspects], sorted(figures))
    totals: list[Row] = []
    removed: dict[_Reading, float] = {}
    at_last_total: dict[_Reading, float] = {}
    for row, least in suspects:
        own, through = sums.get(row.number, ({}, {}))
        above = {key: through[key] - own[key] - removed.get(key, 0) for key in own}
        since = {key: above[key] - at_last_total.get(key, 0) for key in own}
        if not least or any(
            part[_ROWS] >= least and _adds_up(row, own, part) for part in (since, above)
        ):
            totals.append(row)
            removed, at_last_total = {key: through[key] - above[key] for key in own}, above
    if totals:
        db.execute(f"DELETE FROM cells WHERE line IN ({_listed([row.number for row in totals])})")
    return totals


def _running_sums(
    db: "DuckDBPyConnection", lines: list[int], positions: list[int]
) -> dict[int, tuple[_Sums, _Sums]]:
    """For each of these lines, its own figures, and the sums of all down to it."""
    if not positions:
        return {}
    amounts = {_ROWS: "1"} | {(at, mark): _amount(at, mark) for at in positions for mark in ".,"}
    names = [f"a{number}" for number in range(len(amounts))]
    found = db.execute(
        f"SELECT line, [{', '.join(names)}], [{', '.join(f'sum({n}) OVER down' for n in names)}] "
        f"FROM (SELECT line, {', '.join(amounts.values())} FROM cells) t(line, {', '.join(names)}) "
        "WINDOW down AS (ORDER BY line ROWS UNBOUNDED PRECEDING) "
        f"QUALIFY line IN ({_listed(lines)})"
    ).fetchall()
    return {
        line: (dict(zip(amounts, own, strict=True)), dict(zip(amounts, through, strict=True)))
        for line, own, through in found
    }


def _amount(position: int, mark: str) -> str:
    digits = rf"regexp_replace(replace(c{position}, '(', '-'), '[^-\d{mark}]', '', 'g')"
    return f"coalesce(TRY_CAST(replace({digits}, ',', '.') AS DOUBLE), 0)"


def _adds_up(row: Row, own: _Sums, parts: _Sums) -> bool:
    """Not every figure need be a sum: a totals row may have an average too."""
    figures = [
        at for at, mark in own if mark == "." and own[at, mark] and _is_figure(row.cells[at])
    ]

    def is_sum(at: int, mark: str) -> bool:
        places = len(re.sub(r"\D", "", row.cells[at].partition(mark)[2]))
        size = abs(own[at, mark])
        rounding = min(parts[_ROWS] / 10**places / 2, MOST_ROUNDING * size) * bool(places)
        return bool(size) and abs(own[at, mark] - parts[at, mark]) <= rounding + size * 1e-9

    sums = [row.cells[at] for at in figures if is_sum(at, ".") or is_sum(at, ",")]
    is_telling = any(len(re.sub(r"\D", "", cell)) >= TELLING_DIGITS for cell in sums)
    return is_telling or len(sums) > len(figures) / 2


def _is_figure(cell: str) -> bool:
    return kind_of(cell) in ("number", "year")


def _listed(numbers: list[int]) -> str:
    return ", ".join(map(str, numbers))
