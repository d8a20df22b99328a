"""Digests of the files that were written for a user, by which they are known again."""

from typing import NamedTuple

import sqlalchemy as sa

from planlearn.domain.source import SHARED
from planlearn.store.schema import exports


class Marks(NamedTuple):
    digest: str | None
    """None for a grid that is older than these records: only its headings are known."""
    headings: str | None
    place: str | None


def add(db: sa.Connection, owner: str, marks: Marks) -> None:
    if marks not in alike(db, owner, marks):
        db.execute(exports.insert().values(owner=owner, **marks._asdict()))


def alike(db: sa.Connection, owner: str, marks: Marks) -> list[Marks]:
    """Those that share a mark. The team's library is filled by the operator, who is `default`."""
    same = (exports.c[name] == mark for name, mark in marks._asdict().items() if mark)
    query = sa.select(*exports.c[Marks._fields]).where(sa.or_(*same))
    rows = db.execute(query.where(exports.c.owner == ("default" if owner == SHARED else owner)))
    return [Marks(*row) for row in rows]
