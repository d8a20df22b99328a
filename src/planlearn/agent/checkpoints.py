"""Where a run's graph stopped. The journal writes it, so the run's epoch fences it, and it is never
ahead of the run's own state."""

import asyncio
from collections.abc import Callable, Sequence
from typing import Any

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

from planlearn.agent.session import Session
from planlearn.domain.run import UNFINISHED
from planlearn.store import runs
from planlearn.store.checkpoints import saver_on, set_up


class Checkpoints(BaseCheckpointSaver[str]):
    get_next_version = SqliteSaver.get_next_version

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._taken: CheckpointTuple | None = None

    async def take(self, config: RunnableConfig) -> CheckpointTuple | None:
        """The one to go on from. It leaves the store, or a crash further on would send the run back
        there, past the review that a later plan still needs."""
        store, run = self._session.store, self._session.run
        await asyncio.to_thread(set_up, store)
        if run.stage:
            self._taken = await store.read(lambda db: saver_on(db).get_tuple(config))
        if self._taken:
            await self._write(lambda db: runs.drop_checkpoints(db, run.id))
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
        await self._write(lambda db: saver_on(db).put(config, checkpoint, metadata, new_versions))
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
            await self._write(
                lambda db: saver_on(db).put_writes(config, writes, task_id, task_path)
            )

    async def _write(self, put: Callable[[sa.Connection], object]) -> None:
        def change(db: sa.Connection, *_: object) -> None:
            put(db)

        if self._session.run.status in UNFINISHED:
            await self._session.journal.commit(change=change)
