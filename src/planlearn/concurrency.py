"""Running things side by side without one failure costing the others their results."""

import asyncio
import threading
from collections.abc import Awaitable, Callable, Iterable
from concurrent.futures import Future
from typing import Any, TypeVar

T = TypeVar("T")


async def all_settled(work: Iterable[Awaitable[T]]) -> list[T]:
    """Wait for everything to end, and only then raise the first error."""
    results = []
    for result in await asyncio.gather(*work, return_exceptions=True):
        if isinstance(result, BaseException):
            raise result
        results.append(result)
    return results


async def abandonable(work: Callable[[], T]) -> T:
    """As `asyncio.to_thread`, but work that never ends holds up neither a pool nor the exit."""
    done: Future[T] = Future()
    done.set_running_or_notify_cancel()

    def run() -> None:
        try:
            done.set_result(work())
        except BaseException as error:
            done.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return await asyncio.wrap_future(done)


async def cancel_all(tasks: Iterable[asyncio.Task[Any]], again_after: float | None = None) -> None:
    """Returns when they have all wound down. Python 3.11's `wait_for` can swallow a cancel, so
    a task that would never end by itself needs `again_after`, in seconds."""
    pending = every = set(tasks)
    while pending:
        for task in pending:
            task.cancel()
        _, pending = await asyncio.wait(pending, timeout=again_after)
    await asyncio.gather(*every, return_exceptions=True)
