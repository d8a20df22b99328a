"""Runs on a caller's own key. It is never stored, so they stay in the process that received it.

That process holds a lock for as long as it has the key. A run that is under way with nobody
holding its lock has lost the key, and must wait for it again.
"""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack, suppress
from dataclasses import replace

from pydantic import SecretStr

from planlearn.app import Workspace
from planlearn.concurrency import cancel_all
from planlearn.domain.run import Run
from planlearn.errors import ConflictError, NotFoundError
from planlearn.store import locks
from planlearn.workers.executor import Executor
from planlearn.workers.jobs import Order, carry_out
from planlearn.workers.queue import Queue


class OwnKeys:
    def __init__(self, executor: Executor, queue: Queue) -> None:
        self._executor = executor
        self._queue = queue
        self._store = executor.app.store
        self._tasks: dict[str, asyncio.Task[None]] = {}
        self._holds: dict[str, asyncio.Task[None]] = {}
        """Apart from the tasks, since one that is cancelled before it begins runs no `finally`."""

    async def start(
        self, user: Workspace, run_id: str, key: SecretStr, store: Callable[[], Awaitable[Run]]
    ) -> Run:
        """Execute the run here, if `store` leaves it queued. The key goes when that ends."""
        if (before := self._holds.get(run_id)) and (await user.run(run_id)).status == "waiting":
            await asyncio.wait([before])  # It paused the run, and is still winding down.
        async with AsyncExitStack() as stack:
            try:
                await stack.enter_async_context(locks.executing(self._store, _lock(run_id)))
            except ConflictError:
                raise ConflictError(f"Run {run_id} is not waiting for anything.") from None
            run = await store()
            if run.id == run_id and run.status == "queued":
                self.carry(Order("run", user.owner, run_id), key, stack.pop_all())
        return run

    def carry(self, order: Order, key: SecretStr, held: AsyncExitStack) -> None:
        """Carry the order out here. `held` has its lock, and is closed when that ends."""
        self._tasks[order.subject] = asyncio.create_task(self._execute(order, key))
        self._holds[order.subject] = asyncio.create_task(self._hold(order.subject, held))

    def drop(self, run_id: str) -> None:
        if task := self._tasks.get(run_id):
            task.cancel()

    async def ask_for_the_lost(self) -> None:
        for user, run in await self._executor.app.served_runs_left():
            if not run.options.own_key:
                continue
            held = await asyncio.to_thread(locks.is_held, self._store, _lock(run.id))
            if not held and await self._queue.can_tell_the_dead():
                with suppress(ConflictError, NotFoundError):
                    await user.wait_for_key(run.id)

    async def close(self) -> None:
        await cancel_all(self._tasks.values())
        await asyncio.gather(*self._holds.values())

    async def _hold(self, subject: str, held: AsyncExitStack) -> None:
        try:
            async with held:
                await asyncio.wait([self._tasks[subject]])
        finally:
            del self._tasks[subject], self._holds[subject]

    async def _execute(self, order: Order, key: SecretStr) -> None:
        executor = replace(self._executor, key=key)
        for following in await carry_out(order, executor):
            await self._queue.put(following)


def _lock(run_id: str) -> str:
    return f"key-{run_id}"
