"""What processes on one PostgreSQL database tell each other, with NOTIFY. Nothing is stored.

A message is a topic, and for a draft its text on the lines below. Triggers on `events` and
`insights` send the bare topics, so no writer can forget to.
"""

from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager

import psycopg
import sqlalchemy as sa
from psycopg import sql

CHANNEL = "(SELECT 'planlearn_' || last_value FROM news_channel)"
"""Any role may listen to a channel that it can name, so the name is a secret of the schema."""
MAX_BYTES = 7999
"""PostgreSQL's limit. A longer draft stops growing there, until the answer replaces it."""


def send_drafts(db: sa.Connection, by_topic: dict[str, str]) -> None:
    for topic, text in by_topic.items():
        message = f"{topic}\n{text}".replace("\0", "").encode(errors="replace")[:MAX_BYTES]
        db.execute(sa.select(sa.func.pg_notify(sa.text(CHANNEL), message.decode(errors="ignore"))))


@asynccontextmanager
async def listening(conninfo: str) -> AsyncIterator[AsyncIterator[tuple[str, str | None]]]:
    """Gives each topic as it is heard, with its draft if it has one."""
    async with await psycopg.AsyncConnection.connect(conninfo, autocommit=True) as connection:
        async for (channel,) in await connection.execute(f"SELECT {CHANNEL}"):
            await connection.execute(sql.SQL("LISTEN {}").format(sql.Identifier(channel)))
        async with aclosing(connection.notifies()) as notices:  # It holds the connection's lock.
            yield (_read(notice.payload) async for notice in notices)


def _read(message: str) -> tuple[str, str | None]:
    topic, has_draft, text = message.partition("\n")
    return topic, text if has_draft else None
