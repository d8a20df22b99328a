"""What an MCP client is shown. A model reads it, so it is much less than a whole run."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from functools import wraps
from typing import ParamSpec, Self, TypeVar

from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ToolError
from pydantic import BaseModel, Field

from planlearn.domain import events
from planlearn.domain.budget import Usage
from planlearn.domain.memory import Memory, MemoryKind, MemoryStatus, PatternStep
from planlearn.domain.plan import Origin, StepStatus
from planlearn.domain.run import Feedback, Run, Status
from planlearn.domain.waiting import in_full
from planlearn.errors import PlanlearnError

P = ParamSpec("P")
T = TypeVar("T")

_NEXT: dict[Status, str] = {
    "queued": "Call execute_step.",
    "waiting": "Call reply.",
}


class StepView(BaseModel):
    id: str
    tool: str
    label: str
    status: StepStatus
    result: str | None
    problem: str | None


class CitationView(BaseModel):
    n: int
    source: str
    title: str
    locator: str
    quote: str


class RunView(BaseModel):
    run_id: str
    status: Status
    feedback: Feedback | None = Field(description="The user's verdict, which overrules the answer.")
    effects: list[str] = Field(description="What a verdict has just changed. Tell the user.")
    answer: str
    short_answer: str | None
    citations: list[CitationView]
    error: str | None
    waiting_for: str | None
    next: str | None = Field(description="What to do, if the run has not ended.")
    plan_origin: Origin
    steps: list[StepView]
    memories_used: list[str]
    memories_learned: list[str]
    usage: Usage

    @classmethod
    def of(cls, run: Run) -> Self:
        own = {
            "run_id": run.id,
            "waiting_for": run.waiting_for and in_full(run.id, run.waiting_for),
            "next": _NEXT.get(run.status),
            "plan_origin": run.plan.origin,
            "steps": run.plan.top_steps,
        }
        return cls.model_validate(dict(run) | own, from_attributes=True)


class Remembered(BaseModel):
    id: str
    kind: MemoryKind
    text: str
    applies_when: str | None
    status: MemoryStatus
    uses: int
    wins: int
    losses: int
    steps: list[PatternStep] = Field(description="A pattern's plan.")
    notice: str | None = Field(
        default=None, description="What became of a memory that it contradicts. Tell the user."
    )

    @classmethod
    def of(cls, memory: Memory) -> Self:
        steps = memory.pattern.steps if memory.pattern else []
        return cls.model_validate(dict(memory) | {"steps": steps})


@asynccontextmanager
async def reporting(context: Context) -> AsyncIterator[events.Listener]:
    """A listener that tells the client of each event, in order, before the result is sent."""
    waiting = asyncio.Queue[events.Event | None]()

    async def send() -> None:
        while event := await waiting.get():
            if line := _line(event.data):
                await context.report_progress(event.seq, message=line)

    def listen(update: events.Event | events.Draft) -> None:
        if isinstance(update, events.Event):
            waiting.put_nowait(update)

    sending = asyncio.create_task(send())
    try:
        yield listen
        waiting.put_nowait(None)
        await sending
    finally:
        sending.cancel()


def _line(event: events.Payload) -> str | None:
    match event:
        case events.StageEntered(stage=stage):
            return stage.title()
        case events.StepStarted(step_id=step_id, label=label):
            return f"{step_id} {label}"
        case events.StepFinished(step=step):
            return f"{step.id} {step.status}: {step.result or step.problem}"
    return None


def explaining(tool: Callable[P, Awaitable[T]]) -> Callable[P, Awaitable[T]]:
    """The library hides the message of any error but its own."""

    @wraps(tool)
    async def explained(*args: P.args, **kwargs: P.kwargs) -> T:
        try:
            return await tool(*args, **kwargs)
        except PlanlearnError as error:
            raise ToolError(str(error)) from None

    return explained
