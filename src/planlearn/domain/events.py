"""The numbered record of a run. The terminal and every stream are views of it."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from planlearn.domain.plan import Args, Branch, Plan, Step
from planlearn.domain.requests import Request
from planlearn.domain.run import Stage, Status
from planlearn.domain.source import Skipped


class StatusChanged(BaseModel):
    type: Literal["status"] = "status"
    status: Status


class StageEntered(BaseModel):
    type: Literal["stage"] = "stage"
    stage: Stage


class Recalled(BaseModel):
    type: Literal["recalled"] = "recalled"
    memory_ids: list[str]
    milliseconds: float


class Planned(BaseModel):
    type: Literal["planned"] = "planned"
    plan: Plan


class StepStarted(BaseModel):
    type: Literal["step_started"] = "step_started"
    step_id: str
    label: str


class StepRetried(BaseModel):
    type: Literal["step_retried"] = "step_retried"
    step_id: str
    observation: str
    action: str


class WebRead(BaseModel):
    type: Literal["web_read"] = "web_read"
    step_id: str
    query: str | None = Field(default=None, description="Null for the links in the task.")
    provider: str | None = None
    failures: list[str] = Field(default=[], description="Of the providers that were tried first.")
    pages: list[str] = []
    skipped: list[Skipped] = []


class ToolCalled(BaseModel):
    type: Literal["tool_called"] = "tool_called"
    step_id: str
    tool: str
    arguments: Args
    seconds: float
    chars: int = Field(description="Of its output.")
    problem: str | None


class StepFinished(BaseModel):
    type: Literal["step_finished"] = "step_finished"
    step: Step


class Evaluated(BaseModel):
    type: Literal["evaluated"] = "evaluated"
    score: float
    replan_reason: str | None


class Settled(BaseModel):
    """A search that tried several branches has chosen one."""

    type: Literal["settled"] = "settled"
    branches: list[Branch]


class Asked(BaseModel):
    type: Literal["asked"] = "asked"
    request: Request


class Replied(BaseModel):
    type: Literal["replied"] = "replied"
    to: int
    decision: Literal["approve", "reject"] | None


class Learned(BaseModel):
    type: Literal["learned"] = "learned"
    memory_id: str
    change: Literal["stored", "won", "lost"]


Payload = Annotated[
    StatusChanged
    | StageEntered
    | Recalled
    | Planned
    | StepStarted
    | StepRetried
    | WebRead
    | ToolCalled
    | StepFinished
    | Evaluated
    | Asked
    | Replied
    | Settled
    | Learned,
    Field(discriminator="type"),
]


class Event(BaseModel):
    seq: int = Field(description="Counts from 1 within a run, with no gaps.")
    at: datetime
    data: Payload


@dataclass(frozen=True)
class Draft:
    """The whole unchecked text so far. Never stored, and only for views that can replace it."""

    text: str


Listener = Callable[[Event | Draft], None]
