"""The typed tables that were read out of sources, each as Parquet."""

from collections.abc import Sequence
from dataclasses import dataclass

import sqlalchemy as sa

from planlearn.core.table import Contents, Sheet
from planlearn.store.schema import sheets, sources


@dataclass(frozen=True)
class StoredSheet:
    id: int
    source_id: str
    source: str
    contents: Contents


def add(db: sa.Connection, owner: str, source_id: str, new: Sequence[Sheet]) -> None:
    for sheet in new:
        row = {"contents": sheet.contents.model_dump(), "parquet": sheet.parquet}
        db.execute(sheets.insert().values(owner=owner, source_id=source_id, **row))


def listing(db: sa.Connection, owner: str) -> list[StoredSheet]:
    rows = db.execute(
        sa.select(sheets.c.id, sheets.c.source_id, sources.c.name, sheets.c.contents)
        .join_from(sheets, sources)
        .where(sheets.c.owner == owner)
        .order_by(sources.c.name, sources.c.path, sheets.c.id)
    )
    return [StoredSheet(*row[:3], Contents.model_validate(row.contents)) for row in rows]


def parquet(db: sa.Connection, owner: str, sheet_id: int) -> bytes | None:
    mine = (sheets.c.owner == owner) & (sheets.c.id == sheet_id)
    content: bytes | None = db.scalar(sa.select(sheets.c.parquet).where(mine))
    return content
