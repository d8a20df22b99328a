"""Practises a user's tasks one after another, so that each has what the last one taught."""

from collections.abc import Callable

from pydantic import BaseModel, Field

from planlearn.app import Workspace
from planlearn.app.batch import FAILURES_IN_A_ROW, Purse
from planlearn.domain.budget import Budget, Usage
from planlearn.domain.events import Listener
from planlearn.domain.memory import Memory
from planlearn.domain.practice import Practised
from planlearn.domain.run import Run
from planlearn.errors import ModelError, OutOfBudgetError
from planlearn.progress import silent


class PracticeReport(BaseModel):
    tasks: list[Practised]
    learned: list[Memory]
    left: int = Field(description="Tasks that are still due.")
    out_of_budget: bool
    usage: Usage


async def practise(
    user: Workspace,
    budget: Budget,
    limit: int,
    follow: Callable[[Run], Listener] = lambda _run: silent,
) -> PracticeReport:
    """`follow` is given each run as it begins."""
    await user.practice.check_can_learn()
    purse, done, out_of_budget = Purse(budget), [], False
    begun = await user.practice.interrupted()
    for run in [*begun, *await user.practice.due()][:limit]:
        own = run.options.budget
        try:
            run.options.budget = purse.allowance(own)
        except OutOfBudgetError:
            out_of_budget = True
            break
        if run not in begun:
            await user.submit(run)
        ended = await user.resume(run.id, listener=follow(run), budget=run.options.budget)
        purse.charge(ended)
        done.append(Practised.of(ended))
        if sum(bool(task.error) for task in done[-FAILURES_IN_A_ROW:]) == FAILURES_IN_A_ROW:
            raise ModelError(f"{ended.error} Practice stopped. What it had learned is kept.")
        if out_of_budget := ended.status == "partial" and run.options.budget != own:
            break
    return PracticeReport(
        tasks=done,
        learned=await user.memory.with_ids([one for task in done for one in task.memories_learned]),
        left=len(await user.practice.due()),
        out_of_budget=out_of_budget,
        usage=purse.spent,
    )
