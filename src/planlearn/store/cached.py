"""Sources that a run brought in: web pages, and what tools gave. They are no part of the library,
and a search sees them only when its scope names them."""

from collections.abc import Sequence
from datetime import datetime

import sqlalchemy as sa

from planlearn.store import sources
from planlearn.store.schema import sources as table
from planlearn.store.sources import NewDocument, SourceFile


def find(db: sa.Connection, owner: str, key: str, since: datetime) -> tuple[str, str] | None:
    """The id and name of the source that was put under `key`, unless that was before `since`."""
    row = db.execute(
        sa.select(table.c.id, table.c.name).where(_keyed(owner, key), table.c.added_at >= since)
    ).first()
    return (row.id, row.name) if row else None


def put(db: sa.Connection, owner: str, key: str, name: str, content: Sequence[NewDocument]) -> str:
    """Gives the source's id."""
    size = sum(len(document.text) for document in content)
    sources.put(db, owner, SourceFile(name, key, size, "", "", "cached"), content)
    return str(db.scalar(sa.select(table.c.id).where(_keyed(owner, key))))


def owners_of_older(db: sa.Connection, before: datetime) -> list[str]:
    return list(db.scalars(sa.select(table.c.owner).where(_older(before)).distinct()))


def expire(db: sa.Connection, owner: str, before: datetime) -> None:
    """A text that a run cites stays."""
    old = sa.select(table.c.id).where(table.c.owner == owner, _older(before))
    for source_id in db.scalars(old).all():
        sources.delete(db, owner, source_id)


def _older(before: datetime) -> sa.ColumnElement[bool]:
    return (table.c.state == "cached") & (table.c.added_at < before)


def _keyed(owner: str, key: str) -> sa.ColumnElement[bool]:
    return (table.c.owner == owner) & (table.c.path == key)
