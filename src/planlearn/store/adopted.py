"""What each user has had brought over from another memory layer. A mark says where a fact or a
turn stood there, and nothing of what it said, so it can outlive an erasure."""

from collections.abc import Iterable

import sqlalchemy as sa

from planlearn.store.dialect import insert_missing
from planlearn.store.schema import adopted


def marks(db: sa.Connection, owner: str) -> set[str]:
    return set(db.scalars(sa.select(adopted.c.mark).filter_by(owner=owner)))


def add(db: sa.Connection, owner: str, new: Iterable[str]) -> None:
    insert_missing(db, adopted, [{"owner": owner, "mark": mark} for mark in new])
