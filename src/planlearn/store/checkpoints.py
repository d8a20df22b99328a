"""LangGraph's checkpoints, written by its own savers inside the store's transactions.

So they need no connection of their own, and a run's epoch fences them like any other write.
"""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import closing
from typing import Any
from weakref import WeakSet

import sqlalchemy as sa
from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import (
    WRITES_IDX_MAP,
    BaseCheckpointSaver,
    ChannelVersions,
    Checkpoint,
    CheckpointMetadata,
    CheckpointTuple,
)
from langgraph.checkpoint.sqlite import SqliteSaver

from planlearn.store import runs
from planlearn.store.backends.sqlite import Sqlite
from planlearn.store.database import Store
from planlearn.store.dialect import is_postgresql, take_turn

Saver = BaseCheckpointSaver[Any]

_SET_UP: WeakSet[Store] = WeakSet()


class Checkpoints(BaseCheckpointSaver[str]):
    """Those of one run. What it is given after the run has ended or changed hands is dropped."""

    get_next_version = SqliteSaver.get_next_version

    def __init__(self, store: Store, owner: str, run_id: str, epoch: int) -> None:
        super().__init__()
        self._store = store
        self._owner = owner
        self._run_id = run_id
        self._epoch = epoch
        self._taken: CheckpointTuple | None = None

    async def take(self, config: RunnableConfig) -> CheckpointTuple | None:
        """Where the run last stopped, for the graph to go on from. It leaves the store, or a crash
        further on would send the run back there, past a review that a later plan still needs."""
        if self._store not in _SET_UP:
            await asyncio.to_thread(set_up, self._store)
        self._taken = await self._store.read(lambda db: _saver(db).get_tuple(config))
        if self._taken:
            await self._write(lambda db: runs.drop_checkpoints(db, self._run_id))
        return self._taken

    async def aget_tuple(self, config: RunnableConfig) -> CheckpointTuple | None:
        return self._taken

    async def aput(
        self,
        config: RunnableConfig,
        checkpoint: Checkpoint,
        metadata: CheckpointMetadata,
        new_versions: ChannelVersions,
    ) -> RunnableConfig:
        await self._write(lambda db: _saver(db).put(config, checkpoint, metadata, new_versions))
        return {"configurable": config["configurable"] | {"checkpoint_id": checkpoint["id"]}}

    async def aput_writes(
        self,
        config: RunnableConfig,
        writes: Sequence[tuple[str, Any]],
        task_id: str,
        task_path: str = "",
    ) -> None:
        # Only that a node failed or was interrupted. One that ended can just be entered again.
        if any(channel in WRITES_IDX_MAP for channel, _ in writes):
            await self._write(lambda db: _saver(db).put_writes(config, writes, task_id, task_path))

    async def _write(self, change: Callable[[sa.Connection], object]) -> None:
        def fenced(db: sa.Connection, owner: str) -> None:
            if runs.is_unfinished_at(db, self._run_id, self._epoch):
                change(db)

        await self._store.write(fenced, self._owner)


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
            saver: Any = _saver(db)
            # An index cannot be built "concurrently" inside a transaction.
            saver.MIGRATIONS = [step.replace("CONCURRENTLY", "") for step in saver.MIGRATIONS]
            saver.setup()
    _SET_UP.add(store)


def copy(source: sa.Connection, target: sa.Connection, run_id: str) -> None:
    """The run's latest checkpoint, which is all that resuming it needs."""
    thread = {"thread_id": run_id, "checkpoint_ns": ""}
    if latest := _saver(source).get_tuple({"configurable": thread}):
        saver, checkpoint = _saver(target), latest.checkpoint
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


def _saver(db: sa.Connection) -> Saver:
    connection: Any = db.connection.driver_connection
    if is_postgresql(db):
        from langgraph.checkpoint.postgres import PostgresSaver

        return PostgresSaver(connection)
    connection = _Uncommitted(connection)
    saver = SqliteSaver(connection)
    saver.is_setup = True
    return saver
