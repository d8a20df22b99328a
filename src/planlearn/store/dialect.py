"""What SQLite and PostgreSQL say differently. The rest of the store's SQL suits both."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import sqlalchemy as sa
from sqlalchemy.dialects import sqlite

if TYPE_CHECKING:
    from sqlalchemy.dialects import postgresql

Row = Mapping[str, Any]


def is_postgresql(db: sa.Connection) -> bool:
    return db.dialect.name == "postgresql"


def upsert(db: sa.Connection, table: sa.Table, row: Row, or_set: Row | None = None) -> None:
    """Insert the row. If its primary key is taken, that row gets `or_set`, or else these values."""
    key = [column.name for column in table.primary_key]
    changes = or_set or {name: value for name, value in row.items() if name not in key}
    insert = _insert(db, table).values(row)
    db.execute(insert.on_conflict_do_update(index_elements=key, set_=changes))


def insert_missing(db: sa.Connection, table: sa.Table, rows: Sequence[Row]) -> None:
    """Insert those rows that break no unique key."""
    if rows:
        db.execute(_insert(db, table).on_conflict_do_nothing(), rows)


def _insert(db: sa.Connection, table: sa.Table) -> "sqlite.Insert | postgresql.Insert":
    if not is_postgresql(db):
        return sqlite.insert(table)
    from sqlalchemy.dialects import postgresql  # Slow to import, and a laptop never needs it.

    return postgresql.insert(table)
