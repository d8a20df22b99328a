"""Answers one query, and says what should be known about the answer. It runs in a child process."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path
from typing import TYPE_CHECKING

import duckdb

from planlearn.domain.table import SOURCE_FILE, Cell, QueryResult
from planlearn.tables import limits
from planlearn.tables.binding import Binding
from planlearn.tables.copies import Copies
from planlearn.tables.limits import QueryError
from planlearn.tables.reach import Reach, reach_of
from planlearn.tables.relation import Relation
from planlearn.tables.sandbox import holding
from planlearn.tables.statement import Select, columns_in, nodes
from planlearn.tables.units import Units
from planlearn.text.words import shorten

if TYPE_CHECKING:
    from planlearn.tables.grid_cells import CellsBehind

_ADDING = ("sum", "count", "count_star", "avg", "mean", "median")


@dataclass(frozen=True)
class Answered:
    result: QueryResult
    absent: list[str]
    """Why a result of nothing is not to be trusted. The notes have these too."""
    read: dict[str, Reach]
    """Of each grid that it names."""
    behind: list["CellsBehind"] = field(default_factory=list)


def answer(
    relations: Mapping[str, Relation], folder: Path, sql: str, parameters: Sequence[str], limit: int
) -> Answered:
    statement = Select(sql)
    columns = [column for relation in relations.values() for column in relation.columns]
    grids = [one.table for one in relations.values() if one.table.grid_id]
    try:
        with holding(relations, folder, f"{sql} rowid" if grids else sql) as (db, copies):
            _refuse_to_count_twice(statement, copies)
            binding = Binding(db, relations, statement)
            binding.bind(parameters)
            result = _result(db, binding, Units(statement, columns), limit)
            is_nothing = len(result.rows) <= 1 and not any(map(any, result.rows))
            absent = binding.absent() if is_nothing else []
            asked = (table for table in grids if table.name in statement.table_names)
            read = {table.name: reach_of(binding, table, result) for table in asked}
    except duckdb.Error as error:
        raise QueryError(_in_words(error)) from None
    has_star = any(node.get("class") == "STAR" for node in nodes(statement.root))
    named = columns_in(statement.root)
    notes = [*absent, *binding.notes, *(said for one in copies.values() for said in one.warnings)]
    notes += [column.warning or "" for column in columns if has_star or column.name in named]
    notes += [warning for relation in relations.values() for warning in relation.table.warnings]
    said = tuple(dict.fromkeys(filter(None, notes)))
    return Answered(result.model_copy(update={"notes": said}), absent, read)


def _result(
    db: duckdb.DuckDBPyConnection, binding: Binding, units: Units, limit: int
) -> QueryResult:
    probing = units.probing(db, binding.sql) if units.unit_column else None
    cursor = db.execute(probing or binding.sql, binding.values)
    names, rows = [column[0] for column in cursor.description], cursor.fetchmany(limit + 1)
    if sum(len(str(cell)) for row in rows for cell in row) > limits.MAX_RESULT_CHARS:
        raise QueryError(f"The result is over the limit of {limits.MAX_RESULT_CHARS:,} characters.")
    found = sorted({unit for row in rows for unit in row[-1] or []}) if probing else []
    if probing and any(len(row[-1] or []) > 1 for row in rows):
        raise units.mixed(found)
    names = names[: -1 if probing else None]
    only = found[0] if len(found) == 1 else ""
    stated = [only if unit.startswith("@") else unit for unit in units.of_result(names)]
    if len(found) > 1 and units.unit_column not in names:  # Each row has to say its own.
        names, stated = [*names, units.unit_column], [*stated, ""]
        rows = [(*row[:-1], "".join(row[-1] or [])) for row in rows]
    return QueryResult(
        columns=tuple(names),
        rows=tuple(tuple(map(_cell, row[: len(names)])) for row in rows[:limit]),
        units=tuple(stated),
        truncated=len(rows) > limit,
        sql=binding.sql,
        parameters=tuple(map(str, binding.values)),
    )


def copies_among(relations: Mapping[str, Relation], folder: Path) -> dict[str, Copies]:
    with holding(relations, folder) as (_, copies):
        return copies


def _refuse_to_count_twice(statement: Select, copies: Mapping[str, Copies]) -> None:
    adds_up = any(node.get("function_name") in _ADDING for node in nodes(statement.root))
    conflict = next((one.conflict for one in copies.values() if one.conflict), "")
    if conflict and adds_up and SOURCE_FILE not in columns_in(statement.root):
        raise QueryError(f"{conflict} Remove one, or choose by {SOURCE_FILE}.")


def _cell(value: object) -> Cell:
    if isinstance(value, Decimal):
        value = int(value) if value == int(value) else float(value)
    if isinstance(value, float):
        return float(f"{value:.15g}") if math.isfinite(value) else str(value)
    return value if value is None or isinstance(value, int | str) else str(value)


def _in_words(error: duckdb.Error) -> str:
    if isinstance(error, duckdb.InterruptException):
        return f"The query took longer than the limit of {limits.MAX_SECONDS} seconds."
    if isinstance(error, duckdb.OutOfMemoryException):
        return f"The query needs more memory than the limit of {limits.MAX_MEMORY}."
    if isinstance(error, duckdb.PermissionException):
        return "A query reads only your tables, and no file or address."
    return shorten(str(error).partition("\n\nLINE ")[0], 400)
