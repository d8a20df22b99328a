"""Where background work waits: in this process on SQLite, and in the database on PostgreSQL."""

import asyncio
import logging
from collections.abc import Collection
from typing import Protocol

from planlearn.concurrency import cancel_all
from planlearn.workers.executor import Executor
from planlearn.workers.jobs import CLOCK, Order, carry_out

CLOCK_SECONDS = 60

_log = logging.getLogger(__name__)


class Queue(Protocol):
    async def open(self) -> None:
        """From now on, one process carries out `CLOCK` each minute."""

    async def put(self, order: Order) -> None:
        """Have it carried out once more from now: after the same order, if that is under way."""

    async def names(self) -> Collection[str]:
        """Of the orders that wait or are under way."""

    async def can_tell_the_dead(self) -> bool:
        """Whether every live process has had the time to show that it is one."""

    async def close(self) -> None:
        """Work that is cut short is left for another process, or for the next start."""


class LocalQueue:
    """Each order is a task of this process. Runs wait in it for a place with the executor."""

    def __init__(self, executor: Executor) -> None:
        self._executor = executor
        self._tasks: dict[str, asyncio.Task[None]] = {}
        self._due: set[str] = set()
        self._closed = False

    async def open(self) -> None:
        self._tasks["ticking"] = asyncio.create_task(self._tick())

    async def put(self, order: Order) -> None:
        self._due.add(order.name)
        if order.name not in self._tasks and not self._closed:
            self._tasks[order.name] = asyncio.create_task(self._work(order))

    async def names(self) -> Collection[str]:
        return set(self._tasks)

    async def can_tell_the_dead(self) -> bool:
        return True

    async def close(self) -> None:
        self._closed = True
        await cancel_all(self._tasks.values())

    async def _tick(self) -> None:
        while True:
            await self.put(CLOCK)
            await asyncio.sleep(CLOCK_SECONDS)

    async def _work(self, order: Order) -> None:
        try:
            while order.name in self._due:
                self._due.remove(order.name)
                for following in await carry_out(order, self._executor):
                    await self.put(following)
        except Exception:
            _log.exception("Background work failed")
        finally:
            del self._tasks[order.name]
