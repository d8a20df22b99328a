"""Many ordinary runs, each under a key, so that a job that was stopped goes on where it was."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine, Iterable, Iterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager, contextmanager, nullcontext
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, TypeVar

from planlearn.app import Workspace
from planlearn.domain.budget import Budget, Usage
from planlearn.domain.run import RESUMABLE, UNFINISHED, Run, RunOptions
from planlearn.errors import ModelError, OutOfBudgetError
from planlearn.models.metered import Meter, MeteredModel
from planlearn.progress import silent
from planlearn.store.runs import Permit

if TYPE_CHECKING:
    from planlearn.models.choose import Models

T = TypeVar("T")

FAILURES_IN_A_ROW = 3
"""So many mean that the model is down, and not that the tasks are hard."""


@dataclass
class Purse:
    """What some runs have spent, and may spend together. With no budget, each has only its own."""

    budget: Budget | None = None
    _ended: Usage = field(default_factory=Usage)
    _lent: list[Budget] = field(default_factory=list)
    _open: dict[str, Usage] = field(default_factory=dict)
    """What the runs that may yet go on have spent, so that none is counted twice."""

    @property
    def spent(self) -> Usage:
        return sum(self._open.values(), self._ended)

    def charge(self, run: Run) -> None:
        self._open[run.id] = run.usage
        if run.status not in RESUMABLE:
            self._ended += self._open.pop(run.id)

    def allowance(self, own: Budget, shares: int = 1) -> Budget:
        """A run's own budget, or its share of what is neither spent nor lent, if that is less."""
        if self.budget is None:
            return own
        spent, left = self.spent, {}
        for name, amount in (
            ("max_tokens", spent.tokens),
            ("max_seconds", spent.seconds),
            ("max_cost", spent.cost_usd or 0),
        ):
            lent = sum(getattr(other, name) for other in self._lent)
            left[name] = (getattr(self.budget, name) - amount - lent) / shares
        left["max_tokens"] = int(left["max_tokens"])
        if min(left["max_tokens"], left["max_seconds"]) <= 0 or left["max_cost"] < 0:
            raise OutOfBudgetError("The budget ran out.")
        return own.changed(**{name: min(left[name], getattr(own, name)) for name in left})

    @contextmanager
    def lend(self, own: Budget, shares: int) -> Iterator[Budget]:
        """Runs that are under way at once cannot be promised the same money."""
        self._lent.append(allowed := self.allowance(own, shares))
        try:
            yield allowed
        finally:
            self._lent.remove(allowed)


@dataclass
class Batch:
    user: Workspace
    purse: Purse = field(default_factory=Purse)
    on_done: Callable[[Run], None] = silent
    on_spent: Callable[[Usage], Awaitable[object]] | None = None
    """Is told of the calls that are no run's, whether or not they succeed."""
    submit: Callable[[Run, str], Awaitable[object]] | None = None
    """Stores a new run under its key, for a server that counts them."""
    place: Callable[[], AbstractAsyncContextManager["Models | None"]] = nullcontext
    """Held while a run executes, for a server that has others waiting. It may give the models."""
    width: int | None = None
    """Runs at once. None: as the settings say, or else as many as the model takes."""
    permit: Permit | None = None
    """For a job from the shared queue, which stops when another worker has been given it."""
    _failures: int = 0
    _shares: int = 1

    async def at_once(self) -> int:
        app = self.user.app
        return self.width or app.settings.concurrency or (await app.models()).reader.parallel_calls

    @asynccontextmanager
    async def model(self, *, planner: bool = False) -> AsyncIterator[MeteredModel]:
        """For a call that is no run's. It comes out of the same purse."""
        app, spender = self.user.app, Run(task="")
        with self.purse.lend(Budget(), self._shares) as budget:
            spender.options.budget = budget
            async with self.place() as given:
                models = given or await app.models()
                model = models.planner if planner else models.reader
                await model.load(app.report)
                try:
                    yield MeteredModel(model, Meter(spender))
                finally:
                    spender.set_status("answered")
                    self.purse.charge(spender)
                    if self.on_spent and spender.usage.model_calls:
                        await self.on_spent(spender.usage)

    async def run(self, key: str, task: str, options: RunOptions) -> Run:
        """A run that has ended is not paid for again, unless it failed or the purse was empty."""
        run = await self.user.run_with_key(key)
        if run is None or run.status in (*UNFINISHED, "failed") or _was_cut_short(run, options):
            run = await self._execute(run, key, task, options)
        self.purse.charge(run)
        if _was_cut_short(run, options):
            raise OutOfBudgetError("The budget ran out.")
        self._failures = self._failures + 1 if run.status == "failed" else 0
        if self._failures >= FAILURES_IN_A_ROW:
            raise ModelError(f"{run.error} {self._failures} runs in a row failed, so it stopped.")
        self.on_done(run)
        return run

    async def _execute(self, run: Run | None, key: str, task: str, options: RunOptions) -> Run:
        if run:
            self.purse.charge(run)
        with self.purse.lend(options.budget, self._shares) as budget:
            if run is None:
                run = Run(task=task, options=options.model_copy(update={"budget": budget}))
                await (self.submit or self.user.submit)(run, key)
            budget = _on_top_of(run.usage, budget, options.budget)
            async with self.place() as models:
                run = await self.user.go_on(run, silent, models, budget, self.permit)
        if self.permit:  # A run that was taken over comes back as it stands, which is no result.
            await self.user.app.store.read(self.permit)
        return run

    async def each(self, jobs: Iterable[T], work: Callable[[T], Awaitable[object]]) -> None:
        """As many at once as the model takes. The first error stops them all."""
        await self.user.sweep()
        pending, at_once = iter(jobs), await self.at_once()
        short: list[T] = []

        async def worker() -> None:
            for job in pending:
                try:
                    await work(job)
                except OutOfBudgetError:
                    short.append(job)
                if short:
                    return

        while True:
            self._shares = at_once
            try:
                await _together([worker() for _ in range(at_once)])
            finally:
                self._shares = 1
            if not short:
                return
            while short:  # A share was too little for these, so each is given all that is left.
                await work(short.pop(0))

    async def run_all(self, jobs: Iterable[tuple[str, str]], options: RunOptions) -> list[Run]:
        """Given keys and tasks."""
        done = dict[int, Run]()

        async def work(job: tuple[int, tuple[str, str]]) -> None:
            done[job[0]] = await self.run(*job[1], options)

        await self.each(enumerate(jobs), work)
        return [done[index] for index in sorted(done)]


def _was_cut_short(run: Run, options: RunOptions) -> bool:
    return run.status == "partial" and run.options.budget != options.budget


def _on_top_of(spent: Usage, allowed: Budget, own: Budget) -> Budget:
    """A run's budget counts from its start, and an allowance from now."""
    return own.changed(
        max_tokens=min(own.max_tokens, allowed.max_tokens + spent.tokens),
        max_seconds=min(own.max_seconds, allowed.max_seconds + spent.seconds),
        max_cost=min(own.max_cost, allowed.max_cost + (spent.cost_usd or 0)),
    )


async def _together(work: list[Coroutine[Any, Any, None]]) -> None:
    tasks = list(map(asyncio.create_task, work))
    try:
        await asyncio.gather(*tasks)
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)
