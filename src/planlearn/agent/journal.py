"""The one writer of a run. Its state, usage and events are committed together, or not at all."""

import asyncio
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor

import sqlalchemy as sa

from planlearn.core.errors import DatabaseDownError
from planlearn.core.events import (
    Asked,
    Draft,
    Event,
    Listener,
    Payload,
    StageEntered,
    StatusChanged,
)
from planlearn.core.requests import Request
from planlearn.core.run import Run, Stage, Status
from planlearn.store import runs
from planlearn.store.database import Store

Change = Callable[[sa.Connection, str, Run], Sequence[Payload] | None]
"""More to write in the same transaction, given the owner and the run. It may return events."""


class Journal:
    def __init__(self, store: Store, owner: str, run: Run, epoch: int, listener: Listener) -> None:
        self.run = run
        self._store = store
        self._owner = owner
        self.epoch = epoch
        self._listener = listener
        self._clock: float | None = None
        self._outage: DatabaseDownError | None = None
        # One thread, so that commits land in order even when whoever awaited one was cancelled.
        self._writer = ThreadPoolExecutor(1, "planlearn-journal")

    def start_clock(self) -> None:
        self._clock = time.monotonic() - self.run.usage.seconds

    async def commit(self, *payloads: Payload, change: Change | None = None) -> None:
        if self._clock is not None:
            self.run.usage.seconds = round(time.monotonic() - self._clock, 3)
        run = self.run.model_copy(deep=True)
        payloads = tuple(payload.model_copy(deep=True) for payload in payloads)

        def write() -> list[Event]:
            if self._outage:  # The run in memory is ahead of its events, and must be read again.
                raise self._outage
            try:
                with self._store.transaction(write=True, owner=self._owner) as db:
                    changed = (change and change(db, self._owner, run)) or []
                    return runs.save(db, self._owner, run, self.epoch, [*changed, *payloads])
            except DatabaseDownError as error:
                self._outage = error
                raise

        written = asyncio.wrap_future(self._writer.submit(write))
        # Whoever waits may be cancelled. The write still happens, and its error is then nobody's.
        written.add_done_callback(lambda done: done.cancelled() or done.exception())
        for event in await asyncio.shield(written):
            self._listener(event)

    async def enter(self, stage: Stage) -> None:
        self.run.stage = stage
        await self.commit(StageEntered(stage=stage))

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
            return await self._store.read(runs.epoch_of, self.run.id) == self.epoch
        except DatabaseDownError:  # It may be back by the time that the model has replied.
            return True

    def close(self) -> None:
        self._writer.shutdown()
