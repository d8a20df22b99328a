"""Finding passages: by keyword, by document, and their vectors."""

from collections.abc import Collection, Iterable, Sequence, Set
from itertools import chain
from typing import Any, NamedTuple

import sqlalchemy as sa

from planlearn.domain.source import FEW_DOCUMENTS, LONG_CHARS, PAGE_CHARS, Passage, Scope
from planlearn.store import keywords
from planlearn.store.dialect import is_among, upsert_all
from planlearn.store.schema import documents, passages, sources, vectors
from planlearn.store.statements import kept
from planlearn.text.sentences import Span

_PASSAGES = (
    sa.select(  # In the order of Passage's fields.
        *passages.c["id", "document_id", "source_id"],
        sources.c.name,
        *documents.c["title", "dated", "version"],
        *passages.c["heading", "locator", "line", "start"],
        *passages.c["section_start", "section_end", "text", "header"],
    )
    .join_from(passages, documents)
    .join(sources, sources.c.id == passages.c.source_id)
    .order_by(passages.c.id)
)


def matching(
    db: sa.Connection, scope: Scope, any_of: Sequence[str], all_of: Sequence[str], limit: int
) -> dict[int, float]:
    """BM25 scores of the best passages that have one of `any_of` and each of `all_of`."""
    return keywords.best(db, within(db, scope), any_of, all_of, limit, is_narrow=scope.is_narrow)


def count(db: sa.Connection, scope: Scope, all_of: Sequence[str]) -> int:
    query = sa.select(sa.func.count()).where(within(db, scope))
    return db.scalar(query.where(keywords.having(db, all_of)) if all_of else query) or 0


def sources_of(db: sa.Connection, scope: Scope, all_of: Sequence[str], limit: int) -> list[str]:
    """The source of each passage that has all the words."""
    found = sa.select(passages.c.source_id).where(within(db, scope), keywords.having(db, all_of))
    return list(db.scalars(found.limit(limit)))


def with_ids(db: sa.Connection, scope: Scope, ids: Iterable[int]) -> list[Passage]:
    return list(map(_passage, db.execute(_with_ids(db, scope), {"ids": list(ids)})))


def of_document(
    db: sa.Connection, owner: str, document_id: int, before: int | None = None
) -> list[Passage]:
    readable: sa.ColumnElement[bool] = passages.c.owner.in_(Scope(owner).owners)
    if before is not None:
        readable &= passages.c.start < before
    return _select(db, readable & (passages.c.document_id == document_id))


def in_tables(db: sa.Connection, scope: Scope, source_id: str) -> list[Passage]:
    own = (passages.c.source_id == source_id) & (passages.c.header != "")
    return _select(db, own & within(db, scope))


def sources_with_tables(db: sa.Connection, scope: Scope) -> set[str]:
    having = sa.select(passages.c.source_id).where(within(db, scope), passages.c.header != "")
    return set(db.scalars(having.distinct()))


def ids_within(db: sa.Connection, scope: Scope) -> list[int]:
    return list(db.scalars(sa.select(passages.c.id).where(within(db, scope))))


def ids_cached(db: sa.Connection, scope: Scope) -> list[int]:
    """The owner's passages that even a search of the whole library does not see."""
    return list(db.scalars(_cached(scope)))


def any_within(db: sa.Connection, scope: Scope) -> bool:
    return bool(db.scalar(_any_within(db, scope)))


def any_outside(db: sa.Connection, scope: Scope, source_ids: Set[str]) -> bool:
    other = ~within(db, Scope(scope.owner, frozenset(source_ids)))
    return bool(db.scalar(sa.select(sa.exists().where(within(db, scope), other))))


def openings(
    db: sa.Connection, scope: Scope, all_of: Sequence[str], limit: int
) -> tuple[list[Passage], int]:
    """The first passage of each document whose label has all these words, and how many there
    are."""
    first = sa.select(sa.func.min(passages.c.id)).where(within(db, scope))
    if all_of:
        first = first.where(keywords.having(db, all_of, in_label=True))
    ids = sorted(db.scalars(first.group_by(passages.c.document_id)))
    return with_ids(db, scope, ids[:limit]), len(ids)


def long_documents(db: sa.Connection, scope: Scope) -> frozenset[int]:
    """Of its owners, so some may be out of the scope."""
    own = passages.alias()
    last = sa.select(sa.func.max(own.c.id)).where(own.c.document_id == documents.c.id)
    start = sa.select(passages.c.start).filter_by(id=last.correlate(documents).scalar_subquery())
    large = sa.select(sources.c.id).where(
        sources.c.owner.in_(scope.owners), sources.c.passages > LONG_CHARS // PAGE_CHARS
    )
    is_long = documents.c.source_id.in_(large) & (start.scalar_subquery() > LONG_CHARS)
    return frozenset(db.scalars(sa.select(documents.c.id).where(is_long)))


class Standing(NamedTuple):
    id: int
    is_long: bool
    is_due: bool
    """Some of it has no vector."""


def standing(db: sa.Connection, scope: Scope, embedder: str) -> list[Standing]:
    """Of each of a few documents."""
    rows = db.execute(_standing(db, scope), {"embedder": embedder})
    return [Standing(key, start > LONG_CHARS, bool(due)) for key, start, due in rows]


@kept
def _standing(db: sa.Connection, scope: Scope) -> sa.Select[int, int, int]:
    due = sa.func.count().filter(_unembedded(sa.bindparam("embedder")))
    each = sa.select(passages.c.document_id, sa.func.max(passages.c.start), due)
    return each.where(within(db, scope)).group_by(passages.c.document_id)


def unembedded_among(db: sa.Connection, ids: Collection[int], embedder: str) -> list[Passage]:
    return _select(db, passages.c.id.in_(ids) & _unembedded(embedder))


def count_unembedded(db: sa.Connection, scope: Scope, embedder: str) -> int:
    count = sa.select(sa.func.count()).where(within(db, scope), _unembedded(embedder))
    return db.scalar(count) or 0


def next_unembedded(
    db: sa.Connection, scope: Scope, embedder: str, after: int, limit: int
) -> list[Passage]:
    due = within(db, scope) & (passages.c.id > after) & _unembedded(embedder)
    # One owner's come from the index in order. Those of two together would all have to be sorted.
    each = (_select(db, (passages.c.owner == owner) & due, limit) for owner in scope.owners)
    return sorted(chain(*each), key=lambda passage: passage.id)[:limit]


def put_vectors(db: sa.Connection, embedder: str, by_id: dict[int, bytes]) -> None:
    """A file can change while its passages are being embedded, so those that have gone, or are
    going, are passed over. That needs nobody's turn."""
    alive = sa.select(passages.c.id, passages.c.owner).where(passages.c.id.in_(by_id))
    kept = alive.order_by(passages.c.id).with_for_update(
        read=True, key_share=True, skip_locked=True
    )
    rows = [
        {"passage_id": key, "owner": owner, "embedder": embedder, "vector": by_id[key]}
        for key, owner in db.execute(kept)
    ]
    upsert_all(db, vectors, rows)


@kept
def within(db: sa.Connection, scope: Scope) -> sa.ColumnElement[bool]:
    # The empty string keeps a planner from starting with all of an owner's passages.
    owner = passages.c.owner.concat("") if scope.is_narrow else passages.c.owner
    condition: sa.ColumnElement[bool] = owner.in_(scope.owners)
    if scope.source_ids is None:
        condition &= passages.c.id.not_in(_cached(scope))
    elif len(listed := scope.source_ids | scope.cached) <= FEW_DOCUMENTS:
        condition &= passages.c.source_id.in_(listed)
    else:
        condition &= is_among(db, passages.c.source_id, listed)
    if scope.document_id is not None:
        condition &= passages.c.document_id == scope.document_id
    if scope.among is not None:
        condition &= passages.c.document_id.in_(scope.among)
    if scope.but:
        condition &= passages.c.document_id.not_in(scope.but)
    return condition


@kept
def _with_ids(db: sa.Connection, scope: Scope) -> sa.Select[*tuple[Any, ...]]:
    return _PASSAGES.where(within(db, scope), passages.c.id.in_(sa.bindparam("ids")))


@kept
def _any_within(db: sa.Connection, scope: Scope) -> sa.Select[bool]:
    return sa.select(sa.exists().where(within(db, scope)))


def _cached(scope: Scope) -> sa.Select[Any]:
    """The ids of the owner's cached passages that are out of this scope. Passages are told apart by
    id, since every index holds it, and asking for their source would read each row."""
    source, passage = sources.alias(), passages.alias()
    hidden = sa.select(source.c.id).where(
        source.c.state == "cached", source.c.owner == scope.owner, source.c.id.not_in(scope.cached)
    )
    return sa.select(passage.c.id).where(passage.c.source_id.in_(hidden))


def _unembedded(embedder: str | sa.BindParameter[str]) -> sa.ColumnElement[bool]:
    return ~sa.exists().where(vectors.c.passage_id == passages.c.id, vectors.c.embedder == embedder)


def _select(
    db: sa.Connection, condition: sa.ColumnElement[bool], limit: int | None = None
) -> list[Passage]:
    return [_passage(row) for row in db.execute(_PASSAGES.where(condition).limit(limit))]


def _passage(row: Sequence[Any]) -> Passage:
    fields: list[Any] = [*row[:-4], Span(*row[-4:-2]), *row[-2:]]
    return Passage(*fields)
