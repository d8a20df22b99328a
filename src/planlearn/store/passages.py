"""Finding passages: by keyword, by document, and their vectors."""

import json
from collections.abc import Iterable, Sequence, Set
from typing import Any

import sqlalchemy as sa

from planlearn.core.sentences import Span
from planlearn.core.source import Passage, Scope
from planlearn.store.dialect import upsert
from planlearn.store.schema import documents, passage_index, passages, sources, vectors

LABEL_WEIGHT = 3.0


def matching(
    db: sa.Connection, scope: Scope, any_of: Sequence[str], all_of: Sequence[str], limit: int
) -> dict[int, float]:
    """BM25 scores of the best passages that have one of `any_of` and each of `all_of`."""
    if not any_of:
        return {}
    query = " AND ".join([f"({' OR '.join(map(_literal, any_of))})", *map(_literal, all_of)])
    index = sa.literal_column("passage_index", sa.Text)
    score = -sa.func.bm25(index, LABEL_WEIGHT, 1.0)
    # Adding zero hides the rowid from the query planner, which would otherwise match once a row.
    rows = db.execute(
        sa.select(passages.c.id, score)
        .join_from(passage_index, passages, passages.c.id == passage_index.c.rowid + 0)
        .where(index.match(query), _within(scope))
        .order_by(score.desc())
        .limit(limit)
    )
    return {passage_id: float(bm25) for passage_id, bm25 in rows}


def count(db: sa.Connection, scope: Scope, all_of: Sequence[str]) -> int:
    query = sa.select(sa.func.count()).where(_within(scope))
    if all_of:
        has_all = sa.literal_column("passage_index", sa.Text).match(
            " AND ".join(map(_literal, all_of))
        )
        query = query.where(passages.c.id.in_(sa.select(passage_index.c.rowid).where(has_all)))
    return db.scalar(query) or 0


def with_ids(db: sa.Connection, scope: Scope, ids: Iterable[int]) -> list[Passage]:
    return _select(db, _within(scope) & passages.c.id.in_(list(ids)))


def of_document(db: sa.Connection, owner: str, document_id: int) -> list[Passage]:
    return _select(db, (passages.c.owner == owner) & (passages.c.document_id == document_id))


def ids_within(db: sa.Connection, scope: Scope) -> list[int]:
    return list(db.scalars(sa.select(passages.c.id).where(_within(scope))))


def ids_cached(db: sa.Connection, scope: Scope) -> list[int]:
    """The owner's passages that even a search of the whole library does not see."""
    return list(db.scalars(_cached(scope)))


def any_within(db: sa.Connection, scope: Scope) -> bool:
    return bool(db.scalar(sa.select(sa.exists().where(_within(scope)))))


def any_outside(db: sa.Connection, scope: Scope, source_ids: Set[str]) -> bool:
    other = ~_within(Scope(scope.owner, frozenset(source_ids)))
    return bool(db.scalar(sa.select(sa.exists().where(_within(scope), other))))


def openings(
    db: sa.Connection, scope: Scope, all_of: Sequence[str], limit: int
) -> tuple[list[Passage], int]:
    """The first passage of each document whose label has all these words, and how many there
    are."""
    first = sa.select(sa.func.min(passages.c.id)).where(_within(scope))
    if all_of:
        query = " AND ".join(f"label: {_literal(word)}" for word in all_of)
        labelled = sa.literal_column("passage_index", sa.Text).match(query)
        first = first.where(passages.c.id.in_(sa.select(passage_index.c.rowid).where(labelled)))
    ids = sorted(db.scalars(first.group_by(passages.c.document_id)))
    return with_ids(db, scope, ids[:limit]), len(ids)


def count_unembedded(db: sa.Connection, scope: Scope, embedder: str) -> int:
    count = sa.select(sa.func.count()).where(_within(scope), _unembedded(embedder))
    return db.scalar(count) or 0


def next_unembedded(
    db: sa.Connection, scope: Scope, embedder: str, after: int, limit: int
) -> list[Passage]:
    return _select(db, _within(scope) & (passages.c.id > after) & _unembedded(embedder), limit)


def put_vectors(db: sa.Connection, owner: str, embedder: str, by_id: dict[int, bytes]) -> None:
    # A file can change while its passages are being embedded.
    alive = db.scalars(sa.select(passages.c.id).where(passages.c.id.in_(by_id))).all()
    for passage_id in alive:
        row = {"passage_id": passage_id, "owner": owner, "embedder": embedder}
        upsert(db, vectors, row | {"vector": by_id[passage_id]})


def vector_mark(db: sa.Connection, owner: str, embedder: str) -> tuple[int, int]:
    """Changes whenever the owner's vectors do, since passage ids are never used twice."""
    mine = (vectors.c.owner == owner) & (vectors.c.embedder == embedder)
    count, total = db.execute(
        sa.select(sa.func.count(), sa.func.sum(vectors.c.passage_id)).where(mine)
    ).one()
    return count, total or 0


def all_vectors(db: sa.Connection, owner: str, embedder: str) -> tuple[list[int], bytes]:
    rows = db.execute(
        sa.select(vectors.c.passage_id, vectors.c.vector)
        .where(vectors.c.owner == owner, vectors.c.embedder == embedder)
        .order_by(vectors.c.passage_id)
    ).all()
    return [row.passage_id for row in rows], b"".join(row.vector for row in rows)


def _literal(word: str) -> str:
    """Quoted, so that FTS5 never reads a user's word as an operator."""
    return '"' + word.replace('"', '""') + '"'


def _within(scope: Scope) -> sa.ColumnElement[bool]:
    condition = passages.c.owner == scope.owner
    if scope.source_ids is None:
        condition &= passages.c.id.not_in(_cached(scope))
    else:
        # One JSON parameter, since a folder can have more files than a query can have parameters.
        ids = json.dumps([*scope.source_ids, *scope.cached])
        chosen = sa.func.json_each(ids).table_valued("value")
        condition &= passages.c.source_id.concat("").in_(sa.select(chosen.c.value))
    if scope.document_id is not None:
        condition &= passages.c.document_id == scope.document_id
    return condition


def _cached(scope: Scope) -> sa.Select[Any]:
    """The ids of the owner's cached passages that are out of this scope. Passages are told apart by
    id, since every index holds it, and asking for their source would read each row."""
    source, passage = sources.alias(), passages.alias()
    hidden = sa.select(source.c.id).where(
        source.c.state == "cached", source.c.owner == scope.owner, source.c.id.not_in(scope.cached)
    )
    return sa.select(passage.c.id).where(passage.c.source_id.in_(hidden))


def _unembedded(embedder: str) -> sa.ColumnElement[bool]:
    return ~sa.exists().where(vectors.c.passage_id == passages.c.id, vectors.c.embedder == embedder)


def _select(
    db: sa.Connection, condition: sa.ColumnElement[bool], limit: int | None = None
) -> list[Passage]:
    rows = db.execute(
        sa.select(
            passages, sources.c.name, documents.c.title, documents.c.dated, documents.c.version
        )
        .join_from(passages, documents)
        .join(sources, sources.c.id == passages.c.source_id)
        .where(condition)
        .order_by(passages.c.id)
        .limit(limit)
    )
    return [_passage(row) for row in rows]


def _passage(row: sa.Row[Any]) -> Passage:
    return Passage(
        id=row.id,
        document_id=row.document_id,
        source_id=row.source_id,
        source=row.name,
        title=row.title,
        dated=row.dated,
        version=row.version,
        heading=row.heading,
        locator=row.locator,
        line=row.line,
        start=row.start,
        section=Span(row.section_start, row.section_end),
        text=row.text,
        header=row.header,
    )
