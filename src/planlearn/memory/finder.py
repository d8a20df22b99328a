"""Finds memories by meaning. Those that have no vector yet are found by their words."""

import time
from collections.abc import Awaitable, Callable, Collection, Sequence
from dataclasses import dataclass

import numpy as np
import sqlalchemy as sa
from numpy.typing import NDArray

from planlearn.core.memory import Memory
from planlearn.core.progress import Progress, Reporter, silent
from planlearn.core.text import key_words
from planlearn.models.embedder import Vectors
from planlearn.store import cues, memories
from planlearn.store.database import Store

BATCH = 64
MAX_WORDS = 16

Embed = Callable[[Sequence[str]], Awaitable[Vectors | None]]


@dataclass(frozen=True)
class Near:
    memory: Memory
    likeness: float


@dataclass(frozen=True)
class _Matrix:
    mark: tuple[int, int]
    memory_ids: list[str]
    kinds: NDArray[np.str_]
    vectors: Vectors


class Finder:
    def __init__(self, store: Store, embedder: str, embed: Embed) -> None:
        self.embed = embed
        self._store = store
        self._embedder = embedder
        self._matrices: dict[str, _Matrix] = {}

    async def catch_up(self, owner: str, seconds: float, report: Reporter = silent) -> None:
        """Embed what is new, or was embedded by another model, a batch to a commit."""
        deadline = time.monotonic() + seconds
        total, done = await self._store.read(cues.count_pending, owner, self._embedder), 0
        while done < total and time.monotonic() < deadline:
            batch = await self._store.read(cues.next_pending, owner, self._embedder, BATCH)
            vectors = await self.embed(list(batch.values())) if batch else None
            if vectors is None:
                break
            by_id = {cue: vector.tobytes() for cue, vector in zip(batch, vectors, strict=True)}
            await self._store.write(cues.put_vectors, self._embedder, by_id)
            report(Progress("Embedding memories", done := min(done + len(batch), total), total))

    async def near(
        self,
        owner: str,
        text: str,
        kinds: Collection[cues.Shelved],
        floor: float,
        limit: int,
        *,
        by_words_too: bool = False,
    ) -> list[Near]:
        """The nearest first, down to a likeness of `floor`."""
        query = await self.embed([text.casefold()])
        words = key_words(text.casefold())[:MAX_WORDS]
        embedded_by = None if by_words_too or query is None else self._embedder

        def find(db: sa.Connection) -> list[Near]:
            scores = cues.sharing(db, owner, words, kinds, limit, embedded_by)
            for memory_id, cosine in self._cosines(db, owner, query, kinds, floor, limit):
                scores[memory_id] = max(cosine, scores.get(memory_id, 0.0))
            ranked = sorted(scores, key=lambda memory_id: -scores[memory_id])
            best = [memory_id for memory_id in ranked if scores[memory_id] >= floor][:limit]
            return [Near(one, scores[one.id]) for one in memories.with_ids(db, owner, best)]

        return await self._store.read(find)

    def _cosines(
        self,
        db: sa.Connection,
        owner: str,
        query: Vectors | None,
        kinds: Collection[cues.Shelved],
        floor: float,
        limit: int,
    ) -> list[tuple[str, float]]:
        if query is None or not (matrix := self._matrix(db, owner)).memory_ids:
            return []
        cosines = matrix.vectors @ query[0]
        rows = np.flatnonzero(cosines >= floor)
        rows = rows[np.isin(matrix.kinds[rows], list(kinds))]
        # A memory can have several cues.
        best = rows[np.argsort(-cosines[rows])[: 8 * limit]]
        return [(matrix.memory_ids[row], float(cosines[row])) for row in best]

    def _matrix(self, db: sa.Connection, owner: str) -> _Matrix:
        mark = cues.mark(db, owner, self._embedder)
        matrix = self._matrices.get(owner)
        if matrix is None or matrix.mark != mark:
            rows = cues.embedded(db, owner, self._embedder)
            vectors = np.frombuffer(b"".join(row.vector for row in rows), np.float32)
            matrix = self._matrices[owner] = _Matrix(
                mark,
                [row.memory_id for row in rows],
                np.array([row.kind for row in rows]),
                vectors.reshape(len(rows), -1 if rows else 0),
            )
        return matrix
