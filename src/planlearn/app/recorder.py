"""Writes wrapped calls down in the background, several to a commit."""

import logging
import threading
from concurrent.futures import Future, ThreadPoolExecutor

from planlearn.core.errors import PlanlearnError
from planlearn.core.text import counted
from planlearn.memory import wrapped
from planlearn.memory.wrapped import Entry
from planlearn.store.database import Store

LINGER_SECONDS = 0.5
"""So long a call waits for its response and for other calls, unless something was learned."""
MAX_BACKLOG = 10_000

_log = logging.getLogger(__name__)


class Recorder:
    """May be called from any thread."""

    def __init__(self, store: Store) -> None:
        self._store = store
        # Python lets a pool's thread finish its queue before the process exits, when no event loop
        # can be relied on.
        self._writer = ThreadPoolExecutor(1, "planlearn-recorder")
        self._waiting: dict[str, Entry] = {}
        self._flushes = 0
        """Those that are waiting. While there is one, nothing lingers."""
        self._lock = threading.Condition()

    def note(self, entry: Entry) -> None:
        """Again whenever it has changed."""
        with self._lock:
            if len(self._waiting) >= MAX_BACKLOG:
                _log.warning("A call was not recorded: %d wait for the database.", MAX_BACKLOG)
                return
            is_first = not self._waiting
            self._waiting[entry.call.run_id] = entry
        if is_first:
            try:
                self._writer.submit(self._linger_and_write)
            except RuntimeError:  # The process is exiting, and its pools take no more.
                self._write()

    def flush(self) -> Future[None]:
        """Done when all that was noted is stored."""
        self._count_flushes(1)
        done = self._writer.submit(self._write)
        done.add_done_callback(lambda _: self._count_flushes(-1))
        return done

    def close(self) -> None:
        self._count_flushes(1)
        self._writer.shutdown()

    def _count_flushes(self, more: int) -> None:
        with self._lock:
            self._flushes += more
            self._lock.notify()

    def _linger_and_write(self) -> None:
        with self._lock:
            self._lock.wait_for(lambda: self._flushes, LINGER_SECONDS)
        self._write()

    def _write(self) -> None:
        with self._lock:
            entries, self._waiting = self._waiting, {}
        by_owner: dict[str, list[Entry]] = {}
        for entry in entries.values():
            by_owner.setdefault(entry.owner, []).append(entry)
        for owner, theirs in by_owner.items():
            try:
                with self._store.transaction(write=True, owner=owner) as db:
                    for entry in theirs:
                        wrapped.record(db, entry)
            except Exception as error:
                warn(f"{counted(len(theirs), 'call')} could not be recorded", error)
            else:
                for entry in theirs:
                    entry.is_stored = True


def warn(what: str, error: Exception) -> None:
    """With a traceback only for what is a bug."""
    is_expected = isinstance(error, PlanlearnError | TimeoutError)
    _log.warning("%s: %s", what, str(error) or "it took too long.", exc_info=not is_expected)
