"""Many ordinary runs, each under a key, so that a job that was stopped goes on where it was."""

import asyncio
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from planlearn.app import Workspace
from planlearn.core.budget import Budget, Usage
from planlearn.core.errors import ModelError, OutOfBudgetError
from planlearn.core.progress import silent
from planlearn.core.run import UNFINISHED, Run, RunOptions

FAILURES_IN_A_ROW = 3
"""So many mean that the model is down, and not that the tasks are hard."""


@dataclass
class Purse:
    """What some runs have spent, and may spend together. With no budget, each has only its own."""

    budget: Budget | None = None
    spent: Usage = field(default_factory=Usage)

    def allowance(self, own: Budget) -> Budget:
        """A run's own budget, or what is left if that is less."""
        if self.budget is None:
            return own
        spent = {
            "max_tokens": self.spent.tokens,
            "max_seconds": self.spent.seconds,
            "max_cost": self.spent.cost_usd or 0,
        }
        left = {name: getattr(self.budget, name) - amount for name, amount in spent.items()}
        if min(left["max_tokens"], left["max_seconds"]) <= 0 or left["max_cost"] < 0:
            raise OutOfBudgetError("The budget ran out.")
        return own.changed(**{name: min(left[name], getattr(own, name)) for name in left})


@dataclass
class Batch:
    user: Workspace
    purse: Purse = field(default_factory=Purse)
    on_done: Callable[[Run], None] = silent
    _failures: int = 0

    async def run(self, key: str, task: str, options: RunOptions) -> Run:
        """A run that has ended is not paid for again, unless it failed."""
        run = await self.user.run_with_key(key)
        if run is None:
            budget = self.purse.allowance(options.budget)
            run = Run(task=task, options=options.model_copy(update={"budget": budget}))
            await self.user.submit(run, key)
        if run.status in (*UNFINISHED, "failed"):
            run = await self.user.resume(run.id)
        self.purse.spent += run.usage
        self._failures = self._failures + 1 if run.status == "failed" else 0
        if self._failures >= FAILURES_IN_A_ROW:
            raise ModelError(f"{run.error} {self._failures} runs in a row failed, so it stopped.")
        if run.status == "partial" and run.options.budget != options.budget:
            raise OutOfBudgetError("The budget ran out.")
        self.on_done(run)
        return run

    async def run_all(self, jobs: Iterable[tuple[str, str]], options: RunOptions) -> list[Run]:
        """Keys and tasks, as many at once as the model takes. The first error stops them all."""
        pending, done = iter(enumerate(jobs)), dict[int, Run]()

        async def work() -> None:
            for index, (key, task) in pending:
                done[index] = await self.run(key, task, options)

        at_once = (await self.user.app.models()).reader.parallel_calls
        workers = [asyncio.create_task(work()) for _ in range(at_once)]
        try:
            await asyncio.gather(*workers)
        finally:
            for worker in workers:
                worker.cancel()
            await asyncio.wait(workers)
        return [done[index] for index in sorted(done)]
