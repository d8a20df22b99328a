"""The stored embeddings of whole documents."""

from collections.abc import Collection

import sqlalchemy as sa

from planlearn.store.schema import passages, vectors


def of_documents(
    db: sa.Connection, document_ids: Collection[int], embedder: str
) -> dict[int, bytes]:
    """By passage, for those that have one yet."""
    query = sa.select(vectors.c.passage_id, vectors.c.vector).join_from(passages, vectors)
    wanted = passages.c.document_id.in_(document_ids) & (vectors.c.embedder == embedder)
    return dict(db.execute(query.where(wanted)).all())
