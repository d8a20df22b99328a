"""One schema of a PostgreSQL database, which any number of machines may share."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from functools import partial
from weakref import WeakValueDictionary

import psycopg
import sqlalchemy as sa

from planlearn.errors import DatabaseDownError, PlanlearnError, UsageError
from planlearn.store.backends import driver
from planlearn.store.backends.address import SCHEMA, read_url
from planlearn.store.dialect import VECTOR_SCHEMA, be_patient, vector_schema
from planlearn.store.turns import BUSY_SECONDS, lock_key, take_turn
from planlearn.text.words import one_line

CONNECTIONS = 10

_PASSING = ("08", "57P", "25P03", "40", "53300")
"""The SQLSTATEs of a lost connection, a shutdown, a timeout, a deadlock and a full server."""

_SAMPLED = """SELECT attrelid::regclass::text, quote_ident(attname)
    FROM pg_attribute JOIN pg_class c ON c.oid = attrelid
    WHERE relnamespace = current_schema()::regnamespace AND relkind = 'r'
    AND relname !~ '^procrastinate' AND atttypid::regtype::text IN ('text', 'bytea', 'tsvector')
    AND attname !~ '^(owner|status|state|kind|embedder|(.*_)?id)$'
    AND attstattarget IS DISTINCT FROM 0"""


class Postgresql:
    writers = 32

    def __init__(self, url: str) -> None:
        address = read_url(url)
        self.name, self.conninfo = address.name, address.conninfo
        self._turns: WeakValueDictionary[str, threading.Semaphore] = WeakValueDictionary()
        self._choosing = threading.Lock()
        self._engine = sa.create_engine(
            driver.ENGINE_URL,
            creator=partial(driver.connect, self.conninfo),
            pool_size=CONNECTIONS,
            max_overflow=0,
            pool_timeout=BUSY_SECONDS,
            pool_pre_ping=True,
            pool_use_lifo=True,
            hide_parameters=True,
            use_native_hstore=False,
        )

    @contextmanager
    def transaction(self, write: bool, turn: str | None) -> Iterator[sa.Connection]:
        level = "READ COMMITTED" if write else "REPEATABLE READ READ ONLY"
        # Those who wait for a turn do so here first, where they take up no connection.
        waiting = self._turn(turn) if turn else nullcontext()
        with waiting, self.explaining(), self._engine.begin() as db:
            db.exec_driver_sql(f"BEGIN ISOLATION LEVEL {level}")
            if turn:
                take_turn(db, turn)
            yield db

    @contextmanager
    def explaining(self) -> Iterator[None]:
        """Turn the driver's errors into ours. Those that can only be bugs are left as they are."""
        try:
            yield
        except sa.exc.TimeoutError:
            raise DatabaseDownError(f"The database {self.name} is too busy. Try again.") from None
        except (sa.exc.DBAPIError, psycopg.Error) as error:
            cause = error.orig if isinstance(error, sa.exc.DBAPIError) else error
            if isinstance(cause, psycopg.Error) and (ours := self._explained(cause)):
                raise ours from None
            raise

    def revision(self) -> str | None:
        with self.transaction(False, None) as db:
            if not sa.inspect(db).has_table("alembic_version", SCHEMA):
                return None
            found = db.exec_driver_sql(f"SELECT version_num FROM {SCHEMA}.alembic_version")
            return found.scalar()

    def migrate(self, upgrade: Callable[[sa.Connection], None]) -> None:
        with self.transaction(True, None) as db:
            be_patient(db)
            db.execute(sa.select(sa.func.pg_advisory_xact_lock(lock_key("migrations"))))
            self._prepare(db)
            upgrade(db)
            # The planner's statistics keep sample values, which would outlive an erasure.
            for table, column in db.exec_driver_sql(_SAMPLED).all():
                db.exec_driver_sql(f"ALTER TABLE {table} ALTER {column} SET STATISTICS 0")

    def purge(self) -> None:
        """`VACUUM FULL` would stop every user's work for one user's erasure."""
        with self.explaining(), self._engine.connect() as db:
            names = sa.inspect(db).get_table_names(SCHEMA)
            tables = ", ".join(map(db.dialect.identifier_preparer.quote, names))
            db.exec_driver_sql(f"VACUUM (INDEX_CLEANUP ON, TRUNCATE OFF, SKIP_LOCKED) {tables}")

    def check(self) -> str:
        with self.transaction(True, None) as db:
            db.exec_driver_sql("DELETE FROM quotas WHERE false")  # A standby refuses even this.
            db.exec_driver_sql(f"SELECT '[1]'::{vector_schema(db)}.vector")
            version, pgvector = db.exec_driver_sql(
                "SELECT current_setting('server_version'), extversion "
                "FROM pg_extension WHERE extname = 'vector'"
            ).one()
        return f"PostgreSQL {version.split()[0]}, pgvector {pgvector}, schema {SCHEMA}"

    def close(self) -> None:
        self._engine.dispose()

    def _turn(self, name: str) -> threading.Semaphore:
        with self._choosing:
            return self._turns.setdefault(name, threading.Semaphore())

    def _prepare(self, db: sa.Connection) -> None:
        if (encoding := db.exec_driver_sql("SHOW server_encoding").scalar()) != "UTF8":
            raise UsageError(f"{self.name} is in {encoding}. Use a database that is in UTF8.")
        schemas = sa.inspect(db).get_schema_names()
        if SCHEMA not in schemas:  # "IF NOT EXISTS" needs the right to create one even if it does.
            db.exec_driver_sql(f"CREATE SCHEMA {SCHEMA}")
        if db.exec_driver_sql(VECTOR_SCHEMA).scalar():
            return
        # A database has an extension only once, so it goes where other programs look for it.
        place = "public" if "public" in schemas else SCHEMA
        try:
            db.exec_driver_sql(f"CREATE EXTENSION vector SCHEMA {place}")
        except sa.exc.DBAPIError as error:
            raise UsageError(
                f"{self.name} needs pgvector: {_said(error.orig)}. Install it on the server, and "
                "have an administrator run `CREATE EXTENSION vector` in that database."
            ) from None

    def _explained(self, error: psycopg.Error) -> PlanlearnError | None:
        state, said = error.sqlstate or "", _said(error)
        if state.startswith(_PASSING) or (
            not state and isinstance(error, psycopg.OperationalError)
        ):
            return DatabaseDownError(
                f"Cannot use the database {self.name}: {said}. "
                "Check that it is running and that its URL is right, and try again."
            )
        if state in ("22003", "54000"):
            return UsageError(f"A value is too large for the database: {said}.")
        if isinstance(error, psycopg.OperationalError) or state in ("42501", "25006"):
            return PlanlearnError(f"The database {self.name} failed: {said}.")
        return None


def _said(error: BaseException | None) -> str:
    """The first line: the others quote the statement, or the values in it."""
    return one_line(str(error).partition("\n")[0]).rstrip(".")
