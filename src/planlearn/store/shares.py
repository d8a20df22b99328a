"""Whom a grid or a playbook is shared with, and who is to review which of a grid's rows."""

from collections.abc import Collection

import sqlalchemy as sa

from planlearn.domain.sharing import ROLES, Grant, Share, Shareable
from planlearn.store.dialect import is_among, upsert, upsert_all
from planlearn.store.schema import assignments, grids, shares, tokens

TEAM = ""
"""In place of a person. Nobody has this name."""


def reaches(person: str | sa.ColumnElement[str]) -> sa.ColumnElement[bool]:
    return shares.c.person.in_([person, TEAM]) & (shares.c.owner != person)


def granted(db: sa.Connection, person: str) -> dict[str, Shareable]:
    """All that others share with them, by its id, with the most that they may do."""
    rows = sorted(
        db.execute(sa.select(shares).where(reaches(person))), key=lambda one: ROLES.index(one.role)
    )
    return {one.thing_id: Shareable(shared_by=one.owner, role=one.role) for one in rows}


def granted_grids(db: sa.Connection, person: str) -> dict[str, Shareable]:
    every = granted(db, person)
    ids = db.scalars(sa.select(grids.c.id).where(grids.c.id.in_(every)))
    return {grid_id: every[grid_id] for grid_id in ids}


def of(db: sa.Connection, owner: str, thing_id: str) -> list[Share]:
    query = sa.select(shares).filter_by(owner=owner, thing_id=thing_id).order_by(shares.c.person)
    return [Share(person=one.person or None, role=one.role) for one in db.execute(query)]


def put(
    db: sa.Connection, owner: str, thing_id: str, person: str | None, role: Grant | None
) -> None:
    """No `person` is the whole team, and no `role` takes it back."""
    whose = {"owner": owner, "thing_id": thing_id, "person": person or TEAM}
    if role:
        upsert(db, shares, whose | {"role": role})
    else:
        db.execute(shares.delete().filter_by(**whose))


def end(db: sa.Connection, owner: str, thing_id: str) -> None:
    db.execute(shares.delete().filter_by(owner=owner, thing_id=thing_id))


def team(db: sa.Connection) -> set[str]:
    return set(db.scalars(sa.select(tokens.c.owner)))


def reviewers(db: sa.Connection, owner: str, grid_id: str) -> set[str]:
    named = {one.person for one in of(db, owner, grid_id) if one.role == "review"}
    return {owner, *filter(None, named), *(team(db) if None in named else ())}


def assigned(db: sa.Connection, grid_id: str) -> dict[str, str]:
    rows = db.execute(sa.select(assignments).filter_by(grid_id=grid_id))
    return {one.row_id: one.person for one in rows}


def assign(
    db: sa.Connection, owner: str, grid_id: str, row_ids: Collection[str], person: str | None
) -> None:
    if person is None:
        those = is_among(db, assignments.c.row_id, row_ids)
        db.execute(assignments.delete().filter_by(grid_id=grid_id).where(those))
    else:
        whose = {"grid_id": grid_id, "owner": owner, "person": person}
        upsert_all(db, assignments, [whose | {"row_id": one} for one in set(row_ids)])
