"""Writes the steps for a sketch. Names come from the table, and every value is a parameter."""

from dataclasses import dataclass, replace

from planlearn.domain.plan import Plan
from planlearn.domain.table import Column
from planlearn.outlining.steps import ASKED, Steps
from planlearn.outlining.tables.filters import Filter
from planlearn.outlining.tables.operation import Operation, pair_in
from planlearn.outlining.tables.sketch import Sketch
from planlearn.steps.compare import Test

_WORDS = {"=": "is", "<>": "is not", "in": "is in", "<": "is below", ">": "is above"}
_WORDS |= {"not in": "is not in", ">=": "is at least", "<=": "is at most"}
_WORDS |= {"IS TRUE": "is yes", "IS NOT TRUE": "is not yes"}
_WORDS_FOR_DATES = {"<": "is before", ">": "is after", ">=": "is from", "<=": "is up to"}
_WORDS_FOR_DATES |= {"not since": "is blank or before"}
_BOUNDS = {
    "<": "< period_start",
    ">=": ">= period_start",
    ">": ">= period_end",
    "<=": "< period_end",
}
_PERIODS = {"day": "%Y-%m-%d", "month": "%Y-%m", "year": "%Y"}


@dataclass(frozen=True)
class Build:
    sketch: Sketch
    measure: Column | None
    shown: Column | None
    shape: str

    def plan(self) -> Plan:
        steps, operation, filters = Steps(), self.sketch.operation, self.sketch.filters
        pair = pair_in(filters)
        if not pair or operation.kind not in ("difference", "exceeds"):
            return steps.plan(self._add(steps, operation, filters, ASKED))
        each, sides = Operation("sum" if self.measure else "count"), []
        for value in pair.values:
            own = [replace(one, values=[value]) if one is pair else one for one in filters]
            sides.append(self._add(steps, each, own, "One of the two"))
        if operation.kind == "exceeds":
            test: Test = "less" if operation.ascending else "greater"
            return steps.plan(steps.compare(test, sides, pair.values))
        return steps.plan(steps.add("calculate", ASKED, expression=f"abs({sides[0]} - {sides[1]})"))

    @property
    def _table(self) -> str:
        return self.sketch.links.relation.table.name

    def _add(self, steps: Steps, operation: Operation, filters: list[Filter], why: str) -> str:
        parameters: list[str] = []
        tests = [self._test(one, parameters) for one in filters]
        said = list(map(self._in_words, filters))
        parameters += [operation.rows] * bool(operation.rows)
        if operation.rows and operation.kind != "most":
            tests.append(f"rowid < ${len(parameters)}")
            said.append(f"the row is among the first {operation.rows}")
        if self.shown and operation.kind in ("list", "most", "end"):
            tests.append(f"{self.shown.name} IS NOT NULL")
        rows = f"FROM {self._table}" + f" WHERE {' AND '.join(tests)}" * bool(tests)
        finds, sql = self._total(operation, rows) or self._choice(operation, rows, len(parameters))
        return steps.add(
            "sql",
            why,
            finds=finds + f" where {' and '.join(said)}" * bool(said),
            sql=sql,
            parameters=[*parameters],
            shapes={self._table: self.shape},
            ignored=[*self.sketch.ignored],
        )

    def _test(self, one: Filter, parameters: list[str]) -> str:
        marks = [f"${len(parameters) + number}" for number in range(1, len(one.values) + 1)]
        parameters += one.values
        column = one.column or self.measure
        assert column
        if column.type == "boolean":
            return f"{column.name} {one.test}"
        if one.test in ("in", "not in"):
            periods = " OR ".join(f"in_period({column.name}, {mark})" for mark in marks)
            return "NOT " * (one.test != "in") + (f"({periods})" if len(marks) > 1 else periods)
        if one.test == "not since":
            return f"({column.name} IS NULL OR {column.name} < period_start({marks[0]}))"
        if column.is_date:
            return f"{column.name} {_BOUNDS[one.test]}({marks[0]})"
        if len(marks) > 1:
            return f"{column.name} {'NOT ' * (one.test == '<>')}IN ({', '.join(marks)})"
        return (
            f"{column.name if one.test in ('=', '<>') else _figure(column)} {one.test} {marks[0]}"
        )

    def _in_words(self, one: Filter) -> str:
        column = one.column or self.measure
        words = _WORDS | (_WORDS_FOR_DATES if column and column.is_date else {})
        return f"{_name(column)} {words[one.test]} {' or '.join(one.values)}".strip()

    def _total(self, operation: Operation, rows: str) -> tuple[str, str] | None:
        """What it finds in words and the SQL, for the operations that give a figure."""
        figure, measure = _figure(self.measure), _name(self.measure)
        end, function = ("lowest", "min") if operation.ascending else ("highest", "max")
        counted = f"DISTINCT {self.shown.name}" if self.shown else "*"
        what = f"different {_name(self.shown)} values" if self.shown else "rows"
        totals = {
            "count": (f"Number of {what}", f"count({counted}) AS count"),
            "sum": (f"Sum of {measure}", f"sum({figure}) AS total"),
            "avg": (f"Average {measure}", f"avg({figure}) AS average"),
            "extreme": (f"The {end} {measure}", f"{function}({figure}) AS {end}"),
        }
        if operation.kind not in totals:
            return None
        (finds, value), by = totals[operation.kind], operation.by
        if by is None:
            return finds, f"SELECT {value} {rows}"
        label, order = by.name, "2 DESC, 1" if by.type == "text" else "1"
        if period := operation.period:
            label = f"strftime({by.name}, '{_PERIODS[period]}') AS {period}"
        grouped = f"SELECT {label}, {value} {rows} GROUP BY 1 ORDER BY {order}"
        return f"{finds} by {period or _name(by)}", grouped

    def _choice(self, operation: Operation, rows: str, last: int) -> tuple[str, str]:
        """The same for those that pick out cells. Rows that are level are all given."""
        assert self.shown
        shown, what, figure = self.shown.name, _name(self.shown), _figure(self.measure)
        order, end = ("", "lowest") if operation.ascending else (" DESC", "highest")
        total = f"sum({figure})" if self.measure else "count(*)"
        totalled = f"total {_name(self.measure)}" if self.measure else "number of rows"
        match operation.kind:
            case "most" if operation.rows:
                ranked = f"GROUP BY 1 ORDER BY {total}{order}, 1 LIMIT ${last}"
                finds = f"The top {operation.rows} of {what} by {totalled}"
                return finds, f"SELECT {shown}, {total} AS total {rows} {ranked}"
            case "most":
                best = f"GROUP BY 1 QUALIFY rank() OVER (ORDER BY {total}{order}) = 1 ORDER BY 1"
                return f"The {what} with the {end} {totalled}", f"SELECT {shown} {rows} {best}"
            case "top":
                best = f"QUALIFY rank() OVER (ORDER BY {figure}{order}) = 1 ORDER BY 1"
                finds = f"The {what} with the {end} {_name(self.measure)}"
                return finds, f"SELECT DISTINCT {shown} {rows} {best}"
            case "beside":
                side, place = (
                    ("before", "min(rowid) - 1")
                    if operation.ascending
                    else ("after", "max(rowid) + 1")
                )
                next_to = f"FROM {self._table} WHERE rowid = (SELECT {place} {rows})"
                return f"The {what} in the row {side} that", f"SELECT {shown} {next_to}"
            case "end":
                dates = [column.name for column in self.sketch.links.columns if column.is_date]
                by = ", ".join(name + order for name in [*dates[:1], "rowid"])
                finds = f"The {'first' if operation.ascending else 'last'} {what}"
                return finds, f"SELECT {shown} {rows} ORDER BY {by} LIMIT 1"
        # Two payments of one amount are both wanted, and a name is wanted once.
        once = "" if self.shown.is_number else " GROUP BY 1 ORDER BY min(rowid)"
        return f"The {what}", f"SELECT {shown} {rows}{once}"


def _name(column: Column | None) -> str:
    return column.name.replace("_", " ").strip() if column else ""


def _figure(column: Column | None) -> str:
    if column is None:
        return ""
    return column.name if column.is_number else f"leading_number({column.name})"
