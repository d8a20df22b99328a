"""What code makes of a cell that a model has chosen, and what it can check of it."""

from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from itertools import accumulate
from statistics import mode
from typing import Literal

from planlearn.domain.document import DocumentTable, TableRow
from planlearn.domain.figure import Line, Stated
from planlearn.formats.captions import SCALE
from planlearn.reading.figures.reports import Report
from planlearn.text.figures import Figure, is_nil, read_figure
from planlearn.text.formula import Amount
from planlearn.text.units import SCALES, currency_in, distinct_units, scale_in
from planlearn.text.values import read_numbers
from planlearn.text.words import one_line, terms, words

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

    @cached_property
    def figure(self) -> Figure | None:
        return _figure(self.row, self.column)

    @property
    def is_a_number(self) -> bool:
        """A dash is nil, and a blank is nothing. Nor is 1.234 euros a number, unless its table
        shows what a point means."""
        if self.figure and _mark(self.table) is None:
            return not read_numbers(f"{self.figure.digits} {self._currency}")[0].is_ambiguous
        printed = self.row.cells[self.column]
        return self.figure is not None or (is_nil(printed) and bool(set(printed) & set("-–—")))

    @property
    def note(self) -> str:
        """What gives its scale: its column's heading, or else its table's note."""
        heading = self.table.columns[self.column]
        return heading if SCALE.search(heading) or scale_in(heading) else self.table.note

    @property
    def is_plain(self) -> bool:
        """It is written as most of its column is, and its note makes no exception of it."""
        usual = mode(_places(row.cells[self.column]) for row in self.table.rows)
        is_odd = _places(self.row.cells[self.column]) > usual or self._may_be_excepted
        return self.figure is not None and not (self.figure.negative or is_odd)

    @property
    def _may_be_excepted(self) -> bool:
        after = self.note[found.end() :] if (found := SCALE.search(self.note)) else ""
        return bool(terms(after) & terms(f"{self.row.section} {self.row.label}"))

    @property
    def _currency(self) -> str:
        return currency_in(self.table.columns[self.column]) or self.table.currency

    def scale(self, nature: Nature) -> str | None:
        """None if code cannot tell: its note has two, or one in other words, or an exception."""
        figure, scales = self.figure, set(map(scale_in, self.note.split())) - {""}
        if nature == "each" or not self.note or (figure and (figure.power or figure.unit == "%")):
            return ""
        is_open = len(scales) > 1 or (nature == "count" and self._may_be_excepted)
        return None if is_open else scale_in(self.note) or None

    def amount(self, nature: Nature = "total", scale: str | None = None) -> Amount:
        value, own = (
            _value(self.row, self.column, self.table),
            self.figure.unit if self.figure else "",
        )
        if own == "%":
            return Amount(value, own)
        scale = (self.scale(nature) or "") if scale is None else scale
        units = distinct_units((own, "" if nature == "count" else self._currency))
        unit = units.pop() if len(units) == 1 else own
        # Costs may be printed below zero. Then it is the odd one out that is a credit.
        years = (n for n, year in enumerate(self.table.periods) if year)
        signs = [_value(self.row, n, self.table).compare(0) for n in {*years, self.column}]
        sign = -1 if nature == "paid" and sum(signs) < 0 else 1
        return Amount(sign * value * 10 ** SCALES.get(scale, 0), unit, scale)

    def stated(self, nature: Nature, scale: str, confidence: float) -> Stated:
        note = ""
        if not self._adds_up():
            confidence *= DOES_NOT_ADD_UP
            note = f"“{self.line.label}” is a total, but not that of the lines above it."
        elif self._is_elsewhere_too():
            confidence = 1 - (1 - confidence) * BORNE_OUT
        period = one_line(self.table.columns[self.column])
        return Stated(self.amount(nature, scale), period, self.row.evidence, confidence, note)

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
    return Line(label=row.label or row.section, table=table.title, section=row.section)


def _figure(row: TableRow, column: int) -> Figure | None:
    return read_figure(one_line(row.cells[column].replace("−", "-")).replace(" )", ")"))


def _value(row: TableRow, column: int, table: DocumentTable) -> Decimal:
    figure = _figure(row, column)
    return figure.amount(_mark(table) or ".") if figure else Decimal(0)


def _places(cell: str) -> int:
    figure = read_figure(cell)
    has_some = figure is not None and len(figure.marks) == 1
    return len(figure.digits.partition(figure.marks)[2]) if figure and has_some else 0


def _mark(table: DocumentTable) -> str | None:
    """Its decimal mark, by its first figure that can have only one."""
    figures = (read_figure(cell) for row in table.rows for cell in row.cells)
    return next((one.marks for one in figures if one and len(one.marks) == 1), None)
