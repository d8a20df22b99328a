"""Typed tables, and the results of queries over them."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

from pydantic import ConfigDict, Field

from planlearn.domain.record import Record
from planlearn.text.units import CURRENCIES, SHARED_SIGNS
from planlearn.text.words import counted, one_line

ColumnType = Literal["text", "integer", "decimal", "date", "timestamp", "boolean"]
Cell = bool | int | float | str | None

SOURCE_FILE = "source_file"
"""The column that says which file a row is from."""


class Column(Record):
    name: str = Field(description="Its name in SQL.")
    type: ColumnType
    heading: str = Field(description="As the file has it.")
    unit: str = Field(default="", description='As in "EUR", "million USD", "%" or "kg".')
    unit_column: str | None = Field(default=None, description="Has the unit, if rows differ in it.")
    examples: list[str] = Field(default=[], description="Empty only if the column is.")
    warning: str | None = Field(default=None, description="Said with each result that uses it.")
    question: str = Field(default="", description="In a grid: what its cells answer.")
    is_worded: bool = Field(default=False, exclude=True)
    """Each cell is in its own source's words, so that one value may be put in many ways."""

    @property
    def is_number(self) -> bool:
        return self.type in ("integer", "decimal")

    @property
    def is_date(self) -> bool:
        return self.type in ("date", "timestamp")


class Contents(Record):
    rows: int
    columns: list[Column]
    sheet: str = Field(default="", description="Empty for a delimited file, and for a view.")
    member: str = Field(default="", description="Its file's path, inside an archive or a message.")
    hidden: bool = Field(default=False, description="Its sheet is, so it joins no visible one.")
    title: str = Field(default="", description="What stood above the header.")
    notes: list[str] = Field(default=[], description="What was guessed or set aside.")
    warnings: list[str] = Field(default=[], description="Said with each result that uses it.")


class Table(Contents):
    name: str
    source: str
    parts: list[str] = Field(default=[], description="For a view: the tables that it joins up.")
    grid_id: str | None = Field(default=None, description="For a grid. Its rows' names come first.")

    @property
    def naming(self) -> list[str]:
        """The columns of a grid that say which row it is."""
        return [self.columns[0].name, "path"]

    def column(self, name: str) -> Column | None:
        return next((column for column in self.columns if column.name == name.lower()), None)


@dataclass(frozen=True)
class Sheet:
    """A table as it comes from a file, before the library has given it a name."""

    contents: Contents
    parquet: bytes


class QueryResult(Record):
    model_config = ConfigDict(frozen=True)

    columns: tuple[str, ...]
    rows: tuple[tuple[Cell, ...], ...]
    units: tuple[str, ...] = Field(description="Of each column; empty where there is none.")
    truncated: bool = Field(description="The query has more rows than these.")
    notes: tuple[str, ...] = ()
    sql: str
    parameters: tuple[str, ...] = Field(default=(), description="What was bound to $1, $2…")

    @property
    def is_one_value(self) -> bool:
        return len(self.columns) == len(self.rows) == 1

    @property
    def headings(self) -> list[str]:
        pairs = zip(self.columns, self.units, strict=True)
        return [f"{name} ({unit})" if unit else name for name, unit in pairs]

    @property
    def query(self) -> str:
        bound = [f"${number} = {value}" for number, value in enumerate(self.parameters, start=1)]
        return f"{self.sql} with {', '.join(bound)}" if bound else self.sql

    @property
    def extent(self) -> str:
        return "the first " * self.truncated + counted(len(self.rows), "row")

    def is_numeric(self, position: int) -> bool:
        return all(type(row[position]) in (int, float, type(None)) for row in self.rows)

    def lines(self) -> list[str]:
        """Each row in words, with its units."""
        return [
            ", ".join(filter(None, map(written, row, self.units))) or "(empty)" for row in self.rows
        ]


def written(cell: Cell, unit: str = "") -> str:
    """A cell for people. A bare number is not grouped, since it may be a year or an id."""
    if isinstance(cell, bool):
        return "yes" if cell else "no"
    if cell is None or isinstance(cell, str):
        return one_line(cell or "")
    amount = Decimal(str(cell)).normalize()
    places = -int(amount.as_tuple().exponent)
    if places > 6:  # What a division leaves.
        amount = Decimal(f"{cell:.2f}" if abs(cell) >= 1 else f"{cell:.3g}").normalize()
        places = -int(amount.as_tuple().exponent)
    if (unit in CURRENCIES or (len(unit) == 3 and unit.isupper())) and places in (1, 3):
        # Money has cents, and with three decimals it would be read back as thousands.
        amount = amount.quantize(Decimal(10) ** -(places + 1))
    if (sign := unit[-1:]) in SHARED_SIGNS:
        return f"{'-' * (amount < 0)}{sign}{abs(amount):,f} {unit[:-1]}".strip()
    return f"{amount:,f}{' ' * (unit != '%')}{unit}" if unit else f"{amount:f}"
