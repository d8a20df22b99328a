"""Follows runs as they happen. The store is the record; this process only adds drafts and wakes
followers early, so a run that another process executes can be followed too."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager, suppress

from planlearn.app import Workspace
from planlearn.core.events import Draft, Event, Listener, StatusChanged
from planlearn.core.insight import Insight

POLL_SECONDS = 1.0
INSIGHTS_A_READ = 1000


class Feed:
    def __init__(self) -> None:
        self._followers: dict[str, set[asyncio.Event]] = defaultdict(set)
        self._drafts: dict[str, Draft] = {}
        self._closed = False

    def listener(self, user: Workspace, run_id: str) -> Listener:
        def listen(update: Event | Draft) -> None:
            if isinstance(update, Draft):
                self._drafts[run_id] = update
            elif isinstance(update.data, StatusChanged):
                self.wake(user, None)
            self.wake(user, run_id)

        return listen

    def wake(self, user: Workspace, run_id: str | None) -> None:
        """Wake the followers of a run or, with None, those of the user's insights."""
        for follower in self._followers.get(_topic(user, run_id), ()):
            follower.set()

    def end_draft(self, run_id: str) -> None:
        self._drafts.pop(run_id, None)

    def close(self) -> None:
        """End every stream, so that the server can stop."""
        self._closed = True
        for followers in self._followers.values():
            for follower in followers:
                follower.set()

    async def run(
        self, user: Workspace, run_id: str, after: int = 0
    ) -> AsyncIterator[Event | Draft]:
        """The run's events after number `after`, and its latest draft, until it ends or waits."""
        draft = None
        with self._following(_topic(user, run_id)) as woken:
            # The status is read first: an event that ends the run later is then among those read.
            going = await _is_going(user, run_id)
            while not self._closed:
                for event in await user.events(run_id, after):
                    after = event.seq
                    if isinstance(event.data, StatusChanged):
                        going = event.data.status in ("queued", "running")
                    yield event
                if not going:
                    return
                if (latest := self._drafts.get(run_id)) and latest != draft:
                    yield (draft := latest)
                if not await _woken(woken, POLL_SECONDS):
                    going = await _is_going(user, run_id)

    async def insights(self, user: Workspace, after: int) -> AsyncIterator[list[Insight]]:
        """The user's new insights, oldest first. At least once a second, if only an empty list."""
        with self._following(_topic(user, None)) as woken:
            while not self._closed:
                new = await user.insights.newest(INSIGHTS_A_READ, after)
                after = new[0].id if new else after
                yield new[::-1]
                await _woken(woken, POLL_SECONDS)

    @contextmanager
    def _following(self, topic: str) -> Iterator[asyncio.Event]:
        woken = asyncio.Event()
        self._followers[topic].add(woken)
        try:
            yield woken
        finally:
            self._followers[topic].discard(woken)
            if not self._followers[topic]:
                del self._followers[topic]


async def _is_going(user: Workspace, run_id: str) -> bool:
    """A run that was interrupted in a terminal is not: no server takes it up."""
    run = await user.run(run_id)
    return run.status in ("queued", "running") and (run.options.served or user.is_executing(run_id))


def _topic(user: Workspace, run_id: str | None) -> str:
    return f"{run_id or ''}/{user.owner}"


async def _woken(event: asyncio.Event, seconds: float) -> bool:
    with suppress(TimeoutError):
        await asyncio.wait_for(event.wait(), seconds)
    was_set = event.is_set()
    event.clear()
    return was_set
