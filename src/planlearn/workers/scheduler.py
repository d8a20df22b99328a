"""Has a server's work done in the background, so that it outlives the requests that asked for it.

The store says what is unfinished, and the queue only who does it next. So whatever falls between
the two, in a crash or through another door, is found and taken up within seconds.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack, suppress
from functools import partial

from pydantic import SecretStr

from planlearn.app import App, Workspace
from planlearn.concurrency import cancel_all
from planlearn.domain.requests import Reply
from planlearn.domain.run import Run
from planlearn.domain.watch import StoredWatch
from planlearn.errors import DatabaseDownError, PlanlearnError
from planlearn.models.endpoint import check_key
from planlearn.store import watches
from planlearn.workers.executor import Executor, Places
from planlearn.workers.feed import Feed
from planlearn.workers.folders import Folders
from planlearn.workers.jobs import CLOCK, JOBS, Order
from planlearn.workers.own_keys import OwnKeys
from planlearn.workers.queue import LocalQueue, Queue

ADOPT_SECONDS = 10

_log = logging.getLogger(__name__)


class Scheduler:
    def __init__(self, app: App, *, as_worker: bool = False) -> None:
        self.app = app
        self.feed: Feed
        self._queue: Queue
        if conninfo := app.store.conninfo:
            # Procrastinate is slow to import, and a laptop never needs it.
            from planlearn.workers.shared_feed import SharedFeed
            from planlearn.workers.shared_queue import SharedQueue

            self.feed = SharedFeed(app.store, conninfo, has_followers=not as_worker)
            executor = Executor(app, self.feed, Places(app))
            self._queue = SharedQueue(executor, conninfo, as_worker=as_worker)
        else:
            self.feed = Feed()
            executor = Executor(app, self.feed, Places(app))
            self._queue = LocalQueue(executor)
        self._own_keys = OwnKeys(executor, self._queue)
        self._chores: list[asyncio.Task[None]] = []

    async def submit(
        self, user: Workspace, run: Run, key: SecretStr | None, idempotency_key: str | None = None
    ) -> Run:
        """Admit the run and start it."""
        run.options.served, run.options.own_key = True, key is not None
        run.options.model = None if key else self.app.settings.chosen_model
        return await self._start_run(user, run.id, key, partial(user.admit, run, idempotency_key))

    async def reply(self, user: Workspace, run_id: str, reply: Reply, key: SecretStr | None) -> Run:
        """Record the reply, and go on with the run unless that has ended it."""
        return await self._start_run(
            user, run_id, key, partial(user.reply, run_id, reply, served=True)
        )

    async def cancel(self, user: Workspace, run_id: str) -> Run:
        """Whoever is executing it, here or elsewhere, sees that in the store and stops."""
        run = await user.cancel(run_id)
        self._own_keys.drop(run_id)
        self.feed.wake(user, run_id)
        return run

    async def start(self, kind: str, user: Workspace, subject: str = "") -> None:
        """Have one of the `JOBS` done."""
        await self._queue.put(Order(kind, user.owner, subject))

    def start_with_key(
        self, kind: str, user: Workspace, subject: str, key: SecretStr, held: AsyncExitStack
    ) -> None:
        """The same, in this process, which alone has the key. `held` is closed when it ends."""
        self._own_keys.carry(Order(kind, user.owner, subject), key, held)

    async def open(self) -> None:
        """Take up what is unfinished: now, and whenever another process leaves some."""
        await self._queue.open()
        await self._adopt()
        folders = Folders(self.app, self._watches, partial(self._queue.put, CLOCK))
        chores = [self._keep_adopting(), self.feed.relay(), folders.keep()]
        self._chores = list(map(asyncio.create_task, chores))

    async def close(self) -> None:
        """Runs that are under way go back to being queued."""
        self.feed.close()
        await asyncio.gather(self._own_keys.close(), self._queue.close())
        await cancel_all(self._chores, again_after=1)

    async def _start_run(
        self,
        user: Workspace,
        run_id: str,
        key: SecretStr | None,
        store: Callable[[], Awaitable[Run]],
    ) -> Run:
        """Start the run if `store` leaves it queued."""

        async def without_key() -> Run:
            run = await store()
            if run.id == run_id and run.status == "queued":
                with suppress(DatabaseDownError):  # It is accepted, so it will be adopted.
                    await self.start("run", user, run_id)
            return run

        check_key(key)
        # A caller who hangs up halfway must not leave a run that nobody starts.
        return await asyncio.shield(
            self._own_keys.start(user, run_id, key, store) if key else without_key()
        )

    async def _watches(self) -> list[StoredWatch]:
        return [watch for *_, watch in await self.app.store.read(watches.switched_on)]

    async def _adopt(self) -> None:
        in_hand = await self._queue.names()
        for kind, job in JOBS.items():
            for user, subject in await job.left(self.app) if job.left else ():
                if (order := Order(kind, user.owner, subject)).name not in in_hand:
                    await self._queue.put(order)
        await self._own_keys.ask_for_the_lost()

    async def _keep_adopting(self) -> None:
        while True:
            # Each turn also takes this process's locks again, if the database has lost them.
            await asyncio.sleep(min(ADOPT_SECONDS, self.app.settings.worker_timeout / 3))
            try:
                await self._adopt()
                await self.app.delete_overdue_runs()
            except PlanlearnError as error:  # The next turn tries again.
                _log.warning("%s", error)
            except Exception:
                _log.exception("Looking for unfinished work failed")
