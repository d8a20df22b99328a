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
    """Those that share a mark."""
    same = (exports.c[name] == mark for name, mark in marks._asdict().items() if mark)
    query = sa.select(*exports.c[Marks._fields]).where(sa.or_(*same))
    rows = db.execute(query.where(_of(owner)))
    return [Marks(*row) for row in rows]


def known(db: sa.Connection, owner: str) -> frozenset[str]:
    """The digests of all their exports, and of the headings of each."""
    rows = db.execute(sa.select(exports.c.digest, exports.c.headings).where(_of(owner)))
    return frozenset(mark for row in rows for mark in row if mark)


def _of(owner: str) -> sa.ColumnElement[bool]:
    """The team's library is filled by the operator, who is `default`."""
    return exports.c.owner == ("default" if owner == SHARED else owner)
