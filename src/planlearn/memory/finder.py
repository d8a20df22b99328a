"""Finds memories by meaning. Those that have no vector yet are found by their words."""

import asyncio
import threading
import time
from collections.abc import Callable, Collection, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial
from itertools import count
from typing import TypeVar

import sqlalchemy as sa

from planlearn.domain.memory import Memory
from planlearn.memory.matrix import Matrix
from planlearn.memory.wording import normal
from planlearn.models.embedder import Vectors
from planlearn.progress import Progress, Reporter, silent
from planlearn.store import cues, memories
from planlearn.store.database import Store
from planlearn.text.words import key_words

T = TypeVar("T")

BATCH = 64
MAX_WORDS = 48
CUES_A_MEMORY, CUES_A_PATTERN = 2, 8
STANDING_PREFERENCES = 50
TRIES_BEFORE_RELOAD = 4
DEPTHS = (2, 8, 32, 256)
"""A search looks at so many times the memories that it wants, until enough of those fit."""
MAX_VECTORS, MAX_USERS = 300_000, 2000
"""What stays in this process between searches."""

Embed = Callable[[Sequence[str]], Vectors | None]
"""It blocks."""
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
        self._embed = embed
        self._store = store
        self._embedder = embedder
        self._matrices: dict[str, Matrix] = {}
        self._choosing = threading.Lock()

    async def embed(self, texts: Sequence[str]) -> Vectors | None:
        return await asyncio.to_thread(self._embed, texts)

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
        floors = dict.fromkeys(kinds, floor)

        def load(db: sa.Connection, rank: Rank, _is_behind: bool) -> list[Near]:
            scores = rank(limit)
            return [Near(one, scores[one.id]) for one in memories.with_ids(db, owner, list(scores))]

        return await asyncio.to_thread(self._search, owner, text, floors, by_words_too, load)

    async def around(
        self,
        owner: str,
        text: str,
        floors: cues.Floors,
        fits: Callable[[Memory], bool],
        enough: int,
    ) -> Around:
        """The nearest that fit, and all else that a wrapped call needs, in one visit. It looks
        further down while it has fewer than `enough`."""

        def load(db: sa.Connection, rank: Rank, is_behind: bool) -> Around:
            standing = cues.standing(db, owner, STANDING_PREFERENCES)
            for depth in DEPTHS:
                scores = rank(depth * enough)
                found = memories.with_ids(db, owner, [*standing, *scores])
                others = (Near(one, scores[one.id]) for one in found if one.id not in standing)
                alike = [
                    near
                    for near in others
                    if near.likeness >= floors[near.memory.kind] and fits(near.memory)
                ]
                if len(alike) >= enough or len(scores) < depth * enough:
                    break
            return Around([one for one in found if one.id in standing], alike, is_behind)

        # Looking for words reads every cue, so it is kept for where the embedder is at a loss.
        by_words_too = not text.isascii()
        return await asyncio.to_thread(self._search, owner, text, floors, by_words_too, load)

    async def anchored(self, owner: str, text: str) -> list[Memory]:
        """The live memories whose fixed words are in the text, and the standing preferences."""

        def find(db: sa.Connection) -> list[Memory]:
            ids = cues.anchored_in(db, owner, normal(text).lower())
            ids += cues.standing(db, owner, STANDING_PREFERENCES)
            return [memory for memory in memories.with_ids(db, owner, ids) if memory.is_live]

        return await self._store.read(find)

    def _search(
        self,
        owner: str,
        text: str,
        floors: cues.Floors,
        by_words_too: bool,
        load: Callable[[sa.Connection, Rank, bool], T],
    ) -> T:
        """`load` is told too whether some memories have no vector yet."""
        query = self._embed([text.casefold()]) if text else None
        embedded_by = None if by_words_too or query is None else self._embedder
        each = CUES_A_PATTERN if {"pattern", "retired"} & {*floors} else CUES_A_MEMORY
        matrix = None if query is None or self._store.conninfo else self._matrix(owner, query.size)

        def cosines(db: sa.Connection, limit: int) -> list[tuple[str, float]]:
            if query is None:
                return []
            if matrix is None:
                return cues.nearest(db, owner, self._embedder, query[0].tobytes(), floors, limit)
            return self._cosines(db, owner, matrix, query[0], floors, limit)

        def rank(db: sa.Connection, is_behind: bool, limit: int) -> dict[str, float]:
            words = key_words(text.casefold())[:MAX_WORDS] if is_behind or not embedded_by else []
            scores = cues.sharing(db, owner, words, [*floors], limit, embedded_by) if words else {}
            for memory_id, cosine in dict(reversed(cosines(db, each * limit))).items():
                scores[memory_id] = 1 - (1 - cosine) * (1 - scores.get(memory_id, 0.0))
            ranked = sorted(scores, key=lambda memory_id: -scores[memory_id])[:limit]
            return {one: scores[one] for one in ranked if scores[one] >= min(floors.values())}

        # The lock comes first. An older view of the store would take a new cue for deleted.
        with matrix.lock if matrix else nullcontext(), self._store.transaction(write=False) as db:
            is_behind = bool(cues.next_pending(db, owner, self._embedder, 1))
            return load(db, partial(rank, db, is_behind), is_behind)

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
        nearest = sorted(cosines, key=cosines.__getitem__, reverse=True)
        return [(memory_ids[cue_id], cosines[cue_id]) for cue_id in nearest]

    def _matrix(self, owner: str, dimensions: int) -> Matrix:
        """Those of the users who were away longest make room for it."""
        with self._choosing:
            matrix = self._matrices.pop(owner, None)
            if matrix is None:
                matrix = Matrix(dimensions)
                held = sum(other.size for other in self._matrices.values())
                while held > MAX_VECTORS or len(self._matrices) >= MAX_USERS:
                    held -= self._matrices.pop(next(iter(self._matrices))).size
            self._matrices[owner] = matrix
            return matrix
