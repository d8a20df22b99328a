"""The typed tables that were read out of sources, each as Parquet."""

from collections.abc import Sequence
from dataclasses import dataclass

import sqlalchemy as sa

from planlearn.domain.source import SHARED, Scope
from planlearn.domain.table import Contents, Sheet
from planlearn.store.schema import sheets, sources


@dataclass(frozen=True)
class StoredSheet:
    id: int
    source_id: str
    source: str
    shared: bool
    contents: Contents


def add(db: sa.Connection, owner: str, source_id: str, new: Sequence[Sheet]) -> None:
    for sheet in new:
        row = {"contents": sheet.contents.model_dump(), "parquet": sheet.parquet}
        db.execute(sheets.insert().values(owner=owner, source_id=source_id, **row))


def listing(db: sa.Connection, owner: str) -> list[StoredSheet]:
    """The owner's come first, so that a new table of the team's renames none of theirs."""
    shared = sheets.c.owner == SHARED
    rows = db.execute(
        sa.select(sheets.c.id, sheets.c.source_id, sources.c.name, shared, sheets.c.contents)
        .join_from(sheets, sources)
        .where(sheets.c.owner.in_(Scope(owner).owners))
        .order_by(shared, sources.c.name, sources.c.path.nulls_first(), sheets.c.id)
    )
    return [StoredSheet(*row[:4], Contents.model_validate(row.contents)) for row in rows]


def parquet(db: sa.Connection, owner: str, sheet_id: int) -> bytes | None:
    readable = sheets.c.owner.in_(Scope(owner).owners) & (sheets.c.id == sheet_id)
    content: bytes | None = db.scalar(sa.select(sheets.c.parquet).where(readable))
    return content
