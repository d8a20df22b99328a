"""LangGraph's checkpoints, which live in the same database file."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import aiosqlite
from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver

from planlearn.store.database import BUSY_SECONDS, Store


@asynccontextmanager
async def open_checkpoints(store: Store) -> AsyncIterator[AsyncSqliteSaver]:
    # Autocommit: a write that is cancelled halfway must not keep the whole database locked.
    async with aiosqlite.connect(store.path, timeout=BUSY_SECONDS, isolation_level=None) as db:
        await db.execute("PRAGMA synchronous = NORMAL")
        saver = AsyncSqliteSaver(db)
        await saver.setup()
        yield saver
