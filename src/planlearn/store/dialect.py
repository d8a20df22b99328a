"""What SQLite and PostgreSQL say differently. The rest of the store's SQL suits both."""

import json
from array import array
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import sqlalchemy as sa
from sqlalchemy.dialects import sqlite
from sqlalchemy.types import TypeEngine

from planlearn.store.statements import kept

if TYPE_CHECKING:
    from sqlalchemy.dialects import postgresql

MOST_PARTS = 200

Row = Mapping[str, Any]
Text = sa.ColumnElement[str]

VECTOR_SCHEMA = """SELECT nspname FROM pg_extension JOIN pg_namespace n ON n.oid = extnamespace
    WHERE extname = 'vector'"""


class Vector(sa.TypeDecorator[bytes]):
    """32-bit floats, as their bytes. PostgreSQL keeps them as pgvector's type."""

    impl = sa.LargeBinary
    cache_ok = True

    def load_dialect_impl(self, dialect: sa.Dialect) -> TypeEngine[Any]:
        if dialect.name == "sqlite":
            return sa.LargeBinary()
        from pgvector.sqlalchemy import VECTOR

        return VECTOR()

    def process_bind_param(self, value: bytes | None, dialect: sa.Dialect) -> Any:
        return value if value is None or dialect.name == "sqlite" else array("f", value).tolist()

    def process_result_value(self, value: Any, dialect: sa.Dialect) -> bytes | None:
        return value if value is None or dialect.name == "sqlite" else array("f", value).tobytes()


def is_postgresql(db: sa.Connection) -> bool:
    return db.dialect.name == "postgresql"


def upsert(db: sa.Connection, table: sa.Table, row: Row, or_set: Row | None = None) -> None:
    """Insert the row. If its primary key is taken, that row gets `or_set`, or else these values."""
    _upsert(db, table, [row], or_set)


def upsert_all(db: sa.Connection, table: sa.Table, rows: Sequence[Row]) -> None:
    if rows:
        _upsert(db, table, rows, None)


def insert_missing(db: sa.Connection, table: sa.Table, rows: Sequence[Row]) -> None:
    """Insert those rows that break no unique key."""
    if rows:
        db.execute(_insert_missing(db, table), rows)


def contains(db: sa.Connection, text: Text | str, part: Text | str) -> sa.ColumnElement[bool]:
    position = sa.func.strpos if is_postgresql(db) else sa.func.instr
    return position(text, part, type_=sa.Integer) > 0


def may_contain(db: sa.Connection, text: Text, parts: Collection[str]) -> sa.ColumnElement[bool]:
    """Any of them. So many that they would not fit a query narrow nothing."""
    if len(parts) > MOST_PARTS:
        return sa.true()
    return sa.or_(sa.false(), *(contains(db, text, one) for one in parts))


def is_among(db: sa.Connection, column: Text, values: Collection[str]) -> sa.ColumnElement[bool]:
    """With one parameter, since a folder can have more files than a query can have parameters."""
    if is_postgresql(db):
        return column == sa.any_(sa.literal(list(values), sa.ARRAY(sa.Text)))
    listed = sa.func.json_each(json.dumps(list(values))).table_valued("value")
    # The empty string keeps SQLite's planner from starting with the list.
    return column.concat("").in_(sa.select(listed.c.value))


def json_text(db: sa.Connection, document: Text, path: str) -> Text:
    """The value at a dotted path in a column of JSON text. Null if it is null or missing."""
    if not is_postgresql(db):
        return sa.func.json_extract(document, f"$.{path}", type_=sa.Text)
    # PostgreSQL reads no field of a document that has a NUL in any string.
    readable = sa.cast(sa.func.replace(document, r"\u0000", r"\ufffd"), sa.JSON)
    return sa.func.json_extract_path_text(readable, *path.split("."), type_=sa.Text)


def json_number(db: sa.Connection, document: Text, path: str) -> sa.ColumnElement[float]:
    return sa.cast(json_text(db, document, path), sa.Double)


def json_is_true(db: sa.Connection, document: Text, path: str) -> sa.ColumnElement[bool]:
    return sa.cast(json_text(db, document, path), sa.Text).in_(("true", "1"))


def vector_schema(db: sa.Connection) -> str:
    """Where pgvector is, quoted. Hosts differ in that, and it is not on our search path."""
    if "vector_schema" not in db.info:
        found = db.exec_driver_sql(VECTOR_SCHEMA).scalar_one()
        db.info["vector_schema"] = db.dialect.identifier_preparer.quote(found)
    return str(db.info["vector_schema"])


def inner_product(
    db: sa.Connection, column: sa.Column[bytes], vector: bytes
) -> sa.ColumnElement[float]:
    """PostgreSQL only. It is the cosine, since all our vectors have a length of one."""
    negated = column.op(f"OPERATOR({vector_schema(db)}.<#>)", return_type=sa.Double)
    return -negated(sa.literal(vector, Vector))


def be_patient(db: sa.Connection) -> None:
    """Let this transaction stand idle for as long as it takes."""
    if is_postgresql(db):
        db.exec_driver_sql("SET LOCAL idle_in_transaction_session_timeout = 0")


@contextmanager
def bulk_load(db: sa.Connection, tables: Sequence[sa.Table]) -> Iterator[None]:
    """For filling tables with rows that have their ids already. Nobody else writes meanwhile."""
    if not is_postgresql(db):
        yield
        return
    be_patient(db)
    names = ", ".join(map(db.dialect.identifier_preparer.format_table, tables))
    db.exec_driver_sql(f"LOCK TABLE {names} IN EXCLUSIVE MODE")
    yield
    for table in tables:
        if (ids := table.autoincrement_column) is not None:
            sequence = sa.func.pg_get_serial_sequence(table.name, ids.name)
            db.execute(sa.select(sa.func.setval(sequence, sa.func.max(ids))))
    db.exec_driver_sql(f"ANALYZE {names}, passage_index")


def _upsert(db: sa.Connection, table: sa.Table, rows: Sequence[Row], or_set: Row | None) -> None:
    key, insert = [column.name for column in table.primary_key], _insert(db, table)
    changes = or_set or {name: insert.excluded[name] for name in rows[0] if name not in key}
    db.execute(insert.on_conflict_do_update(index_elements=key, set_=changes), rows)


@kept
def _insert_missing(db: sa.Connection, table: sa.Table) -> sa.Insert:
    return _insert(db, table).on_conflict_do_nothing()


def _insert(db: sa.Connection, table: sa.Table) -> "sqlite.Insert | postgresql.Insert":
    if not is_postgresql(db):
        return sqlite.insert(table)
    from sqlalchemy.dialects import postgresql  # Slow to import, and a laptop never needs it.

    return postgresql.insert(table)
