"""One user's vectors in this process. It grows by what is new."""

import threading
from collections.abc import Collection, Sequence
from typing import TypeVar, get_args

import numpy as np
from numpy.typing import NDArray

from planlearn.domain.memory import MemoryKind
from planlearn.models.embedder import Vectors
from planlearn.store.cues import Embedded, Floors, Shelved

T = TypeVar("T", bound=np.generic)

GROWTH = 1.5

_SHELVES: tuple[Shelved, ...] = (*get_args(MemoryKind), "retired")
_DROPPED = len(_SHELVES)


class Matrix:
    """Hold `lock` while using it."""

    def __init__(self, dimensions: int) -> None:
        self.lock = threading.Lock()
        self.size = 0
        self._ids = np.empty(0, np.int64)
        self._shelves = np.empty(0, np.uint8)
        self._vectors: Vectors = np.empty((0, dimensions), np.float32)

    @property
    def last_id(self) -> int:
        return int(self._ids[self.size - 1]) if self.size else 0

    def add(self, rows: Sequence[Embedded]) -> None:
        """In the order of their ids, which all come after `last_id`."""
        new = slice(self.size, self.size + len(rows))
        if new.stop > len(self._ids):
            self._make_room(int(GROWTH * new.stop))
        vectors = np.frombuffer(b"".join(row.vector for row in rows), np.float32)
        self._vectors[new] = vectors.reshape(len(rows), -1)
        self._shelves[new] = [_SHELVES.index(row.kind) for row in rows]
        self._ids[new] = [row.id for row in rows]
        self.size = new.stop

    def drop(self, ids: Collection[int]) -> None:
        rows = np.searchsorted(self._ids[: self.size], list(ids))
        self._shelves[rows], self._vectors[rows] = _DROPPED, 0

    def clear(self) -> None:
        self.size = 0
        self._make_room(0)

    def nearest(self, query: Vectors, floors: Floors, limit: int) -> dict[int, float]:
        """The cosine of each of the nearest cues, by id."""
        least = np.array([*(floors.get(shelf, np.inf) for shelf in _SHELVES), np.inf], np.float32)
        cosines = np.einsum("ij,j->i", self._vectors[: self.size], query)  # `@` would use threads.
        near = np.flatnonzero(cosines >= least[self._shelves[: self.size]])
        best = near[np.argsort(-cosines[near])[:limit]]
        return dict(zip(self._ids[best].tolist(), cosines[best].tolist(), strict=True))

    def _make_room(self, rows: int) -> None:
        self._ids = _with_room(self._ids[: self.size], rows)
        self._shelves = _with_room(self._shelves[: self.size], rows)
        self._vectors = _with_room(self._vectors[: self.size], rows)


def _with_room(array: NDArray[T], rows: int) -> NDArray[T]:
    larger = np.empty((rows, *array.shape[1:]), array.dtype)
    larger[: len(array)] = array
    return larger
