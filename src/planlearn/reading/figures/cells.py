"""What code makes of a cell that a model has chosen, and what it can check of it."""

from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from itertools import accumulate
from typing import Literal

from planlearn.domain.document import DocumentTable, TableRow
from planlearn.domain.figure import Line, Stated
from planlearn.reading.figures.reports import Report
from planlearn.text.figures import Figure, is_nil, read_figure
from planlearn.text.formula import Amount
from planlearn.text.units import SCALES, distinct_units
from planlearn.text.words import one_line, words

Nature = Literal["total", "paid", "each", "count"]
"""What is `paid` has no sign, however it is printed. An amount for `each` unit has no scale, and a
`count` no currency."""

DOES_NOT_ADD_UP, BORNE_OUT = 0.4, 0.5
"""What is left of a confidence, and of a doubt."""


@dataclass(frozen=True)
class Cell:
    report: Report
    table: DocumentTable
    row: TableRow
    column: int

    @property
    def line(self) -> Line:
        return line_of(self.table, self.row)

    @property
    def weight(self) -> float:
        tables = zip(self.report.tables, self.report.weights, strict=True)
        return next(weight for table, weight in tables if table is self.table)

    @property
    def size(self) -> Decimal:
        """As it is printed, with no sign or scale."""
        return abs(_value(self.row, self.column, self.table))

    @cached_property
    def figure(self) -> Figure | None:
        return _figure(self.row, self.column)

    @property
    def is_a_number(self) -> bool:
        """A dash is nil, and a blank is nothing."""
        printed = self.row.cells[self.column]
        return self.figure is not None or (is_nil(printed) and bool(set(printed) & set("-–—")))

    @property
    def is_plain(self) -> bool:
        """It is written as most of its table is, and so needs no second look."""
        marked = [_has_decimals(row.cells[self.column]) for row in self.table.rows]
        is_odd = _has_decimals(self.row.cells[self.column]) > (2 * sum(marked) > len(marked))
        return self.figure is not None and not (self.figure.negative or is_odd)

    def amount(self, nature: Nature = "total") -> Amount:
        figure, table = self.figure, self.table
        value = figure.amount(_mark(table)) if figure else Decimal(0)
        own = figure.unit if figure else ""
        if own == "%":
            return Amount(value, own)
        scale = "" if nature == "each" or (figure and figure.power) else table.scale
        units = distinct_units((own, "" if nature == "count" else table.currency))
        value *= 10 ** SCALES.get(scale, 0)
        unit = units.pop() if len(units) == 1 else own
        return Amount(abs(value) if nature == "paid" else value, unit, scale)

    def stated(self, nature: Nature, confidence: float) -> Stated:
        note = ""
        if not self._adds_up():
            confidence *= DOES_NOT_ADD_UP
            note = f"“{self.line.label}” is a total, but not that of the lines above it."
        elif self._is_elsewhere_too():
            confidence = 1 - (1 - confidence) * BORNE_OUT
        period = one_line(self.table.columns[self.column])
        return Stated(self.amount(nature), period, self.row.evidence, confidence, note)

    def _adds_up(self) -> bool:
        """If, in the other columns, it is the sum of some lines above it, it must be in its own."""
        above = self.table.rows[: self.table.rows.index(self.row)][::-1]

        def runs(column: int) -> set[int]:
            """How many lines up its sum may begin, give or take their rounding."""
            total, *parts = (_value(row, column, self.table) for row in (self.row, *above))
            last_place = Decimal(10) ** int(total.as_tuple().exponent)
            sums = enumerate(accumulate(parts), start=1)
            return {
                n for n, one in sums if n > 1 and abs(one - total) <= last_place < abs(total) / 50
            }

        others = [n for n, year in enumerate(self.table.periods) if year and n != self.column]
        usual = set.intersection(*map(runs, others)) if others else set()
        return not usual or bool(runs(self.column))

    def _is_elsewhere_too(self) -> bool:
        return any(
            Cell(self.report, table, row, column).amount("paid") == self.amount("paid")
            for table in self.report.tables
            if table is not self.table
            for row in table.rows
            if words(row.label) == words(self.row.label)
            for column, year in enumerate(table.periods)
            if year == self.table.periods[self.column]
        )


def line_of(table: DocumentTable, row: TableRow) -> Line:
    """A sum that has no label is known by the one that it stands under."""
    return Line(label=row.label or row.section, table=table.title)


def _figure(row: TableRow, column: int) -> Figure | None:
    return read_figure(one_line(row.cells[column].replace("−", "-")).replace(" )", ")"))


def _value(row: TableRow, column: int, table: DocumentTable) -> Decimal:
    figure = _figure(row, column)
    return figure.amount(_mark(table)) if figure else Decimal(0)


def _has_decimals(cell: str) -> bool:
    figure = read_figure(cell)
    return figure is not None and len(figure.marks) == 1 and figure.marks in figure.digits


def _mark(table: DocumentTable) -> str:
    """Its decimal mark, by its first figure that can have only one."""
    figures = (read_figure(cell) for row in table.rows for cell in row.cells)
    return next((one.marks for one in figures if one and len(one.marks) == 1), ".")
