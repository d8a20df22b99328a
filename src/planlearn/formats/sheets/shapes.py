"""A column as the few shapes that its cells have: "€1,250.00" and "€7,310.45" are one.

DuckDB groups a whole column by shape, and Python reads one cell of each.
"""

import re
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from planlearn.domain.table import ColumnType
from planlearn.text.figures import is_missing

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

MIN_SHARE = 0.8
"""Of a column's cells, this many must be of one type for the column to have it."""
MAX_SHAPES = 2000

_INFINITE = re.compile(r"-?inf(?:inity)?", re.IGNORECASE)


class Shape(NamedTuple):
    example: str
    cells: int

    @property
    def pattern(self) -> str:
        """A regular expression for the cells of this shape."""
        before, first, rest = re.split(r"([0-9])", re.escape(self.example), maxsplit=1)
        return before + ("0" if first == "0" else "[1-9]") + re.sub("[0-9]", "[0-9]", rest)


@dataclass(frozen=True)
class Conversion:
    """How a column of text becomes a typed one. All but the sentences are SQL."""

    type: ColumnType
    value: str
    unit: str = ""
    unit_by_row: str = ""
    """Set when the rows differ in their unit."""
    keeps_text: bool = False
    """The cells as they were written say more than the values."""
    notes: list[str] = field(default_factory=list)
    doubt: str = ""


def _shape_of(column: str) -> str:
    """A leading zero shows, since it tells 0,125 from a thousand and 00123 from a number."""
    return rf"translate(regexp_replace({column}, '^(\D*)0', '\1o'), '012345678', '999999999')"


def shapes(db: "DuckDBPyConnection", column: str, first: int | None = None) -> list[Shape]:
    """The commonest first, without those that stand for no value or for a formula's error."""
    limit = f"LIMIT {first}" if first else ""
    found = db.execute(
        "SELECT min(cell), sum(times) FROM (SELECT cell, count(*) AS times FROM "
        f"(SELECT {column} AS cell FROM cells WHERE cell IS NOT NULL {limit}) GROUP BY 1) "
        f"GROUP BY {_shape_of('cell')} ORDER BY 2 DESC, 1 LIMIT {MAX_SHAPES}"
    )
    return [
        Shape(*row)
        for row in found.fetchall()
        if not is_missing(row[0]) and not _INFINITE.fullmatch(row[0])
    ]


def share(some: list[Shape], every: list[Shape]) -> float:
    return sum(shape.cells for shape in some) / max(sum(shape.cells for shape in every), 1)
