"""Finding passages by their vectors: in NumPy on SQLite, and by pgvector on PostgreSQL.

Both look at every vector in scope. An approximate index is searched before it is filtered, so a
large owner's passages would crowd out those of a small one.
"""

import threading
from typing import NamedTuple

import numpy as np
import sqlalchemy as sa
from numpy.typing import NDArray

from planlearn.domain.source import Scope
from planlearn.store import passages, schema
from planlearn.store.dialect import inner_product, is_postgresql
from planlearn.store.schema import vectors

Floats = NDArray[np.float32]
Ids = NDArray[np.int64]


class _Matrix(NamedTuple):
    ids: Ids
    floats: Floats
    changes: int = -1
    """The count of changes to anyone's vectors, which triggers keep, when it was last right."""


class Nearest:
    def __init__(self, embedder: str, floor: float) -> None:
        self._embedded = vectors.c.embedder == embedder
        self._floor = floor
        self._matrices: dict[str, _Matrix] = {}
        self._loading = threading.Lock()

    def cosines(
        self, db: sa.Connection, scope: Scope, query: Floats, limit: int, also: list[int]
    ) -> dict[int, float]:
        """Of the nearest in scope, down to the floor, and of those in `also`, however far."""
        find = self._by_pgvector if is_postgresql(db) else self._by_numpy
        return find(db, scope, query, limit, also)

    def _by_pgvector(
        self, db: sa.Connection, scope: Scope, query: Floats, limit: int, also: list[int]
    ) -> dict[int, float]:
        cosine = inner_product(db, vectors.c.vector, query.tobytes()).label("cosine")
        scored = sa.select(vectors.c.passage_id, cosine).where(
            vectors.c.owner.in_(scope.owners), self._embedded
        )
        near = scored.join_from(vectors, schema.passages).where(passages.within(db, scope))
        rows = db.execute(near.order_by(cosine.desc()).limit(limit)).all() if limit else []
        named = db.execute(scored.where(vectors.c.passage_id.in_(also))).all()
        return {key: value for key, value in rows if value >= self._floor} | dict(named)

    def _by_numpy(
        self, db: sa.Connection, scope: Scope, query: Floats, limit: int, also: list[int]
    ) -> dict[int, float]:
        matrices = self._matrices_for(db, scope, len(query))
        ids = np.concatenate([matrix.ids for matrix in matrices])
        cosines = np.concatenate([matrix.floats @ query for matrix in matrices])
        rows = np.flatnonzero(np.isin(ids, also))
        if limit:
            near = np.flatnonzero((cosines >= self._floor) & _in_scope(db, scope, ids))
            rows = np.union1d(rows, near[np.argsort(-cosines[near])[:limit]])
        return dict(zip(ids[rows].tolist(), cosines[rows].tolist(), strict=True))

    def _matrices_for(self, db: sa.Connection, scope: Scope, dimensions: int) -> list[_Matrix]:
        if not scope.is_narrow:
            changes = db.exec_driver_sql("SELECT count FROM vector_changes").scalar_one()
            return [self._matrix(db, owner, dimensions, changes) for owner in scope.owners]
        own = sa.select(*vectors.c["passage_id", "vector"]).join_from(vectors, schema.passages)
        rows = db.execute(own.where(passages.within(db, scope), self._embedded)).all()
        floats = np.frombuffer(b"".join(row.vector for row in rows), np.float32)
        ids = np.array([row.passage_id for row in rows], np.int64)
        return [_Matrix(ids, floats.reshape(-1, dimensions))]

    def _matrix(self, db: sa.Connection, owner: str, dimensions: int, changes: int) -> _Matrix:
        with self._loading:
            none = _Matrix(np.empty(0, np.int64), np.empty((0, dimensions), np.float32))
            if (matrix := self._matrices.get(owner, none)).changes != changes:
                matrix = self._matrices[owner] = _Matrix(*self._read(db, owner, matrix), changes)
            return matrix

    def _read(self, db: sa.Connection, owner: str, old: _Matrix) -> tuple[Ids, Floats]:
        """No id is used twice, so the vectors before the first new one need not be read again."""
        key = vectors.c.passage_id
        mine = sa.select(key).where(vectors.c.owner == owner, self._embedded).order_by(key)
        ids = np.array(db.scalars(mine).all(), np.int64)
        if np.array_equal(ids, old.ids):
            return ids, old.floats
        first = int(min(np.setdiff1d(ids, old.ids), default=np.iinfo(np.int64).max))
        new = b"".join(db.scalars(mine.with_only_columns(vectors.c.vector).where(key >= first)))
        added = np.frombuffer(new, np.float32).reshape(-1, old.floats.shape[1])
        return ids, np.concatenate([old.floats[np.isin(old.ids, ids[ids < first])], added])


def _in_scope(db: sa.Connection, scope: Scope, ids: Ids) -> NDArray[np.bool_]:
    if scope == Scope(scope.owner):
        return ~np.isin(ids, passages.ids_cached(db, scope))
    return np.isin(ids, passages.ids_within(db, scope))
