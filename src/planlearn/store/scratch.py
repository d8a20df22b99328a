"""Room in the home for a whole copy of the data. What a killed process left there is cleared by
the next one, so that no copy outlives an erasure."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from planlearn.errors import PlanlearnError

_FOLDER, _LOCK = "planlearn.scratch", "scratch.lock"


@contextmanager
def scratch(home: Path) -> Iterator[Path]:
    """An empty folder, for one process at a time."""
    with FileLock(home / _LOCK):
        shutil.rmtree(folder := home / _FOLDER, ignore_errors=True)
        try:
            folder.mkdir(mode=0o700)
            yield folder
        except OSError as error:
            raise PlanlearnError(f"Cannot write in {home}: {error.strerror}.") from None
        finally:
            shutil.rmtree(folder, ignore_errors=True)


def clear(home: Path) -> None:
    if (home / _FOLDER).exists():
        with suppress(Timeout), FileLock(home / _LOCK, blocking=False):
            shutil.rmtree(home / _FOLDER, ignore_errors=True)
