"""Takes a source's words, or a person's name, out of the cells that have them."""

from collections.abc import Collection, Iterable, Iterator

import sqlalchemy as sa

from planlearn.domain.cell import StoredCell
from planlearn.store.grids import change_cell, mentions
from planlearn.store.schema import cells


def drop_quotes(db: sa.Connection, owner: str | None, name: str, versions: Collection[str]) -> None:
    """Of a source that has left the library, from one owner's cells or from everyone's."""
    marks = {name, *versions}
    for whose, grid_id, cell in _mentioning(db, owner, marks):
        quotes = cell.all_quotes
        if any((owner and one.source == name) or one.version in versions for one in quotes):
            change_cell(db, whose, grid_id, cell.key, _unquote)
        elif not marks.isdisjoint(cell.read_from):
            change_cell(db, whose, grid_id, cell.key, StoredCell.drop_past_values)


def hosts_of(db: sa.Connection, person: str) -> set[str]:
    """Those whose cells may name them."""
    return set(db.scalars(sa.select(cells.c.owner).where(mentions(db, person)).distinct()))


def forget(db: sa.Connection, owner: str, person: str) -> list[str]:
    """In all of an owner's cells. Gives the keys of those that they had reviewed."""
    return [
        change_cell(db, owner, grid_id, cell.key, lambda cell: cell.forget(person)).key
        for _, grid_id, cell in _mentioning(db, owner, [person])
        if any(one.is_by(person) for one in cell.history)
    ]


def _unquote(cell: StoredCell) -> None:
    if not cell.confirmed:
        cell.make_due()
    cell.drop_quotes()


def _mentioning(
    db: sa.Connection, owner: str | None, texts: Iterable[str]
) -> Iterator[tuple[str, str, StoredCell]]:
    found = sa.select(cells).where(sa.or_(*(mentions(db, one) for one in texts)))
    for row in db.execute(found.filter_by(owner=owner) if owner else found).all():
        yield row.owner, row.grid_id, StoredCell.model_validate_json(row.body)
