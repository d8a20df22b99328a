"""Runs readers in a child process, so that a crash, a hang or a glut of memory costs one file.

The parent watches the clock and the resident memory. An `rlimit` would be simpler, but Windows has
none, macOS ignores it, and DuckDB and ONNX Runtime reserve far more address space than they use.
"""

import atexit
import os
import pickle
import queue
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import IO, Any, TypeVar

import psutil

from planlearn.errors import PlanlearnError
from planlearn.formats.child import send, serve
from planlearn.formats.reading import OnPage, UnreadableError

T = TypeVar("T")

MAX_SECONDS = 180
"""For a file, or for each page of one whose reader reports its pages."""
MAX_MEMORY_BYTES = 4 * 10**9
MAX_CHILDREN = 4
"""A second one starts only while the first is busy, so that a long scan holds up nobody else."""
WATCH_SECONDS = 0.05


class StoppedError(Exception):
    """The caller gave up, which says nothing about the file."""


class OverrunError(UnreadableError):
    """The child died, or was ended for passing a limit."""

    def __init__(self, reason: str, page: int | None) -> None:
        super().__init__(reason)
        self.page = page


class _Child:
    def __init__(self) -> None:
        # Not multiprocessing, which imports the caller's `__main__` again, or forks its threads.
        self._pipes = subprocess.Popen(
            [sys.executable, "-P", "-c", f"from {serve.__module__} import serve; serve()"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            cwd=tempfile.gettempdir(),
            env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(os.path.isabs, sys.path))},
        )
        self._messages: queue.SimpleQueue[tuple[str, Any]] = queue.SimpleQueue()
        threading.Thread(target=self._listen, args=[self._pipes.stdout], daemon=True).start()
        kind, pid = self._messages.get()
        if kind != "ready":
            raise PlanlearnError(f"Cannot start {sys.executable} to read files.")
        self._process = psutil.Process(pid)  # On Windows, a venv's python.exe only launches it.
        atexit.register(self.end)

    def is_fit(self) -> bool:
        """Memory that one file left behind must not count against the next."""
        return self._pipes.poll() is None and self._memory() < MAX_MEMORY_BYTES / 4

    def run(self, work: Callable[[OnPage], T], stop: threading.Event) -> T:
        assert self._pipes.stdin
        with suppress(OSError):  # The listener reports a death.
            send(self._pipes.stdin, (work, MAX_SECONDS))
        page, since = None, time.monotonic()
        while not stop.is_set():
            try:
                kind, value = self._messages.get(timeout=WATCH_SECONDS)
            except queue.Empty:
                kind = "busy"
            if kind == "done":
                return value  # type: ignore[no-any-return]
            if kind == "refused":
                raise UnreadableError(value)
            if kind == "page":
                page, since = value, time.monotonic()
            if reason := "its reader crashed" if kind == "died" else self._overrun(since):
                self.end()
                raise OverrunError(reason, page)
        raise StoppedError

    def end(self) -> None:
        atexit.unregister(self.end)
        with suppress(psutil.NoSuchProcess):
            self._process.kill()
        with suppress(OSError):
            self._pipes.stdin and self._pipes.stdin.close()
        self._pipes.wait()

    def _overrun(self, since: float) -> str | None:
        if time.monotonic() - since > MAX_SECONDS:
            return f"reading it took longer than the limit of {MAX_SECONDS} seconds"
        if self._memory() > MAX_MEMORY_BYTES:
            return f"reading it took more memory than the limit of {MAX_MEMORY_BYTES / 10**9:g} GB"
        return None

    def _memory(self) -> int:
        try:
            return self._process.memory_info().rss
        except psutil.NoSuchProcess:
            return 0

    def _listen(self, pipe: IO[bytes]) -> None:
        try:
            with pipe, suppress(EOFError, pickle.UnpicklingError):
                while True:
                    self._messages.put(pickle.load(pipe))
        finally:
            self._messages.put(("died", None))


@cache
def _free(_pid: int) -> queue.LifoQueue[_Child | None]:
    """Places for children, the last used first. A fork must not share its parent's."""
    places: queue.LifoQueue[_Child | None] = queue.LifoQueue()
    for _ in range(MAX_CHILDREN):
        places.put(None)
    return places


def run(work: Callable[[OnPage], T], stop: threading.Event | None = None) -> T:
    """What `work` gives in the child. Both must be picklable."""
    free = _free(os.getpid())
    child = free.get()
    try:
        if child and not child.is_fit():
            child.end()
            child = None
        child = child or _Child()
        return child.run(work, stop or threading.Event())
    except BaseException as error:
        if child and not isinstance(error, UnreadableError):  # It is still at work.
            child.end()
        raise
    finally:
        free.put(child)
