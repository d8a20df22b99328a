"""Writers that take turns by name, under PostgreSQL's advisory locks."""

import hashlib
import time
from collections.abc import Iterator

import sqlalchemy as sa

from planlearn.domain.owners import real_owner
from planlearn.errors import DatabaseDownError
from planlearn.store.dialect import is_postgresql

BUSY_SECONDS = 120
FROZEN_SECONDS = 5.0
"""A process that keeps others waiting, and sends nothing for this long, loses its transaction."""

LOCKS = """pg_locks WHERE locktype = 'advisory' AND granted AND objsubid = 1
    AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
    AND (classid::bigint << 32 | objid::bigint) = %(key)s"""
_END_FROZEN = f"""SELECT pg_terminate_backend(pid) FROM pg_stat_activity
    WHERE pid IN (SELECT pid FROM {LOCKS}) AND wait_event = 'ClientRead'
    AND state_change < clock_timestamp() - make_interval(secs => %(seconds)s)"""


def lock_key(name: str) -> int:
    """The number of the PostgreSQL advisory lock that stands for this name."""
    digest = hashlib.sha256(f"planlearn/{name}".encode()).digest()
    return int.from_bytes(digest[:8]) >> 1


def take_turn(db: sa.Connection, name: str) -> None:
    """Wait until no other writer has this name, and keep it to the end of the transaction. SQLite
    has one writer at a time as it is."""
    if is_postgresql(db):
        _lock(db, lock_key(name))


def turn_of(owner: str) -> str:
    """A sandbox takes its user's turn, since erasing the one reaches into the other."""
    return f"owner/{real_owner(owner)}"


def of_owners(
    db: sa.Connection, owner: sa.ColumnElement[str], which: sa.ColumnElement[bool]
) -> Iterator[str]:
    """Those who have such rows, each once their turn has been taken. It is for a change to the
    team's library, which reaches into everyone's rows."""
    for one in db.scalars(sa.select(owner).where(which).distinct().order_by(owner)).all():
        take_turn(db, turn_of(one))
        yield one


def _lock(db: sa.Connection, key: int) -> None:
    """Hold an advisory lock to the end of the transaction. Its holder may be a paused process,
    which would otherwise stop all work for that owner."""
    from psycopg.errors import LockNotAvailable

    if db.scalar(sa.select(sa.func.pg_try_advisory_xact_lock(key))):
        return
    deadline = time.monotonic() + BUSY_SECONDS
    while time.monotonic() < deadline:
        try:
            with db.begin_nested():
                db.exec_driver_sql(f"SET LOCAL lock_timeout = {FROZEN_SECONDS * 1000 / 4:.0f}")
                db.execute(sa.select(sa.func.pg_advisory_xact_lock(key)))
                db.exec_driver_sql("SET LOCAL lock_timeout TO DEFAULT")
            return
        except sa.exc.OperationalError as error:
            if not isinstance(error.orig, LockNotAvailable):
                raise
        db.exec_driver_sql("SELECT pg_stat_clear_snapshot()")
        db.exec_driver_sql(_END_FROZEN, {"key": key, "seconds": FROZEN_SECONDS})
    raise DatabaseDownError("The database is busy with another change to this data. Try again.")
