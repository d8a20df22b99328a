"""Says whether a run is being executed right now.

The operating system frees a file lock when its process dies, even by `kill -9`, so a dead run can
be resumed at once and a live one never twice.
"""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from planlearn.core.errors import ConflictError


def _lock(home: Path, run_id: str) -> FileLock:
    return FileLock(home / "locks" / f"{run_id}.lock", blocking=False, thread_local=False)


@contextmanager
def executing(home: Path, run_id: str) -> Iterator[None]:
    lock = _lock(home, run_id)
    try:
        lock.acquire()
    except Timeout:
        raise ConflictError(
            f"Run {run_id} is already running elsewhere. `planlearn runs cancel {run_id}` stops it."
        ) from None
    try:
        yield
    finally:
        with suppress(OSError):  # Windows cannot delete an open file; its lock does so on release.
            Path(lock.lock_file).unlink()
        lock.release()


def is_held(home: Path, run_id: str) -> bool:
    lock = _lock(home, run_id)
    try:
        with lock.acquire() if Path(lock.lock_file).exists() else nullcontext():
            return False
    except Timeout:
        return True
