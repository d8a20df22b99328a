"""Writes wrapped calls down in the background."""

import logging
import threading
from concurrent.futures import Future, ThreadPoolExecutor

from planlearn.errors import DatabaseDownError, PlanlearnError
from planlearn.memory import wrapped
from planlearn.memory.wrapped import Entry
from planlearn.store.database import Store
from planlearn.text.words import counted

MAX_BACKLOG = 10_000

_log = logging.getLogger(__name__)


class Recorder:
    """May be called from any thread. What the database could not take waits for the next write."""

    def __init__(self, store: Store) -> None:
        self._store = store
        # Python lets a pool's thread finish its queue before the process exits, when no event loop
        # can be relied on.
        self._writer = ThreadPoolExecutor(1, "planlearn-recorder")
        self._waiting: dict[str, Entry] = {}
        self._is_due = False
        """A write is on its way."""
        self._lost: set[str] = set()
        self._lock = threading.Lock()

    def note(self, entry: Entry) -> None:
        """Again whenever it has changed."""
        with self._lock:
            if len(self._waiting) < MAX_BACKLOG or entry.call.run_id in self._waiting:
                self._waiting[entry.call.run_id] = entry
            else:
                self._lost.add(entry.call.run_id)
                _log.warning("A call was not recorded: %d wait for the database.", MAX_BACKLOG)
            was_due, self._is_due = self._is_due, True
        if not was_due:
            try:
                self._writer.submit(self._write_or_warn)
            except RuntimeError:  # The process is exiting, and its pools take no more.
                self._write_or_warn()

    def flush(self) -> Future[None]:
        """Done when nothing that was noted waits any more. It fails if the database does."""
        return self._writer.submit(self._write)

    def take_lost(self) -> int:
        """How many calls were given up since this was last asked."""
        with self._lock:
            lost, self._lost = len(self._lost), set()
        return lost

    def close(self) -> None:
        self._writer.shutdown()
        self._write_or_warn()

    def _write_or_warn(self) -> None:
        try:
            self._write()
        except PlanlearnError as error:
            _log.warning("%s", error)

    def _write(self) -> None:
        with self._lock:
            entries, self._waiting, self._is_due = self._waiting, {}, False
        try:
            for run_id, entry in list(entries.items()):
                self._commit(entry)
                del entries[run_id]
        except PlanlearnError as error:
            with self._lock:
                self._waiting = entries | self._waiting
            left = counted(len(entries), "call")
            raise PlanlearnError(f"{left} could not be stored yet. {error}") from error

    def _commit(self, entry: Entry) -> None:
        """Raises only if the database fails, and gives up a call that is at fault."""
        try:
            with self._store.transaction(write=True, owner=entry.owner) as db:
                wrapped.record(db, entry)
            entry.is_stored = True
        except Exception as error:
            if type(error) in (PlanlearnError, DatabaseDownError):
                raise
            with self._lock:
                self._lost.add(entry.call.run_id)
            warn("A call could not be recorded", error)


def warn(what: str, error: Exception) -> None:
    """With a traceback only for what is a bug."""
    is_expected = isinstance(error, PlanlearnError | TimeoutError)
    _log.warning("%s: %s", what, str(error) or "it took too long.", exc_info=not is_expected)
