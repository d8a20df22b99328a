"""The kinds of work that go on in the background.

Any of it may be cut short and begun again, in another process, so it keeps its progress in the
store.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Literal

from planlearn.app import App, Workspace
from planlearn.errors import (
    ConflictError,
    DatabaseDownError,
    NotFoundError,
    PlanlearnError,
    as_a_bug,
)
from planlearn.grids import webhooks
from planlearn.grids.grids import Grids
from planlearn.grids.watching import Watching
from planlearn.store import watches
from planlearn.workers import grids
from planlearn.workers.executor import Executor

Lane = Literal["runs", "indexing", "batches", "watching"]
"""Each has places of its own on a worker, so that hours of one kind do not hold up another."""

DATABASE_RETRY_SECONDS = 1.0
EMBED_TURN_SECONDS = 30

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Order:
    """One piece of work to be done."""

    kind: str
    owner: str
    subject: str = ""

    @property
    def name(self) -> str:
        return f"{self.kind}/{self.subject}/{self.owner}"

    def __str__(self) -> str:
        return f"{self.kind} {self.subject or self.owner}"


CLOCK = Order("due", owner="")
"""Comes once a minute, and finds what anyone's watches have due."""


@dataclass(frozen=True)
class Job:
    work: Callable[[Executor, Workspace, str], Awaitable[Sequence[Order] | None]]
    """Given the subject. It may return orders that follow from it."""
    left: Callable[[App], Awaitable[Sequence[tuple[Workspace, str]]]] | None = None
    """The subjects that the store has as unfinished. Those that nobody is at are taken up."""
    give_up: Callable[[Workspace, str, str], Awaitable[object]] | None = None
    """Records, for the subject, the reason why it cannot be done."""
    lane: Lane = "batches"
    remaining: Callable[[Workspace, str], Awaitable[int | None]] | None = None
    """Long work outlives many workers, and is to blame for that only if this stays the same."""


async def _run(executor: Executor, user: Workspace, run_id: str) -> list[Order]:
    changed = (await user.add([])).added
    await executor.execute(user, run_id)
    return [Order("embed", user.owner)] if changed else []


async def _runs_left(app: App) -> list[tuple[Workspace, str]]:
    left = await app.served_runs_left()
    return [(user, run.id) for user, run in left if not run.options.own_key]


async def _embed(executor: Executor, user: Workspace, _subject: str) -> list[Order]:
    """A turn at a time, so that one large library does not keep the others waiting."""
    before = await user.embedding_left()
    left = await user.embed(seconds=EMBED_TURN_SECONDS, long=True)
    return [Order("embed", user.owner)] if 0 < left < before else await _due(executor, user)


async def _fill(executor: Executor, user: Workspace, grid_id: str) -> list[Order]:
    await grids.fill(executor, user, grid_id)
    return await _due(executor, user)


async def _due(executor: Executor, user: Workspace, _subject: str = "") -> list[Order]:
    """What the user's watches have to do now."""
    read = executor.app.store.read
    looks, owed = await read(watches.due, user.owner), await read(watches.owing, user.owner)
    return [*(Order("look", *one) for one in looks), *(Order("deliver", *one) for one in owed)]


async def _look(executor: Executor, user: Workspace, grid_id: str) -> list[Order]:
    watching = Watching(user, grid_id)
    if not (await watching.stored()).on:
        return []
    admit = partial(Grids(user).admit, grid_id, preview=False, redo_column=None, own_key=False)
    if await watching.look(admit):
        return [Order("grid", user.owner, grid_id)]
    return [
        Order("deliver", *one) for one in await executor.app.store.read(watches.owing, user.owner)
    ]


async def _deliver(_executor: Executor, user: Workspace, grid_id: str) -> None:
    await webhooks.deliver(user, grid_id)


JOBS: dict[str, Job] = {
    "run": Job(_run, _runs_left, Workspace.fail, "runs"),
    "grid": Job(_fill, grids.left, grids.give_up, remaining=grids.cells_left),
    "embed": Job(_embed, lane="indexing"),
    "due": Job(_due, lane="watching"),
    "look": Job(_look, lane="watching"),
    "deliver": Job(_deliver, lane="watching"),
}


async def carry_out(order: Order, executor: Executor) -> Sequence[Order]:
    """See the work to its end, through any outage of the database. Gives what follows from it."""
    user, job = Workspace(executor.app, order.owner), JOBS[order.kind]
    while True:
        try:
            return await job.work(executor, user, order.subject) or []
        except DatabaseDownError:
            if (task := asyncio.current_task()) and task.cancelling():
                raise asyncio.CancelledError from None  # It was met on the way out.
            await asyncio.sleep(DATABASE_RETRY_SECONDS)
            continue
        except (ConflictError, NotFoundError):
            _log.info("Job %s is over, or is going on elsewhere", order)
        except PlanlearnError as error:
            _log.warning("Job %s failed: %s", order, error)
            await give_up(executor.app, order, str(error))
        except Exception as error:
            _log.exception("Job %s failed", order)
            await give_up(executor.app, order, as_a_bug(error))
        return []


async def give_up(app: App, order: Order, reason: str) -> None:
    if record := JOBS[order.kind].give_up:
        with suppress(ConflictError, NotFoundError):  # It has ended in the meantime.
            await record(Workspace(app, order.owner), order.subject, reason)
