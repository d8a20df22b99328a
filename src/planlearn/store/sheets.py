"""The typed tables that were read out of sources, each as Parquet; and grids, for a query."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import PurePath

import sqlalchemy as sa

from planlearn.domain.grid import GridContents
from planlearn.domain.source import SHARED, Scope
from planlearn.domain.table import Contents, Sheet
from planlearn.store import grids
from planlearn.store.schema import documents, sheets, sources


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


def sources_without(db: sa.Connection, owner: str) -> list[tuple[str, str]]:
    """The id and name of each source that has no sheet, in the order of `listing`."""
    rows = db.execute(
        sa.select(sources.c.id, sources.c.name)
        .where(sources.c.owner.in_(Scope(owner).owners), sources.c.state == "read")
        .where(~sa.exists().where(sheets.c.source_id == sources.c.id))
        .order_by(sources.c.owner == SHARED, sources.c.name, sources.c.path.nulls_first())
    )
    return [(source_id, name) for source_id, name in rows]


def parquet(db: sa.Connection, owner: str, sheet_id: int | str) -> bytes | None:
    readable = sheets.c.owner.in_(Scope(owner).owners) & (sheets.c.id == sheet_id)
    content: bytes | None = db.scalar(sa.select(sheets.c.parquet).where(readable))
    return content


def grid_as_it_stands(
    db: sa.Connection, owner: str, grid_id: str
) -> tuple[GridContents, list[str]]:
    """With the names of the sources that it may read and that are newer than its last filling.
    A cell whose quote is from a text that has been replaced is outdated, marked so yet or not."""
    grid, asked = grids.contents(db, owner, grid_id, 0), grids.definition_of(db, owner, grid_id)
    owners = Scope(owner).owners
    current = set(db.scalars(sa.select(documents.c.version).where(documents.c.owner.in_(owners))))
    for cell in grid.cells:
        cell.outdated |= any(one.version not in current for one in cell.evidence if one.version)
    newer = db.execute(
        sa.select(sources.c.id, sources.c.name, sources.c.path)
        .where(sources.c.owner.in_(owners), sources.c.state == "read")
        .where(sources.c.added_at > grid.begun_at)
        .order_by(sources.c.name)
    )
    places = [*(asked.reads or []), *([] if asked.folder is None else [asked.folder])]
    return grid, [
        one.name
        for one in newer
        if one.path not in asked.left_out
        if asked.reads is None or any(_is_in(place, one) for place in places)
    ]


def _is_in(place: str, known_as: Iterable[str | None]) -> bool:
    """Of a source's id, name and path."""
    return any(PurePath(one).is_relative_to(place) for one in known_as if one)
