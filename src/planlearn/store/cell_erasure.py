"""Takes a source's words, or a person's name, out of the cells that have them."""

from collections.abc import Collection, Iterator

import sqlalchemy as sa

from planlearn.domain.cell import Quote, StoredCell
from planlearn.store import turns
from planlearn.store.cell_queries import mentions
from planlearn.store.grids import change_cell
from planlearn.store.schema import cells


def drop_quotes(db: sa.Connection, owner: str | None, name: str, versions: Collection[str]) -> None:
    """Of a source that has left the library, from one owner's cells or from everyone's."""

    def is_its(quote: Quote) -> bool:
        """Someone's own file may be called what one of the team's is, so there a name counts only
        for a quote that has no version."""
        return quote.version in versions or (
            quote.source == name and bool(owner or not quote.version)
        )

    marks = {name, *versions}
    for whose, grid_id, cell in _mentioning(db, owner, marks):
        if any(map(is_its, cell.all_quotes)):
            change_cell(db, whose, grid_id, cell.key, _unquote)
        elif not marks.isdisjoint(cell.read_from):
            change_cell(db, whose, grid_id, cell.key, StoredCell.drop_past_values)


def hosts_of(db: sa.Connection, person: str) -> set[str]:
    """Those whose cells may name them."""
    return set(db.scalars(sa.select(cells.c.owner).where(mentions(db, person)).distinct()))


def forget(db: sa.Connection, owner: str, person: str) -> None:
    """In all of an owner's cells."""
    for _, grid_id, cell in _mentioning(db, owner, [person]):
        if any(one.is_by(person) for one in cell.history):
            change_cell(db, owner, grid_id, cell.key, lambda cell: cell.forget(person))


def _unquote(cell: StoredCell) -> None:
    if not cell.confirmed:
        cell.make_due()
    cell.drop_quotes()


def _mentioning(
    db: sa.Connection, owner: str | None, texts: Collection[str]
) -> Iterator[tuple[str, str, StoredCell]]:
    which = mentions(db, *texts)
    for whose in [owner] if owner else turns.of_owners(db, cells.c.owner, which):
        for row in db.execute(sa.select(cells).where(which).filter_by(owner=whose)).all():
            yield whose, row.grid_id, StoredCell.model_validate_json(row.body)
