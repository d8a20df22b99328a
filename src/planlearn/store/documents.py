"""Documents as wholes: what each is called, and how long it is."""

from collections.abc import Collection, Sequence
from datetime import date
from functools import cache
from typing import NamedTuple

import sqlalchemy as sa

from planlearn.domain.source import Entry, Passage, Scope
from planlearn.store import keywords, passages
from planlearn.store.dialect import is_among
from planlearn.store.schema import documents, sources
from planlearn.store.schema import passages as passage_table
from planlearn.store.statements import kept


class Held(NamedTuple):
    id: int
    version: str
    source: str
    is_whole: bool
    """Its file has no document that was not asked for, as an archive or a mailbox may."""


def held(
    db: sa.Connection, owner: str, source_ids: Collection[str], versions: Collection[str]
) -> list[Held]:
    """The documents of those sources, and those with those texts."""
    is_listed = is_among(db, documents.c.source_id, source_ids)
    query = sa.select(*documents.c["id", "version"], sources.c.name, is_listed | ~_has_siblings())
    wanted = documents.c.owner.in_(Scope(owner).owners) & (
        is_listed | is_among(db, documents.c.version, versions)
    )
    return list(map(Held._make, db.execute(query.join_from(documents, sources).where(wanted))))


def ids_within(db: sa.Connection, scope: Scope, limit: int) -> list[int]:
    within = sa.select(passage_table.c.document_id).where(passages.within(db, scope))
    return sorted(db.scalars(within.distinct().limit(limit)))


def first_mentions(
    db: sa.Connection, scope: Scope, words: Sequence[str], limit: int
) -> list[Passage]:
    """Of each document, the first passage that has all the words."""
    if not words:
        return []
    return passages.with_ids(db, scope, db.scalars(_first_mentions(db, scope, tuple(words), limit)))


def entries(db: sa.Connection, scope: Scope, ids: Collection[int]) -> list[Entry]:
    """In the order of `ids`."""
    rows = db.execute(_ends(), {"ids": list(ids)}).all()
    read = passages.with_ids(db, scope, [end for row in rows for end in row[1:3]])
    by_id = {one.id: one for one in read}
    found = {
        key: Entry(by_id[first], by_id[last], bool(is_named), bool(is_whole))
        for key, first, last, is_named, is_whole in rows
        if first in by_id
    }
    return [found[key] for key in ids if key in found]


def name(db: sa.Connection, document_id: int, title: str, dated: date | None) -> None:
    """For a document that is a whole file. The first name stands."""
    unnamed = documents.update().filter_by(id=document_id, is_named=False)
    named = unnamed.values(title=title, dated=dated, is_named=True)
    if source_id := db.scalar(named.returning(documents.c.source_id)):
        db.execute(sources.update().filter_by(id=source_id).values(title=title))


@kept
def _first_mentions(
    db: sa.Connection, scope: Scope, words: Sequence[str], limit: int
) -> sa.Select[int]:
    first = sa.select(sa.func.min(passage_table.c.id)).where(passages.within(db, scope))
    return (
        first.where(keywords.having(db, words)).group_by(passage_table.c.document_id).limit(limit)
    )


@cache
def _ends() -> sa.Select[int, int, int, bool, bool]:
    passage = passage_table.c
    first_id, last_id = (
        sa.select(end(passage.id)).where(passage.document_id == documents.c.id).scalar_subquery()
        for end in (sa.func.min, sa.func.max)
    )
    is_a_file = (sources.c.state == "read") & ~_has_siblings()
    query = sa.select(documents.c.id, first_id, last_id, documents.c.is_named, is_a_file)
    return query.join_from(documents, sources).where(documents.c.id.in_(sa.bindparam("ids")))


def _has_siblings() -> sa.Exists:
    sibling = documents.alias()
    return sa.exists().where(
        sibling.c.source_id == documents.c.source_id, sibling.c.id != documents.c.id
    )
