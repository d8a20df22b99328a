"""Reads that every recall makes. On SQLite they go straight to the driver, since SQLAlchemy's own
work on such a query is several times the database's."""

import json
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import sqlalchemy as sa
from sqlalchemy.dialects import sqlite

from planlearn.store.dialect import is_postgresql

_SQLITE = sqlite.dialect(paramstyle="named")


class Direct:
    """`build` is given what stands for the list `ids` after an IN. On SQLite, a time comes back
    as text, and a truth value as a number."""

    def __init__(self, build: Callable[[Any], sa.Select[*tuple[Any, ...]]]) -> None:
        self._portable = build(sa.bindparam("ids", expanding=True))
        self._build = build
        columns = list(self._portable.selected_columns)
        self._names = [column.name for column in columns]
        self._json = [column.name for column in columns if isinstance(column.type, sa.JSON)]

    def rows(self, db: sa.Connection, **values: object) -> Sequence[Any]:
        if is_postgresql(db):
            return db.execute(self._portable, values).all()
        sql, constants, converters = self._compiled
        values |= {name: convert(values[name]) for name, convert in converters.items()}
        (cursor := db.connection.cursor()).execute(sql, constants | values)
        return cursor.fetchall()

    def mappings(self, db: sa.Connection, **values: object) -> list[dict[str, Any]]:
        found = [dict(zip(self._names, row, strict=True)) for row in self.rows(db, **values)]
        for name in () if is_postgresql(db) else self._json:
            for row in found:
                row[name] = row[name] and json.loads(row[name])
        return found

    @cached_property
    def _compiled(self) -> tuple[str, dict[str, Any], dict[str, Any]]:
        """The SQL, the values that it has of its own, and what converts each that it is given."""
        listed = sa.func.json_each(sa.bindparam("ids", type_=sa.JSON)).table_valued("value")
        compiled = self._build(sa.select(listed.c.value)).compile(dialect=_SQLITE)
        types = {name: bind.type for bind, name in compiled.bind_names.items() if bind.required}
        converters = {
            name: convert
            for name, kind in types.items()
            if (convert := kind.dialect_impl(_SQLITE).bind_processor(_SQLITE))
        }
        return str(compiled), dict(compiled.params), converters
