"""Finds memories by meaning. Those that have no vector yet are found by their words."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Collection, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial
from itertools import count, islice
from typing import TypeVar

import sqlalchemy as sa

from planlearn.core.memory import Memory
from planlearn.core.progress import Progress, Reporter, silent
from planlearn.core.text import key_words
from planlearn.memory.matrix import Matrix
from planlearn.memory.wording import normal
from planlearn.models.embedder import Vectors
from planlearn.store import cues, memories
from planlearn.store.database import Store

T = TypeVar("T")

BATCH = 64
MAX_WORDS = 16
CUES_A_MEMORY, CUES_A_PATTERN = 2, 8
STANDING_PREFERENCES = 10
TRIES_BEFORE_RELOAD = 4
DEPTHS = (2, 10, 100)
"""How many times its limit a search looks at, for as long as too few of those fit."""
MAX_VECTORS, MAX_USERS = 300_000, 2000
"""What stays in this process between searches."""

Embed = Callable[[Sequence[str]], Awaitable[Vectors | None]]
Rank = Callable[[int], dict[str, float]]
"""The likeness of so many of the nearest memories, by id, the nearest first."""


@dataclass(frozen=True)
class Near:
    memory: Memory
    likeness: float


@dataclass(frozen=True)
class Around:
    standing: list[Memory]
    """The pinned first, and then the newest."""
    alike: list[Near]
    is_behind: bool
    """Some memories have no vector yet."""


class Finder:
    def __init__(self, store: Store, embedder: str, embed: Embed) -> None:
        self.embed = embed
        self._store = store
        self._embedder = embedder
        self._matrices: dict[str, Matrix] = {}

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
            await self._store.write(cues.put_vectors, owner, self._embedder, by_id)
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

        def load(db: sa.Connection, rank: Rank) -> list[Near]:
            scores = rank(limit)
            return [Near(one, scores[one.id]) for one in memories.with_ids(db, owner, list(scores))]

        return await self._search(owner, text, dict.fromkeys(kinds, floor), by_words_too, load)

    async def around(
        self, owner: str, text: str, floors: cues.Floors, fits: Callable[[Memory], bool], limit: int
    ) -> Around:
        """The nearest that fit, and all else that a wrapped call needs, in one visit."""

        def alike(db: sa.Connection, rank: Rank, seen: set[str]) -> Iterator[Near]:
            for depth in DEPTHS:
                scores = rank(depth * limit)
                ids = [one for one in scores if one not in seen]
                seen.update(ids)
                for start in range(0, len(ids), limit):
                    for one in memories.with_ids(db, owner, ids[start : start + limit]):
                        if fits(one) and scores[one.id] >= floors[one.kind]:
                            yield Near(one, scores[one.id])
                if len(scores) < depth * limit:
                    return

        def load(db: sa.Connection, rank: Rank) -> Around:
            standing = cues.standing(db, owner, STANDING_PREFERENCES)
            return Around(
                memories.with_ids(db, owner, standing),
                list(islice(alike(db, rank, set(standing)), limit)),
                bool(cues.next_pending(db, owner, self._embedder, 1)),
            )

        return await self._search(owner, text, floors, False, load)

    async def anchored(self, owner: str, text: str) -> list[Memory]:
        """The live memories whose fixed words are in the text, and the standing preferences."""

        def find(db: sa.Connection) -> list[Memory]:
            ids = cues.anchored_in(db, owner, normal(text).lower())
            ids += cues.standing(db, owner, STANDING_PREFERENCES)
            return [memory for memory in memories.with_ids(db, owner, ids) if memory.is_live]

        return await self._store.read(find)

    async def _search(
        self,
        owner: str,
        text: str,
        floors: cues.Floors,
        by_words_too: bool,
        load: Callable[[sa.Connection, Rank], T],
    ) -> T:
        query = await self.embed([text.casefold()]) if text else None
        words = key_words(text.casefold())[:MAX_WORDS]
        embedded_by = None if by_words_too or query is None else self._embedder
        each = CUES_A_PATTERN if {"pattern", "retired"} & {*floors} else CUES_A_MEMORY
        matrix = None if query is None or self._store.conninfo else self._matrix(owner, query.size)

        def cosines(db: sa.Connection, limit: int) -> list[tuple[str, float]]:
            if query is None:
                return []
            if matrix is None:
                return cues.nearest(db, owner, self._embedder, query[0].tobytes(), floors, limit)
            return self._cosines(db, owner, matrix, query[0], floors, limit)

        def rank(db: sa.Connection, limit: int) -> dict[str, float]:
            scores = cues.sharing(db, owner, words, [*floors], limit, embedded_by) if words else {}
            for memory_id, cosine in cosines(db, each * limit):
                scores[memory_id] = max(cosine, scores.get(memory_id, 0.0))
            ranked = sorted(scores, key=lambda memory_id: -scores[memory_id])[:limit]
            return {one: scores[one] for one in ranked if scores[one] >= min(floors.values())}

        def search() -> T:
            lock = matrix.lock if matrix else nullcontext()
            # The lock comes first. An older view of the store would take a new cue for deleted.
            with lock, self._store.transaction(write=False) as db:
                return load(db, partial(rank, db))

        return await asyncio.to_thread(search)

    def _cosines(
        self,
        db: sa.Connection,
        owner: str,
        matrix: Matrix,
        query: Vectors,
        floors: cues.Floors,
        limit: int,
    ) -> list[tuple[str, float]]:
        """The matrix learns that a cue was deleted only when a search meets it."""
        for tries in count(1):
            for rows in cues.embedded_after(db, owner, self._embedder, matrix.last_id):
                matrix.add(rows)
            cosines = matrix.nearest(query, floors, limit)
            memory_ids = cues.memories_of(db, list(cosines))
            if not (gone := cosines.keys() - memory_ids.keys()):
                break
            matrix.drop(gone)
            if tries == TRIES_BEFORE_RELOAD:
                matrix.clear()
        return [(memory_ids[cue_id], cosine) for cue_id, cosine in cosines.items()]

    def _matrix(self, owner: str, dimensions: int) -> Matrix:
        """Those of the users who were away longest make room for it."""
        matrix = self._matrices.pop(owner, None)
        if matrix is None:
            matrix = Matrix(dimensions)
            held = sum(other.size for other in self._matrices.values())
            while held > MAX_VECTORS or len(self._matrices) >= MAX_USERS:
                held -= self._matrices.pop(next(iter(self._matrices))).size
        self._matrices[owner] = matrix
        return matrix
