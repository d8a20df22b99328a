"""Turns the words of a task into the values of a query's parameters."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from typing import TYPE_CHECKING

from planlearn.domain.table import Column
from planlearn.tables import spelling
from planlearn.tables.limits import QueryError
from planlearn.tables.relation import Relation
from planlearn.tables.statement import Condition, Select, columns_in
from planlearn.text.figures import read_figure
from planlearn.text.units import SCALES, currency_in, distinct_units, scale_in
from planlearn.text.values import find_numbers, read_numbers, readings, whole_date
from planlearn.text.words import shorten

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

MAX_SPELLINGS = 100

Value = str | int | float | Decimal | date


@dataclass
class Binding:
    db: "DuckDBPyConnection"
    relations: Mapping[str, Relation]
    statement: Select
    sql: str = ""
    values: list[Value] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def bind(self, parameters: Sequence[str]) -> None:
        """Raises `QueryError` for a name or a period that the table does not have."""
        self.sql, self.values = self.statement.sql, list(parameters)
        conditions = {one.parameter: one for one in reversed(self.statement.conditions)}
        for position, text in enumerate(parameters):
            condition = conditions.get(str(position + 1))
            self.values[position] = self._value(condition, text) if condition else _as_figure(text)

    def absent(self) -> list[str]:
        """For a result of nothing: what the query names that its tables do not have."""
        problems = []
        for condition in self.statement.conditions:
            text = str(self.values[int(n) - 1]) if (n := condition.parameter) else condition.literal
            for table, column in self._columns(condition):
                if column.type == "text" and condition.test in ("=", "like"):
                    test = "ILIKE" if condition.test == "like" else "="
                    there = f'FROM "{table}" WHERE "{column.name}" {test} ? LIMIT 1'
                    if not self.db.execute(there, [text]).fetchall():
                        problems.append(self._lacks(table, column, text))
        return problems

    def _columns(self, condition: Condition) -> list[tuple[str, Column]]:
        return [
            (name, column)
            for name, relation in self.relations.items()
            for column in relation.columns
            if column.name == condition.column
        ]

    def _value(self, condition: Condition, text: str) -> Value:
        found = self._columns(condition)
        is_a_day = condition.test in ("bound", "period") or any(c.is_date for _, c in found)
        if is_a_day and len(days := readings(text)) > 1:
            raise QueryError(f"“{text}” could be {days[0]} or {days[1]}. Write it as one of those.")
        if condition.test == "bound" and not self._ask("SELECT period_start(?)", text)[0]:
            raise QueryError(f"“{text}” is not a period with a year.")
        if not found or condition.test in ("like", "bound"):
            return text if condition.test in ("like", "bound") else _as_figure(text)
        table, column = found[0]
        if condition.test == "period":
            return self._period(table, column, text)
        if column.is_number:
            self._check_currency(table, column, text)
            return _as_amount(text, column)
        if not condition.is_bare:
            is_tidied = column.type == "text" and condition.test != "<" and not text.isdigit()
            return text if is_tidied else _as_figure(text)
        if column.type == "text" and condition.test != "<":
            return self._spelled(condition, text)
        return (whole_date(text) or text) if column.is_date else text

    def _ask(self, sql: str, *values: str) -> tuple[object, ...]:
        return self.db.execute(sql, values).fetchall()[0]

    def _check_currency(self, table: str, column: Column, text: str) -> None:
        """ "Over €100" cannot be asked of dollars, nor of some rows a month and some a year."""
        unit, asked = column.unit_column, currency_in(text)
        if not unit or unit in columns_in(self.statement.root):
            return
        cells = self.db.execute(f'SELECT DISTINCT "{unit}" FROM "{table}"').fetchall()
        units = sorted(cell for (cell,) in cells if cell)
        found = set(map(currency_in, units))
        if others := {one for one in found if len(distinct_units((one, asked))) > 1}:
            raise QueryError(f"“{text}” is in {asked}, and some rows are in {min(others)}.")
        if column.question and len({one.partition(" ")[2] for one in units} - {""}) > 1:
            raise QueryError(f"“{text}” cannot be held against {_listed(units)} at once.")

    def _period(self, table: str, column: Column, text: str) -> str:
        day = f'"{column.name}"'
        years, first, last = self._ask(
            f"SELECT list_sort(list(DISTINCT year({day})) FILTER (in_period({day}, ?))), "
            f'min({day})::DATE, max({day})::DATE FROM "{table}"',
            text,
        )
        if not isinstance(years, list):
            raise QueryError(f"No row of {table} is in “{text}”: it runs from {first} to {last}.")
        if len(years) > 1:
            self.notes.append(f"“{text}” takes in the years {', '.join(map(str, years))}.")
        return text

    def _spelled(self, condition: Condition, text: str) -> str:
        places = self._columns(condition)
        cells = [
            c for t, column in places for c in spelling.cells_like(self.db, t, column.name, text)
        ]
        found = spelling.spellings(text, cells, loosely=any(one.is_worded for _, one in places))
        if not found and condition.test == "<>":
            self.notes.append(self._lacks(*places[0], text))
            return text
        if not found:
            raise QueryError(self._lacks(*places[0], text))
        if len(found) > MAX_SPELLINGS:
            raise QueryError(f"“{text}” fits over {MAX_SPELLINGS} values of {condition.column}.")
        if [cell.casefold() for cell in found] != [text.casefold()]:
            self.notes.append(f"“{text}” was taken as {_listed(found)} in {condition.column}.")
        if len(found) > 1:
            more = range(len(self.values) + 1, len(self.values) + len(found))
            self.values += found[1:]
            self.sql = _with_each(self.sql, condition, "".join(f", ${number}" for number in more))
        return found[0]

    def _lacks(self, table: str, column: Column, text: str) -> str:
        near = _listed(spelling.nearest(self.db, table, column.name, text))
        return f"No {column.name} in {table} is “{text}”." + f" The nearest: {near}." * bool(near)


def _as_figure(text: str) -> str | int | Decimal:
    """The number, if `text` is one and nothing more."""
    is_one = [span.of(text) for span in find_numbers(text)] == [text]
    return _narrowed(read_numbers(text)[0].amount) if is_one else text


def _as_amount(text: str, column: Column) -> int | float | Decimal:
    """In the column's own unit and scale: "€2 million" is 2000 for a column in thousands."""
    figure, numbers, scale = read_figure(text), read_numbers(text), scale_in(column.unit)
    if not numbers:
        raise QueryError(f"“{text}” is not a number, and {column.name} is.")
    if (length := numbers[0].in_units_of(column.unit)) is not None:
        return int(length) if length.is_integer() else length
    unit = figure.unit if figure else numbers[0].unit * numbers[0].is_duration
    if len(distinct_units((unit, column.unit.removeprefix(scale).strip()))) > 1:
        raise QueryError(f"“{text}” is in {unit}, and {column.name} is in {column.unit}.")
    is_whole_amount = unit or (figure and figure.power)
    return _narrowed(numbers[0].amount / (10 ** SCALES.get(scale, 0) if is_whole_amount else 1))


def _narrowed(amount: Decimal) -> int | Decimal:
    return int(amount) if amount == int(amount) else amount


def _listed(cells: Sequence[str]) -> str:
    named = ", ".join(f"“{shorten(cell, 60)}”" for cell in cells[: spelling.SHOWN])
    return named + f" and {len(cells) - spelling.SHOWN} more" * (len(cells) > spelling.SHOWN)


def _with_each(sql: str, condition: Condition, more: str) -> str:
    """`= $1` becomes `IN ($1, $3)`, and a list that has $1 grows."""
    own = rf"\${condition.parameter}\b"
    listed = re.sub(
        rf"\s*(<>|!=|==?)\s*({own})", lambda m: f"{' NOT' * (m[1][0] != '=')} IN ({m[2]})", sql
    )
    return re.sub(own, lambda found: found[0] + more, listed)
