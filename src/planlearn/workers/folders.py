"""Reads the folders that watched grids have on this machine, when they change and on a schedule.

A network drive tells nobody of a change, so only the schedule finds one there.
"""

import asyncio
import logging
import math
import time
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from watchfiles import Change, awatch

from planlearn.app import App, Workspace
from planlearn.concurrency import cancel_all
from planlearn.domain.watch import StoredWatch
from planlearn.errors import PlanlearnError
from planlearn.library.paths import upwards
from planlearn.library.settling import Settling, lock_name
from planlearn.progress import Notice, Progress
from planlearn.store import sources

_log = logging.getLogger(__name__)


@dataclass
class Folders:
    app: App
    watches: Callable[[], Awaitable[Sequence[StoredWatch]]]
    on_change: Callable[[], Awaitable[object]] | None = None
    _read_at: dict[tuple[str, str], float] = field(default_factory=dict)
    """By library and root. One that is not here is to be read."""
    _heard: Mapping[str, tuple[int, int]] = field(default_factory=dict)
    """What was at each root when the listener began. It hears nothing of what replaces that."""
    _listeners: list[asyncio.Task[None]] = field(default_factory=list)
    _said: set[str] = field(default_factory=set)
    _locks: set[str] = field(default_factory=set)

    async def keep(self) -> None:
        """Until it is cancelled."""
        try:
            while True:
                try:
                    await self._turn()
                except PlanlearnError as error:  # The next turn tries again.
                    self._say_once(Notice(str(error)))
                except Exception:
                    _log.exception("Reading a watched folder failed")
                await asyncio.sleep(self.app.settings.settle_seconds / 2)
        finally:
            await cancel_all(self._listeners)
            await self._hold({})

    async def _turn(self) -> None:
        periods, settling = await self._periods(), self.app.settling
        for library in settling.keys() - periods.keys():
            del settling[library]
        for library, roots in periods.items():
            new = Settling(set(), self.app.settings.settle_seconds)
            settling.setdefault(library, new).roots = roots.keys()
        await self._hold(periods)
        there = await asyncio.to_thread(_identities, set().union(*periods.values()))
        if there != self._heard:
            await cancel_all(self._listeners)
            self._heard, self._read_at = there, {}
            self._listeners = [asyncio.create_task(self._listen(there))] if there else []
        for library, roots in periods.items():
            await self._read(library, roots)

    async def _hold(self, watched: Mapping[str, Iterable[str]]) -> None:
        """A lock for each root, by which other processes know to leave its changes to this one."""
        store = self.app.store
        wanted = {
            lock_name(store.machine, library, root)
            for library, roots in watched.items()
            for root in roots
        }
        for name in self._locks - wanted:
            self._locks.remove(name)
            await store.locks.free(name)
        for name in wanted - self._locks:
            if await store.locks.take(name, shared=True):
                self._locks.add(name)

    async def _periods(self) -> dict[str, dict[str, float]]:
        """For each library, the seconds between two readings of each watched root."""
        store, periods = self.app.store, dict[str, dict[str, float]]()
        for watch in sorted(await self.watches(), key=lambda one: -one.every_minutes):
            for library, roots in watch.roots.items():
                here = await store.read(sources.root_devices, library, store.machine)
                for root in set(roots).intersection(here):
                    periods.setdefault(library, {})[root] = 60 * watch.every_minutes
        return periods

    async def _read(self, library: str, periods: Mapping[str, float]) -> None:
        moment = time.monotonic()
        waiting = {above for path in self.app.settling[library].held for above in upwards(path)}
        due = {
            root
            for root, seconds in periods.items()
            if root in waiting or moment - self._read_at.get((library, root), -math.inf) > seconds
        }
        if not due:
            return
        self._read_at |= {(library, root): moment for root in due}
        try:
            read = await Workspace(self.app, library).library.add([], self._say_once, only=due)
        except PlanlearnError:
            self._forget(due)
            raise
        if self.on_change and (read.added or read.removed or read.skipped):
            await self.on_change()

    async def _listen(self, roots: Mapping[str, object]) -> None:
        try:
            async for changes in awatch(*roots, ignore_permission_denied=True):
                self._forget({above for _, path in changes for above in upwards(path)})
                if any(kind == Change.deleted and path in roots for kind, path in changes):
                    self._heard = {}  # What takes its place may be given the same number.
        except (OSError, RuntimeError) as error:
            self._say_once(Notice(f"Changes on disk are found only by the schedule: {error}."))

    def _forget(self, roots: set[str]) -> None:
        self._read_at = {key: at for key, at in self._read_at.items() if key[1] not in roots}

    def _say_once(self, update: Progress | Notice) -> None:
        if isinstance(update, Notice) and update.text not in self._said:
            self._said.add(update.text)
            self.app.report(update)


def _identities(roots: Iterable[str]) -> dict[str, tuple[int, int]]:
    """Of those that are there. Mounting a drive changes one."""
    found = {}
    for root in roots:
        with suppress(OSError):
            found[root] = (info := Path(root).stat()).st_dev, info.st_ino
    return found
