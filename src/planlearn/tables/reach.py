"""Which rows and columns of a grid a result rests on. It runs in a child process."""

import json
from dataclasses import dataclass

import duckdb

from planlearn.domain.table import QueryResult, Table
from planlearn.tables.binding import Binding
from planlearn.tables.statement import Select, columns_in, nodes


@dataclass(frozen=True)
class Reach:
    rows: list[int]
    columns: set[str]


def reach_of(binding: Binding, table: Table, result: QueryResult) -> Reach:
    """The rows that pass the query's WHERE; and of those, the ones that it names, if it does."""
    root = binding.statement.root
    has_star = any(node.get("class") == "STAR" for node in nodes(root))
    columns = {column.name for column in table.columns} if has_star else set(columns_in(root))
    passing = _passing(binding, table)
    names = set(passing.values())
    is_naming = table.naming[0] in columns
    listed = (set(cells) for cells in zip(*result.rows, strict=True) if is_naming)
    named = next((cells for cells in listed if cells <= names), names if result.rows else set())
    return Reach([row for row, name in passing.items() if name in named], columns)


def _passing(binding: Binding, table: Table) -> dict[int, object]:
    """With their names. All of them, if the query is more than a choice among its rows."""
    db, own = binding.db, Select(binding.sql).root
    every = Select(f'SELECT rowid, "{table.naming[0]}" FROM "{table.name}" ORDER BY 1')
    if own.get("from_table", {}).get("table_name", "").lower() == table.name:
        every.root.update({part: own[part] for part in ("from_table", "where_clause", "cte_map")})
    values = {number: binding.values[int(number) - 1] for number in every.parameters}
    try:
        ((sql,),) = db.execute(
            "SELECT json_deserialize_sql(?)", [json.dumps(every.tree)]
        ).fetchall()
        return dict(db.execute(sql, values).fetchall())
    except duckdb.BinderException:  # Its WHERE names something that it selects.
        return dict(db.execute(every.sql).fetchall())
