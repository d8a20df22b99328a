"""Follows runs as they happen. The store is the record; the feed only adds drafts and wakes
followers early, so a run that another process executes can be followed too."""

import asyncio
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager, suppress

from planlearn.app import Workspace
from planlearn.domain.events import Draft, Event, Listener, StatusChanged
from planlearn.domain.insight import Insight
from planlearn.errors import DatabaseDownError

TICK_SECONDS = 1.0
INSIGHTS_A_READ = 1000


class Feed:
    poll_seconds = 1.0
    """How often a follower whom nothing wakes reads the store all the same."""
    gather_seconds = 0.0
    """The least time between two reads, so that a burst of events is read together."""

    def __init__(self) -> None:
        self._followers: dict[str, set[asyncio.Event]] = defaultdict(set)
        self._drafts: dict[str, Draft] = {}
        self._closed = False

    async def relay(self) -> None:
        """Pass news to and from other processes, until cancelled. SQLite has no way to."""

    def listener(self, user: Workspace, run_id: str) -> Listener:
        def listen(update: Event | Draft) -> None:
            if isinstance(update, Draft):
                self._drafts[topic(user, run_id)] = update
            elif isinstance(update.data, StatusChanged):
                self.wake(user, None)
            self.wake(user, run_id)

        return listen

    def wake(self, user: Workspace, run_id: str | None) -> None:
        """Wake the followers of a run or, with None, those of the user's insights."""
        self._wake(topic(user, run_id))

    def end_draft(self, user: Workspace, run_id: str) -> None:
        self._drafts.pop(topic(user, run_id), None)

    def close(self) -> None:
        """End every stream, so that the server can stop."""
        self._closed = True
        self._wake(*self._followers)

    async def run(
        self, user: Workspace, run_id: str, after: int = 0
    ) -> AsyncIterator[Event | Draft]:
        """The run's events after number `after`, and its latest draft, until it ends or waits."""
        draft, going, in_doubt = None, True, True
        name = topic(user, run_id)
        with self._following(name) as woken:
            while not self._closed:
                try:
                    # The status comes first, so an event that ends the run later is read too.
                    going = await _is_going(user, run_id) if in_doubt else going
                    events = await user.events(run_id, after)
                except DatabaseDownError:
                    await _woken(woken, TICK_SECONDS)
                    continue
                for event in events:
                    after = event.seq
                    if isinstance(event.data, StatusChanged):
                        going = event.data.status in ("queued", "running")
                    yield event
                if not going:
                    return
                if (latest := self._drafts.get(name)) and latest != draft:
                    yield (draft := latest)
                await asyncio.sleep(self.gather_seconds)
                in_doubt = not await _woken(woken, self.poll_seconds)

    async def insights(self, user: Workspace, after: int) -> AsyncIterator[list[Insight]]:
        """The user's new insights, oldest first. At least once a second, if only an empty list."""
        read_at = 0.0
        with self._following(topic(user, None)) as woken:
            while not self._closed:
                new = []
                if time.monotonic() >= read_at:
                    with suppress(DatabaseDownError):
                        new = await user.insights.newest(INSIGHTS_A_READ, after)
                        read_at = time.monotonic() + self.poll_seconds
                after = new[0].id if new else after
                yield new[::-1]
                if await _woken(woken, TICK_SECONDS):
                    read_at = 0.0

    def _wake(self, *topics: str) -> None:
        for name in topics:
            for follower in self._followers.get(name, ()):
                follower.set()

    @contextmanager
    def _following(self, name: str) -> Iterator[asyncio.Event]:
        woken = asyncio.Event()
        self._followers[name].add(woken)
        try:
            yield woken
        finally:
            self._followers[name].discard(woken)
            if not self._followers[name]:
                del self._followers[name]
                self._drafts.pop(name, None)


def topic(user: Workspace, run_id: str | None) -> str:
    return f"{run_id or ''}/{user.owner}"


async def _is_going(user: Workspace, run_id: str) -> bool:
    """A run that was interrupted in a terminal is not: no server takes it up."""
    run = await user.run(run_id)
    return run.status in ("queued", "running") and (
        run.options.served or await user.is_executing(run_id)
    )


async def _woken(event: asyncio.Event, seconds: float) -> bool:
    with suppress(TimeoutError):
        await asyncio.wait_for(event.wait(), seconds)
    was_set = event.is_set()
    event.clear()
    return was_set
