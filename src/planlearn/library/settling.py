"""Holds back what has changed in a watched folder, until it has stopped changing."""

import hashlib
import math
import time
from collections.abc import Mapping, Set
from dataclasses import dataclass, field
from pathlib import Path

from planlearn.domain.stamps import now
from planlearn.library.paths import upwards

MISSING_WAITS = 6
"""A missing file is given so many times as long, since taking it out cannot be undone."""
LOCKED_SECONDS = 3600


@dataclass
class Settling:
    """It compares what it saw with what it sees, since a network drive has a clock of its own."""

    roots: Set[str]
    seconds: float
    held: Set[str] = frozenset()
    _seen: dict[str, tuple[str | None, float]] = field(default_factory=dict)
    """Each changed file's stamp, and since when it has had it."""
    _stirred_at: float = -math.inf

    def hold(self, changed: Mapping[str, str | None], scanned: Set[str]) -> Set[str]:
        """Those that must wait, given the stamp of each file below the `scanned` roots that is not
        as the library has it. A missing one has None, and waits until all the rest are still, as
        its folder may be filling up again. It blocks."""
        moment, known = time.monotonic(), self._seen
        seen = {path: one for path, one in known.items() if scanned.isdisjoint(upwards(path))}
        held = {path for path in self.held if path in seen}
        watched = [path for path in changed if not self.roots.isdisjoint(upwards(path))]
        for path in watched:
            is_same = path in known and known[path][0] == changed[path]
            seen[path] = known[path] if is_same else (changed[path], moment)
            self._stirred_at = max(self._stirred_at, seen[path][1])
        held.update(path for path in watched if self._must_wait(path, *seen[path], moment))
        self._seen, self.held = seen, held
        return held

    def is_left_to_its_watch(self, path: str) -> bool:
        """For a changed file that another process is watching, which has seen more of it."""
        try:
            info = Path(path).stat()
        except OSError:
            return True
        age = now().timestamp() - max(info.st_mtime, info.st_ctime)
        return abs(age) < self.seconds or _is_locked(path)

    def _must_wait(self, path: str, stamp: str | None, since: float, moment: float) -> bool:
        if stamp is None:
            return moment - self._stirred_at < MISSING_WAITS * self.seconds
        waited = moment - since
        return waited < self.seconds or (waited < LOCKED_SECONDS and _is_locked(path))


def lock_name(machine: str, library: str, root: str) -> str:
    """Of the lock that a process holds for as long as it watches a folder."""
    return f"folder-{hashlib.sha256(repr((machine, library, root)).encode()).hexdigest()[:32]}"


def _is_locked(path: str) -> bool:
    """Windows gives a copy its full size at once, and lets nobody open it until it is whole."""
    try:
        Path(path).open("rb").close()
    except OSError:
        return True
    return False
