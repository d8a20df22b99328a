"""Makes PostgreSQL's text and integers behave as SQLite's do, so that one schema serves both."""

from typing import Any

import psycopg
import sqlalchemy as sa
from psycopg.abc import Buffer
from psycopg.types.string import StrDumperUnknown
from sqlalchemy.dialects import registry
from sqlalchemy.dialects.postgresql.base import PGDDLCompiler, PGTypeCompiler
from sqlalchemy.dialects.postgresql.psycopg import PGDialect_psycopg

ENGINE_URL = "postgresql+planlearn://"


def connect(conninfo: str) -> psycopg.Connection[Any]:
    # Owners differ in size a millionfold, so a plan prepared for one would not suit the next.
    connection = psycopg.connect(conninfo, autocommit=True, prepare_threshold=None)
    connection.adapters.register_dumper(str, _WithoutNul)
    return connection


class _WithoutNul(StrDumperUnknown):
    """Text cannot hold a NUL. Replacing it, rather than dropping it, keeps offsets true."""

    def dump(self, obj: str) -> Buffer | None:
        return super().dump(obj.replace("\0", "\ufffd"))


class _Types(PGTypeCompiler):
    def visit_integer(self, type_: sa.Integer, **options: Any) -> str:
        return "BIGINT"


class _Columns(PGDDLCompiler):
    def get_column_specification(self, column: sa.Column[Any], **options: Any) -> str:
        """Text sorts by code point, whatever the locale: a search by prefix relies on it."""
        written: str = super().get_column_specification(column, **options)  # type: ignore[no-untyped-call]
        return written.replace(" TEXT", ' TEXT COLLATE "C"', 1).replace(" SERIAL", " BIGSERIAL", 1)


class Dialect(PGDialect_psycopg):
    supports_statement_cache = True
    use_insertmanyvalues_wo_returning = True
    colspecs = {**PGDialect_psycopg.colspecs, sa.Integer: sa.Integer}  # No cast on a parameter.
    type_compiler_cls = _Types
    ddl_compiler = _Columns


registry.register("postgresql.planlearn", __name__, Dialect.__name__)
