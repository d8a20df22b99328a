"""Converts the columns, checks what came of every cell, and says what each column now is."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from planlearn.domain.table import Column, ColumnType
from planlearn.formats.sheets.names import sql_name
from planlearn.formats.sheets.shapes import MAX_SHAPES, Conversion
from planlearn.text import units
from planlearn.text.figures import is_missing
from planlearn.text.words import shorten

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

EXAMPLES = 3

_MONEY = re.compile(r"amount|price|cost|total|value|fee|paid|net|gross|sum|balance|betrag|preis")
_CURRENCY = re.compile(r"currency(?:_code)?|ccy|wahrung|währung|devise|moneda|valuta")
_NOT_SCALED = re.compile(r"\b(?:year|id|no|rank|per|rate|share|ratio|count)\b|%", re.IGNORECASE)


@dataclass
class Columns:
    """Those of the table `typed`, in which each column cN of text has its value beside it as vN."""

    db: "DuckDBPyConnection"
    title: str
    taken: set[str]
    selected: list[tuple[Column, str]] = field(default_factory=list)
    """Each with the SQL that gives it."""
    notes: list[str] = field(default_factory=list)

    def add(self, raw: str, name: str, heading: str, stated: str, how: Conversion) -> None:
        """`stated` is the column's cell in a row of units."""
        kind, value = self._narrowed(how.type, raw if how.type == "text" else f"v{raw[1:]}")
        column = Column(name=name, type=kind, heading=heading, examples=self._examples(value))
        if not heading and not column.examples:
            return
        self.selected.append((column, value))
        self.notes += [f"{name}: {note}." for note in how.notes]
        if how.keeps_text:
            self._add_beside(column, "as written", raw)
        if how.unit_by_row:
            column.unit_column = self._add_beside(column, "unit", how.unit_by_row)
            self.notes.append(f"{name}: its units differ, and are in {column.unit_column}.")
        elif column.is_number:
            said = self._stated_unit(heading, stated)
            agreed = units.distinct_units((how.unit, said))  # "$5" under "CAD" is in CAD.
            column.unit = agreed.pop() if len(agreed) == 1 else how.unit
            if scale := self._scale(f"{heading} {stated}", column.unit):
                column.unit = f"{scale} {column.unit}".strip()
        doubts = [how.doubt, *(self._unread(column, raw, value) if kind != "text" else [])]
        if any(doubts):
            column.warning = f"{name}: {'; '.join(filter(None, doubts))}."

    def link_currencies(self) -> None:
        """A column of currency codes gives the unit of the amounts beside it."""
        for codes, _ in self.selected:
            are_codes = codes.type == "text" and all(len(code) < 4 for code in codes.examples)
            is_known = are_codes and any(map(units.currency_in, codes.examples))
            is_named = codes.type == "text" and _CURRENCY.fullmatch(codes.name)
            if (is_known or is_named) and not codes.name.endswith("_unit"):
                numbers = (c for c, _ in self.selected if c.is_number and not c.unit_column)
                bare = [c for c in numbers if c.unit in ("", *units.SHARED_SIGNS)]
                money = [c for c in bare if _MONEY.search(c.name)]
                for column in money or [c for c in bare if c.type == "decimal" or len(bare) == 1]:
                    column.unit, column.unit_column = "", codes.name

    def _narrowed(self, kind: ColumnType, value: str) -> tuple[ColumnType, str]:
        """A spreadsheet cannot tell 12 from 12.00, nor a day from its midnight, so nothing does."""
        narrow: dict[ColumnType, tuple[ColumnType, str]] = {
            "decimal": ("integer", f"TRY_CAST({value} AS BIGINT)"),
            "timestamp": ("date", f"CAST({value} AS DATE)"),
        }
        if kind not in narrow:
            return kind, value
        differing = f"FROM typed WHERE {narrow[kind][1]} IS DISTINCT FROM {value} LIMIT 1"
        return (kind, value) if self.db.execute(differing).fetchall() else narrow[kind]

    def _examples(self, value: str) -> list[str]:
        first = f"SELECT ({value})::TEXT AS cell FROM typed WHERE cell IS NOT NULL LIMIT 200"
        cells = dict.fromkeys(cell for (cell,) in self.db.execute(first).fetchall())
        return [shorten(cell, 40) for cell in list(cells)[:EXAMPLES]]

    def _add_beside(self, column: Column, what: str, value: str) -> str:
        name = sql_name(f"{column.name} {what}", what, self.taken)
        self.taken.add(name)
        added = Column(name=name, type="text", heading="", examples=self._examples(value))
        self.selected.append((added, value))
        return name

    def _unread(self, column: Column, raw: str, value: str) -> Iterator[str]:
        """Cells that are not of the column's type are empty in it, and kept beside it."""
        found = self.db.execute(
            f"SELECT {raw}, count(*), min(line) FROM typed WHERE {raw} IS NOT NULL "
            f"AND {value} IS NULL GROUP BY 1 ORDER BY 3 LIMIT {MAX_SHAPES}"
        ).fetchall()
        if odd := [row for row in found if row[0].startswith("#") or not is_missing(row[0])]:
            kept = self._add_beside(column, "text", f"CASE WHEN {value} IS NULL THEN {raw} END")
            count = sum(row[1] for row in odd)
            yield (
                f"“{shorten(odd[0][0], 40)}” in row {odd[0][2]}"
                + f" and {count - 1:,} more" * (count > 1)
                + f" could not be read, and count{'s' * (count == 1)} as empty (see {kept})"
            )

    def _stated_unit(self, heading: str, stated: str) -> str:
        bracketed = re.search(r"[(\[]([^()\[\]]+)[)\]]$|(%)", heading)
        named = units.unit_named(
            stated.strip("()[]") or (bracketed[0].strip("()[]") if bracketed else "")
        )
        of_title = units.scale_in(self.title) and not _NOT_SCALED.search(heading)
        return named or units.currency_in(f"{heading} {stated} {self.title if of_title else ''}")

    def _scale(self, heading: str, unit: str) -> str:
        is_amount = not _NOT_SCALED.search(heading) and (not unit or unit in units.CURRENCIES)
        return units.scale_in(heading) or (units.scale_in(self.title) if is_amount else "")
