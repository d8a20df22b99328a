"""The ways to pick out a grid's cells. They only read; `grids` makes every change."""

import json
from collections.abc import Collection, Iterable

import sqlalchemy as sa

from planlearn.domain.cell import DUE, StoredCell
from planlearn.store.dialect import contains, is_among, may_contain
from planlearn.store.schema import cells

ON_SHOW = cells.c.row_index.is_not(None)
"""A cell whose row or question is gone is kept without a place, in case they come back."""
FEW_KEYS = 500


def all_cells(db: sa.Connection, grid_id: str) -> list[StoredCell]:
    """Those without a place too."""
    return matching(db, grid_id, sa.true())


def shown_cells(db: sa.Connection, grid_id: str) -> list[StoredCell]:
    return matching(db, grid_id, ON_SHOW)


def row_of(db: sa.Connection, grid_id: str, row: int) -> list[StoredCell]:
    return matching(db, grid_id, cells.c.row_index == row)


def cells_with(db: sa.Connection, grid_id: str, text: str) -> list[StoredCell]:
    return matching(db, grid_id, ON_SHOW & mentions(db, text))


def due_cells(db: sa.Connection, grid_id: str, column: int | None = None) -> list[StoredCell]:
    within = sa.true() if column is None else cells.c.column_index == column
    return matching(db, grid_id, ON_SHOW & cells.c.status.in_(DUE) & within)


def with_a_past(db: sa.Connection, grid_id: str) -> list[StoredCell]:
    """Those that may have a change to tell."""
    has = (contains(db, cells.c.body, f'"{field}":') for field in ("was", "since", "told"))
    return matching(db, grid_id, ON_SHOW & sa.or_(*has))


def with_news(db: sa.Connection, owner: str) -> list[str]:
    """The grids that have something to teach."""
    found = sa.select(cells.c.grid_id).filter_by(owner=owner, to_teach=True).where(ON_SHOW)
    return list(db.scalars(found.distinct()))


def to_teach(db: sa.Connection, grid_id: str) -> list[StoredCell]:
    return matching(db, grid_id, ON_SHOW & cells.c.to_teach)


def column_of(db: sa.Connection, grid_id: str, column: int) -> list[StoredCell]:
    return matching(db, grid_id, ON_SHOW & (cells.c.column_index == column))


def mentions(db: sa.Connection, *texts: str) -> sa.ColumnElement[bool]:
    return may_contain(db, cells.c.body, [json.dumps(one, ensure_ascii=False) for one in texts])


def with_keys(db: sa.Connection, keys: Collection[str]) -> sa.ColumnElement[bool]:
    few = len(keys) < FEW_KEYS  # A short list is found by the index.
    return cells.c.key.in_(keys) if few else is_among(db, cells.c.key, keys)


def bodies_of(db: sa.Connection, grid_id: str, which: sa.ColumnElement[bool]) -> Iterable[str]:
    query = sa.select(cells.c.body).where(cells.c.grid_id == grid_id, which)
    return db.scalars(query.order_by(cells.c.row_index, cells.c.column_index))


def matching(db: sa.Connection, grid_id: str, which: sa.ColumnElement[bool]) -> list[StoredCell]:
    return list(map(StoredCell.model_validate_json, bodies_of(db, grid_id, which)))
