"""Searching for better plans for the caller's tasks that went wrong."""

from fastapi import APIRouter
from pydantic import BaseModel, ConfigDict, Field

from planlearn.domain.practice import BUDGET, Practised
from planlearn.errors import QuotaError, RateLimitError
from planlearn.server import errors
from planlearn.server.caller import Caller, Key, Runs

TASKS_AT_ONCE = 5

router = APIRouter(tags=["practice"])


class NewPractice(BaseModel):
    model_config = ConfigDict(extra="forbid")

    limit: int = Field(default=TASKS_AT_ONCE, ge=1, le=TASKS_AT_ONCE)
    openai_api_key: Key = Field(default=None, description="Serves these runs only. Never stored.")


@router.get("/practice/due")
async def list_due_tasks(user: Caller) -> list[str]:
    """The tasks that practice would take, in that order."""
    return [run.task for run in await user.practice.due()]


@router.get("/practice")
async def list_practice(user: Caller) -> list[Practised]:
    """The practice among the caller's latest runs, newest first."""
    return await user.practice.latest()


@router.post("/practice", status_code=202, responses=errors.REFUSALS | errors.CONFLICT)
async def start_practice(body: NewPractice, user: Caller, scheduler: Runs) -> list[Practised]:
    """Start a run for each task, with an equal share of one budget.

    Each counts against the caller's limits. Those that the limits leave no room for stay due.
    """
    await user.practice.check_can_learn()
    due, started = (await user.practice.due())[: body.limit], list[Practised]()
    for run in due:
        run.options.budget = BUDGET.changed(
            max_tokens=BUDGET.max_tokens // len(due),
            max_seconds=BUDGET.max_seconds / len(due),
            max_cost=BUDGET.max_cost / len(due),
        )
        try:
            started.append(Practised.of(await scheduler.submit(user, run, body.openai_api_key)))
        except (RateLimitError, QuotaError):
            if not started:
                raise
            break
    return started
