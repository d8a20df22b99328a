"""The queue that all processes on one PostgreSQL database share. It is Procrastinate's.

`planlearn worker` always takes from it. A server does only while it hears of no worker, so that
nothing waits for a process that nobody has started.
"""

import asyncio
import logging
import math
import time
from collections import Counter
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import asdict, replace
from functools import partial
from typing import Any, get_args

import procrastinate
import psycopg
from procrastinate.exceptions import ConnectorException

from planlearn.concurrency import cancel_all
from planlearn.errors import DatabaseDownError, ModelError
from planlearn.progress import Notice
from planlearn.store import jobs
from planlearn.store.jobs import Ticket
from planlearn.workers.executor import Executor, concurrency
from planlearn.workers.jobs import CLOCK, JOBS, Lane, Order, carry_out, give_up
from planlearn.workers.patient import RETRY_SECONDS, PatientManager

SUSPECT_AFTER_DEATHS = 2
"""From then on a job never shares a worker with another suspect, so that the runs that died
beside the one that kills workers are not failed with it."""
MAX_DEATHS = 5
PLACES = {"indexing": 1, "batches": 2, "watching": 2}
BEATS_A_TIMEOUT = 6
DRAIN_SHARE = 2 / 3
"""Of the timeout. Procrastinate sends no heartbeat while it drains, so it must be done by then."""
POLL_SECONDS = 1.0
HANG_BACK_SECONDS = 3 * POLL_SECONDS
CONNECT_SECONDS = 5
FORGET_WORKERS_AFTER_SECONDS = 24 * 3600
"""One that wakes to find itself forgotten has to start again."""
WORKER = "planlearn worker"

_log = logging.getLogger(__name__)


class SharedQueue:
    def __init__(self, executor: Executor, conninfo: str, *, as_worker: bool) -> None:
        self._executor = executor
        self._app = executor.app
        self._store = executor.app.store
        self._timeout = executor.app.settings.worker_timeout
        self._as_worker = as_worker
        self._worker_heard_at = -math.inf
        self._standing_in = False
        self._in_hand = Counter[str]()
        self._waiting_since: dict[int | None, float] = {}
        self._tasks: list[asyncio.Task[None]] = []
        connector = procrastinate.PsycopgConnector(
            conninfo=conninfo,
            kwargs={"application_name": WORKER if as_worker else "planlearn server"},
            configure=_commit_at_once,
            min_size=1,
            max_size=1,
            timeout=CONNECT_SECONDS,
            # The pool backs off without limit. Giving up soon makes it start afresh.
            reconnect_timeout=RETRY_SECONDS,
        )
        self._queue = procrastinate.App(connector=connector)
        self._queue.job_manager = self._manager = PatientManager(connector, self._may_fetch)
        task = self._queue.task(name=jobs.TASK, pass_context=True)(self._carry_out)
        clock = _ticket(CLOCK, deaths=0)
        self._queue.periodic(
            cron="* * * * *",
            queue=clock.lane,
            lock=clock.lock,
            queueing_lock=clock.name,
            task_kwargs={"owner": CLOCK.owner, "ticket": asdict(clock)},
        )(task)

    async def open(self) -> None:
        await self._queue.open_async()
        await self._does_the_work()  # So that a server says at its start who will do the work.
        work = [self._keep_rescuing(), *map(self._work, get_args(Lane))]
        self._tasks = [asyncio.create_task(one) for one in work]

    async def put(self, order: Order) -> None:
        await self._store.write(jobs.add, order.owner, _ticket(order, deaths=0))

    async def names(self) -> Collection[str]:
        return await self._store.read(jobs.names)

    async def can_tell_the_dead(self) -> bool:
        """Nobody could send a heartbeat, or keep a lock, while the database was down."""
        return await self._store.read(jobs.seconds_up) > self._timeout

    async def close(self) -> None:
        self._manager.closing = True
        await cancel_all(self._tasks)
        await self._queue.close_async()

    async def _work(self, lane: Lane) -> None:
        places = PLACES.get(lane, 1)
        if lane == "runs":
            with suppress(ModelError):  # Each run will then fail with that.
                places = await concurrency(self._app)
        while not self._manager.closing:
            try:
                await self._queue.run_worker_async(
                    queues=[lane],
                    name=lane,
                    concurrency=places,
                    listen_notify=lane == "runs",
                    fetch_job_polling_interval=POLL_SECONDS,
                    update_heartbeat_interval=self._timeout / BEATS_A_TIMEOUT,
                    stalled_worker_timeout=FORGET_WORKERS_AFTER_SECONDS,
                    shutdown_graceful_timeout=self._timeout * DRAIN_SHARE * self._as_worker,
                    abort_job_polling_interval=math.inf,  # A cancel is a new epoch of the run.
                    delete_jobs="always",
                    install_signal_handlers=False,
                )
            except ConnectorException as error:
                if not self._manager.closing:
                    _log.warning("The queue cannot be read: %s", error.__cause__)
                    await asyncio.sleep(RETRY_SECONDS)

    async def _carry_out(
        self,
        context: procrastinate.JobContext,
        timestamp: int = 0,
        *,
        owner: str,
        ticket: dict[str, Any],
    ) -> None:
        """Procrastinate gives a periodic job its `timestamp`."""
        mine, job_id = Ticket(**ticket), context.job.id or 0
        executor = replace(self._executor, permit=partial(jobs.check_still_held, job_id))
        trial = asyncio.create_task(self._acquit(owner, job_id, mine))
        self._in_hand[mine.lane] += 1
        try:
            following = await carry_out(Order(mine.kind, owner, mine.subject), executor)
        except asyncio.CancelledError:
            with suppress(DatabaseDownError):
                await self._store.write(jobs.hand_on, owner, job_id, mine)
            raise
        finally:
            self._in_hand[mine.lane] -= 1
            trial.cancel()
        for order in following:
            await self.put(order)

    async def _acquit(self, owner: str, job_id: int, ticket: Ticket) -> None:
        """A suspect that gets further does not keep the other suspects waiting for hours."""
        measure = JOBS[ticket.kind].remaining
        while measure and ticket.deaths >= SUSPECT_AFTER_DEATHS:
            await asyncio.sleep(self._timeout / BEATS_A_TIMEOUT)
            with suppress(DatabaseDownError):
                if await measure(self._app.user(owner), ticket.subject) != ticket.left:
                    await self._store.write(jobs.free_lock, owner, job_id)
                    return

    async def _may_fetch(self, lanes: Iterable[str]) -> bool:
        is_busy = "batches" in lanes and self._in_hand["batches"]
        return await self._does_the_work() and (not is_busy or await self._nobody_is_idle())

    async def _nobody_is_idle(self) -> bool:
        """Or else it would have taken the batches that wait. Two on one worker share its model
        calls, and so each goes at half the speed."""
        waiting = await self._manager.list_jobs_async(queue="batches", status="todo")
        now = time.monotonic()
        self._waiting_since = {job.id: self._waiting_since.get(job.id, now) for job in waiting}
        return now - max(self._waiting_since.values(), default=now) >= HANG_BACK_SECONDS

    async def _does_the_work(self) -> bool:
        if self._as_worker:
            return True
        if time.monotonic() - self._worker_heard_at > self._timeout / BEATS_A_TIMEOUT:
            ago = await self._store.read(jobs.seconds_since_heard, WORKER)
            if ago is not None:
                self._worker_heard_at = time.monotonic() - ago
        alone = time.monotonic() - self._worker_heard_at > self._timeout
        if alone != self._standing_in:
            self._standing_in = alone
            self._app.report(
                Notice(
                    "No worker is running, so this server does the work until one is."
                    if alone
                    else "A worker is running, so this server leaves new work to it."
                )
            )
        return alone

    async def _keep_rescuing(self) -> None:
        while not self._manager.closing:
            await asyncio.sleep(self._timeout / BEATS_A_TIMEOUT)
            try:
                if await self.can_tell_the_dead():
                    stalled = self._manager.get_stalled_jobs(seconds_since_heartbeat=self._timeout)
                    for job in await stalled:
                        given: dict[str, Any] = job.task_kwargs
                        await self._rescue(job.id or 0, given["owner"], given["ticket"])
            except (ConnectorException, DatabaseDownError):
                continue
            except Exception:
                _log.exception("Taking over from a dead worker failed")

    async def _rescue(self, job_id: int, owner: str, ticket: dict[str, Any]) -> None:
        lost = Ticket(**ticket)
        order, measure = Order(lost.kind, owner, lost.subject), JOBS[lost.kind].remaining
        left = await measure(self._app.user(owner), lost.subject) if measure else None
        deaths = lost.deaths + 1 if left == lost.left else 1
        if deaths >= MAX_DEATHS:
            reason = (
                f"It was given up after {deaths} workers died or froze while working on it. "
                "It may need more memory than they have, or call a tool that crashes."
            )
            await give_up(self._app, order, reason)
        again = replace(_ticket(order, deaths), left=left) if deaths < MAX_DEATHS else None
        if await self._store.write(jobs.hand_on, owner, job_id, again):
            _log.warning("Job %s has lost its worker (%d so far)", order, deaths)


def _ticket(order: Order, deaths: int) -> Ticket:
    lane = JOBS[order.kind].lane
    if deaths >= SUSPECT_AFTER_DEATHS:
        lock = f"suspects/{lane}"
    elif lane == "batches":  # One can keep its place for hours, so a user gets only one place.
        lock = f"batches/{order.owner}"
    else:
        lock = order.name
    return Ticket(order.name, lane, lock, order.kind, order.subject, deaths)


async def _commit_at_once(connection: psycopg.AsyncConnection) -> None:
    """A worker that froze between a fetch and its commit would keep the job locked."""
    await connection.set_autocommit(True)
