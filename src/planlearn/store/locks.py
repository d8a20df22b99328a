"""Says whether a run, or other long work, is being executed right now.

A lock is freed when its process dies, even by `kill -9`, so a dead run can be resumed at once and
a live one is not started twice. The run's epoch, not its lock, keeps a second writer out.
"""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, nullcontext, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from filelock import FileLock, Timeout

from planlearn.errors import ConflictError

if TYPE_CHECKING:
    from planlearn.store.database import Store


class Locks(Protocol):
    async def take(self, name: str, shared: bool) -> bool: ...

    async def free(self, name: str) -> None: ...

    def is_held(self, name: str) -> bool:
        """Blocks."""

    def close(self) -> None: ...


@asynccontextmanager
async def executing(store: "Store", run_id: str, *, shared: bool = False) -> AsyncIterator[None]:
    """A queue's workers share the lock, so that a paused one does not keep out its successor."""
    if not await store.locks.take(run_id, shared):
        raise ConflictError(
            f"Run {run_id} is already running elsewhere. Wait for it, or cancel it."
        )
    try:
        yield
    finally:
        await store.locks.free(run_id)


def is_held(store: "Store", run_id: str) -> bool:
    """Blocks."""
    return store.locks.is_held(run_id)


class FileLocks:
    """For the processes of one machine. None is shared, since SQLite has no queue."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._held: dict[str, FileLock] = {}

    async def take(self, name: str, shared: bool) -> bool:
        lock = self._lock(name)
        try:
            lock.acquire()
        except Timeout:
            return False
        self._held[name] = lock
        return True

    async def free(self, name: str) -> None:
        lock = self._held.pop(name)
        with suppress(OSError):  # Windows cannot delete an open file; its lock does so on release.
            Path(lock.lock_file).unlink()  # noqa: ASYNC240
        lock.release()

    def is_held(self, name: str) -> bool:
        lock = self._lock(name)
        try:
            with lock.acquire() if Path(lock.lock_file).exists() else nullcontext():
                return False
        except Timeout:
            return True

    def close(self) -> None:
        """Each is freed by whoever took it."""

    def _lock(self, name: str) -> FileLock:
        return FileLock(self._folder / f"{name}.lock", blocking=False, thread_local=False)
