"""Finding passages by their vectors: in NumPy on SQLite, and by pgvector on PostgreSQL.

Both look at every vector in scope. An approximate index is searched before it is filtered, so a
large owner's passages would crowd out those of a small one.
"""

import threading
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import sqlalchemy as sa
from numpy.typing import NDArray

from planlearn.domain.source import Scope
from planlearn.store import passages, schema
from planlearn.store.dialect import inner_product, is_postgresql
from planlearn.store.schema import vectors
from planlearn.store.signs import Signs, shortlist, signs_of

Floats = NDArray[np.float32]
Ids = NDArray[np.int64]
InScope = Callable[[Ids], NDArray[np.bool_]]

LARGE, SHORTLIST = 20_000, 500
"""Of more vectors than the first, their signs choose the second that are compared in full."""


@dataclass(frozen=True)
class _Matrix:
    ids: Ids
    """In order."""
    floats: Floats
    signs: Signs
    changes: int = -1
    """The count of changes to anyone's vectors, when it was last known to be right."""

    def cosines(
        self, query: Floats, in_scope: InScope | None, also: list[int]
    ) -> tuple[Ids, Floats]:
        """Of `also`, and of all in scope that may be near."""
        if len(self.ids) <= LARGE:
            return self.ids, self.floats @ query
        rows = np.searchsorted(self.ids, also).clip(max=len(self.ids) - 1)
        if in_scope:
            near = shortlist(self.signs, query, np.flatnonzero(in_scope(self.ids)), SHORTLIST)
            rows = np.union1d(rows, near)
        return self.ids[rows], np.einsum("ij,j->i", self.floats[rows], query)


class Nearest:
    def __init__(self, embedder: str, floor: float) -> None:
        self._embedded = vectors.c.embedder == embedder
        ids, mine = vectors.c.passage_id, vectors.c.owner == sa.bindparam("owner")
        self._ids = sa.select(ids).where(mine, self._embedded).order_by(ids)
        self._from = self._ids.add_columns(vectors.c.vector).where(ids >= sa.bindparam("first"))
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
        changes = db.exec_driver_sql("SELECT count FROM vector_changes").scalar_one()
        matrices = [self._matrix(db, owner, len(query), changes) for owner in scope.owners]
        in_scope = _in_scope(db, scope) if limit else None
        compared = [matrix.cosines(query, in_scope, also) for matrix in matrices]
        ids, cosines = map(np.concatenate, zip(*compared, strict=True))
        rows = np.flatnonzero(np.isin(ids, also))
        if in_scope:
            near = np.flatnonzero((cosines >= self._floor) & in_scope(ids))
            rows = np.union1d(rows, near[np.argsort(-cosines[near])[:limit]])
        return dict(zip(ids[rows].tolist(), cosines[rows].tolist(), strict=True))

    def _matrix(self, db: sa.Connection, owner: str, dimensions: int, changes: int) -> _Matrix:
        with self._loading:
            if (matrix := self._matrices.get(owner)) is None:
                none = np.empty((0, dimensions), np.float32)
                matrix = _Matrix(np.empty(0, np.int64), none, signs_of(none))
            if matrix.changes != changes:
                matrix = replace(self._caught_up(db, owner, matrix), changes=changes)
                self._matrices[owner] = matrix
            return matrix

    def _caught_up(self, db: sa.Connection, owner: str, old: _Matrix) -> _Matrix:
        """No id is used twice, so the vectors before the first new one need not be read again."""
        ids = np.array(db.scalars(self._ids, {"owner": owner}).all(), np.int64)
        if np.array_equal(ids, old.ids):
            return old
        added = ids[~np.isin(ids, old.ids)]
        rows = (
            db.execute(self._from, {"owner": owner, "first": int(added[0])}).all()
            if len(added)
            else []
        )
        kept = np.searchsorted(old.ids, ids[: len(ids) - len(rows)])
        floats = np.empty((len(ids), old.floats.shape[1]), np.float32)
        np.take(old.floats, kept, axis=0, out=floats[: len(kept)], mode="clip")
        for row, (_, vector) in enumerate(rows, len(kept)):
            floats[row] = np.frombuffer(vector, np.float32)
        signs = np.concatenate([old.signs[kept], signs_of(floats[len(kept) :])])
        return _Matrix(ids, floats, np.asfortranarray(signs))


def _in_scope(db: sa.Connection, scope: Scope) -> InScope:
    if scope == Scope(scope.owner):
        return partial(np.isin, test_elements=passages.ids_cached(db, scope), invert=True)
    return partial(np.isin, test_elements=passages.ids_within(db, scope))
