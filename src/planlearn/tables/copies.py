"""Finds the files of a view that have each other's rows, so that no row is added up twice."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from planlearn.domain.table import SOURCE_FILE
from planlearn.tables.relation import Part, Relation
from planlearn.text.values import MONTH
from planlearn.text.words import counted, shorten

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

TELLING_ROWS = 3
"""Fewer rows with no date may be in a longer file by chance."""

_PERIOD = re.compile(rf"(?<![a-z])(?:{MONTH}|q[1-4])(?![a-z])|\d\d+")


@dataclass
class Copies:
    parts: list[Part] = field(default_factory=list)
    """Those whose every row is in another. They are left out."""
    warnings: list[str] = field(default_factory=list)
    conflict: str = ""
    """Set if two files share most of their rows, and neither has them all."""


def copies_in(db: "DuckDBPyConnection", relation: Relation, folder: Path) -> Copies:
    found, name = Copies(), relation.table.name
    is_dated = any(column.is_date for column in relation.table.columns)
    overlaps, periods = [], []
    for part, other, rows in _overlaps(db, relation, folder):
        if is_dated or not _are_of_two_periods(part, other):
            overlaps.append((part, other, rows))
        else:  # The rent is paid each month, but the stock is there only once.
            periods.append(f"{part.label} and {other.label} have {counted(rows, 'row')} in common")
    if periods:
        found.warnings.append(
            f"In {name}, {shorten('; '.join(periods), 400)}. Each copy counts, as their names give "
            f"different periods. If they are snapshots, choose one by {SOURCE_FILE}."
        )
    said = []
    for part, other, rows in overlaps:
        is_telling = is_dated or rows >= TELLING_ROWS or rows == other.rows
        if rows == part.rows and is_telling and part not in found.parts:
            found.parts.append(part)
            said.append(f"{part.label}, whose rows are all in {other.label}")
    found.warnings += [f"{name} leaves out {shorten('; '.join(said), 400)}."] * bool(said)
    if rest := [one for one in overlaps if one[0] not in found.parts and one[1] not in found.parts]:
        part, other, rows = max(rest, key=lambda one: one[2] / one[0].rows)
        both = f"{part.label} and {other.label} have {counted(rows, 'row')} in common"
        found.warnings.append(f"In {name}, {both}. Each copy counts.")
        if rows >= TELLING_ROWS and rows > other.rows / 2:
            found.conflict = f"{both}, so they may be two versions of one file."
    return found


def _overlaps(
    db: "DuckDBPyConnection", relation: Relation, folder: Path
) -> list[tuple[Part, Part, int]]:
    """Pairs of parts, the one to keep last, and how many rows they have in common. Files of
    a few rows that keep recurring, such as "yes" and "no", have those in common by chance."""
    if len(relation.parts) == 1:
        return []
    parts = sorted(relation.parts, key=lambda part: (-part.rows, len(part.label), part.label))
    row = ", ".join(f'"{column}"' for column in sorted(relation.signature))
    every = " UNION ALL ".join(
        f"SELECT {number} AS _part, * FROM ({relation.select(folder, [part])})"
        for number, part in enumerate(parts)
    )
    counts = (
        f"SELECT _part AS part, hash({row}) AS row, count(*) AS times FROM ({every}) GROUP BY 1, 2"
    )
    found = db.execute(
        f"WITH rows AS ({counts}) SELECT a.part, b.part, sum(least(a.times, b.times)) "
        "FROM rows a JOIN rows b ON a.row = b.row AND a.part > b.part GROUP BY 1, 2 "
        "HAVING count(*) > sum(a.times) / 2 OR bool_and(a.times = b.times) ORDER BY 1, 2"
    )
    return [(parts[one], parts[other], rows) for one, other, rows in found.fetchall()]


def _are_of_two_periods(one: Part, other: Part) -> bool:
    periods = [_PERIOD.findall(part.label.lower().replace(".", " ")) for part in (one, other)]
    return all(periods) and periods[0] != periods[1]
