"""The one writer of a run. Its state, usage and events are committed together, or not at all."""

import asyncio
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import sqlalchemy as sa

from planlearn.domain.events import (
    Asked,
    Draft,
    Event,
    Listener,
    Payload,
    StageEntered,
    StatusChanged,
    StepFinished,
    StepStarted,
)
from planlearn.domain.record import snapshot
from planlearn.domain.requests import Request
from planlearn.domain.run import UNFINISHED, Run, Stage, Status
from planlearn.errors import DatabaseDownError, PlanlearnError
from planlearn.store import runs
from planlearn.store.database import Store

Change = Callable[[sa.Connection, str, Run], Sequence[Payload] | None]
"""More to write in the same transaction, given the owner and the run. It may return events."""

NOTE_SECONDS, CELL_NOTE_SECONDS = 0.05, 2
"""How long a note waits for a commit to go with. People watch a grid, and not its cells' runs."""


class Journal:
    def __init__(self, store: Store, owner: str, run: Run, epoch: int, listener: Listener) -> None:
        self.run = run
        self.ended: Run | None = None
        """The run as it was stored, once this has ended it."""
        self._store = store
        self._owner = owner
        self._epoch = epoch
        self._listener = listener
        self._clock: float | None = None
        self._outage: DatabaseDownError | None = None
        self._notes: list[Payload] = []
        self._reminders: set[asyncio.Task[None]] = set()
        # One thread, so that commits land in order even when whoever awaited one was cancelled.
        self._writer = ThreadPoolExecutor(1, "planlearn-journal")

    def start_clock(self) -> None:
        self._clock = time.monotonic() - self.run.usage.seconds

    async def commit(self, *payloads: Payload, change: Change | None = None) -> None:
        if self._clock is not None:
            self.run.usage.seconds = round(time.monotonic() - self._clock, 3)
        run, payloads = snapshot(self.run), tuple(map(snapshot, payloads))
        notes, self._notes = self._notes, []

        def write() -> list[Event]:
            if self._outage:  # The run in memory is ahead of its events, and must be read again.
                raise self._outage
            try:
                with self._store.transaction(write=True, owner=self._owner) as db:
                    changed = (change and change(db, self._owner, run)) or []
                    happened = [*notes, *changed, *payloads]
                    return runs.save(db, self._owner, run, self._epoch, happened)
            except DatabaseDownError as error:
                self._outage = error
                raise

        written = asyncio.wrap_future(self._writer.submit(write))
        try:
            await asyncio.shield(written)
        except asyncio.CancelledError:
            # The write still happens. Its events are told, and its error is nobody's.
            written.add_done_callback(self._tell)
            raise
        except Exception:
            self._notes = [*notes, *self._notes]
            raise
        self.ended = None if run.status in UNFINISHED else run
        self._tell(written)

    async def commit_step(self, payload: StepStarted | StepFinished) -> None:
        """A plain cell's one step only reads, and the commit that ends its run comes next."""
        if self.run.options.plain_cell:
            self.note(payload)
        else:
            await self.commit(payload)

    def note(self, *payloads: Payload) -> None:
        """For what a crash may lose, since it can be done again. It goes with the next commit, or
        by itself if none comes soon."""
        if not self._notes:
            self._reminders.add(asyncio.create_task(self._commit_soon(self._notes)))
        self._notes += map(snapshot, payloads)

    def enter(self, stage: Stage) -> None:
        self.run.stage = stage
        self.note(StageEntered(stage=stage))

    async def set_status(self, status: Status, change: Change | None = None) -> None:
        self.run.set_status(status)
        await self.commit(StatusChanged(status=status), change=change)

    async def wait_for(self, request: Request) -> None:
        await self.commit(
            Asked(request=self.run.wait_for(request)), StatusChanged(status="waiting")
        )

    def draft(self, text: str) -> None:
        self._listener(Draft(text))

    async def is_owner(self) -> bool:
        try:
            return await self._store.read(runs.epoch_of, self.run.id) == self._epoch
        except DatabaseDownError:  # It may be back by the time that the model has replied.
            return True

    def close(self) -> None:
        for reminder in self._reminders:
            reminder.cancel()
        self._writer.shutdown()

    def _tell(self, written: asyncio.Future[list[Event]]) -> None:
        for event in [] if written.cancelled() or written.exception() else written.result():
            self._listener(event)

    async def _commit_soon(self, notes: list[Payload]) -> None:
        await asyncio.sleep(CELL_NOTE_SECONDS if self.run.options.plain_cell else NOTE_SECONDS)
        if notes is self._notes:
            with suppress(PlanlearnError):  # The run's own next commit meets the same fault.
                await self.commit()
