"""LangGraph's own savers, made to write inside the store's transactions."""

from contextlib import closing
from typing import Any
from weakref import WeakSet

import sqlalchemy as sa
from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.checkpoint.sqlite import SqliteSaver

from planlearn.store.backends.sqlite import Sqlite
from planlearn.store.database import Store
from planlearn.store.dialect import is_postgresql
from planlearn.store.turns import take_turn

_SET_UP: WeakSet[Store] = WeakSet()


def set_up(store: Store) -> None:
    """Make or update LangGraph's tables. It is slow to import, so no migration does that."""
    if store in _SET_UP:
        return
    if isinstance(store.backend, Sqlite):
        with closing(store.backend.connect()) as connection:
            SqliteSaver(connection).setup()
    else:
        with store.transaction(write=True) as db:
            take_turn(db, "checkpoint tables")
            saver: Any = saver_on(db)
            # An index cannot be built "concurrently" inside a transaction.
            saver.MIGRATIONS = [step.replace("CONCURRENTLY", "") for step in saver.MIGRATIONS]
            saver.setup()
    _SET_UP.add(store)


def copy(source: sa.Connection, target: sa.Connection, run_id: str) -> None:
    """The run's latest checkpoint, which is all that resuming it needs."""
    thread = {"thread_id": run_id, "checkpoint_ns": ""}
    if latest := saver_on(source).get_tuple({"configurable": thread}):
        saver, checkpoint = saver_on(target), latest.checkpoint
        config = saver.put(
            {"configurable": thread}, checkpoint, latest.metadata, checkpoint["channel_versions"]
        )
        pending = latest.pending_writes or []
        for task_id in {task_id for task_id, _, _ in pending}:
            saver.put_writes(config, [one[1:] for one in pending if one[0] == task_id], task_id)


class _Uncommitted:
    """A SQLite connection for a saver, which would otherwise end our transaction."""

    def __init__(self, connection: Any) -> None:
        self._connection = connection

    def __getattr__(self, name: str) -> Any:
        return getattr(self._connection, name)

    def commit(self) -> None:
        """The store does."""


def saver_on(db: sa.Connection) -> BaseCheckpointSaver[Any]:
    connection: Any = db.connection.driver_connection
    if is_postgresql(db):
        from langgraph.checkpoint.postgres import PostgresSaver

        return PostgresSaver(connection)
    connection = _Uncommitted(connection)
    saver = SqliteSaver(connection)
    saver.is_setup = True
    return saver
