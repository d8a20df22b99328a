"""Finding passages by their vectors: in NumPy on SQLite, and by pgvector on PostgreSQL.

Both compare the query with every vector in scope. An approximate index is searched before it is
filtered, so a large owner's passages would crowd out those of a small one.
"""

import threading
from dataclasses import dataclass

import numpy as np
import sqlalchemy as sa
from numpy.typing import NDArray

from planlearn.core.source import Scope
from planlearn.store import passages, schema
from planlearn.store.dialect import inner_product, is_postgresql
from planlearn.store.schema import vectors

Floats = NDArray[np.float32]


@dataclass(frozen=True)
class _Matrix:
    mark: tuple[int, int]
    ids: NDArray[np.int64]
    floats: Floats


class Nearest:
    def __init__(self, embedder: str, floor: float) -> None:
        self._embedded = vectors.c.embedder == embedder
        ids, mine = vectors.c.passage_id, vectors.c.owner == sa.bindparam("owner")
        self._mark = sa.select(sa.func.count(), sa.func.sum(ids)).where(mine, self._embedded)
        self._all = sa.select(ids, vectors.c.vector).where(mine, self._embedded).order_by(ids)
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
        matrices = [self._matrix(db, owner) for owner in scope.owners]
        ids = np.concatenate([one.ids for one in matrices])
        cosines = np.concatenate([one.floats.reshape(-1, len(query)) @ query for one in matrices])
        rows = np.flatnonzero(np.isin(ids, also))
        if limit:
            related = cosines >= self._floor
            if scope != Scope(scope.owner):
                related &= np.isin(ids, passages.ids_within(db, scope))
            elif cached := passages.ids_cached(db, scope):
                related &= ~np.isin(ids, cached)
            near = np.flatnonzero(related)
            rows = np.union1d(rows, near[np.argsort(-cosines[near])[:limit]])
        return dict(zip(ids[rows].tolist(), cosines[rows].tolist(), strict=True))

    def _matrix(self, db: sa.Connection, owner: str) -> _Matrix:
        """Kept until the owner's vectors change. No id is used twice, so their sum shows that."""
        count, total = db.execute(self._mark, {"owner": owner}).one()
        with self._loading:
            if owner not in self._matrices or self._matrices[owner].mark != (count, total):
                rows = db.execute(self._all, {"owner": owner}).all()
                self._matrices[owner] = _Matrix(
                    (count, total),
                    np.array([row.passage_id for row in rows], np.int64),
                    np.frombuffer(b"".join(row.vector for row in rows), np.float32),
                )
            return self._matrices[owner]
