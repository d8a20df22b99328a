"""What a waiting run asks of its person, and what the person replies."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from planlearn.domain.plan import Args, Plan
from planlearn.domain.record import Record
from planlearn.errors import ConflictError, UsageError

MAX_ANSWER_CHARS = 1000
MAX_EDITED_STEPS = 50
DENIED = "You denied this call."
"""How the problem of a step whose call was not approved begins."""


class ScriptStep(BaseModel):
    model_config = ConfigDict(extra="forbid")

    id: str
    tool: str
    args: Args


class Script(BaseModel):
    """As much of a plan as a person edits."""

    model_config = ConfigDict(extra="forbid")

    steps: list[ScriptStep] = Field(min_length=1, max_length=MAX_EDITED_STEPS)
    answer_from: list[str] = Field(description="The steps whose results are the answer.")

    @classmethod
    def of(cls, plan: Plan) -> "Script":
        steps = [ScriptStep(id=step.id, tool=step.tool, args=step.args) for step in plan.top_steps]
        return cls.model_construct(steps=steps, answer_from=plan.answer_from)


class _Request(Record):
    number: int = Field(default=0, description="Counts from 1 within a run. A reply's `to`.")
    text: str = Field(description="What is asked, in a sentence.")


class PlanRequest(_Request):
    """Approve, edit or reject this plan. None of it has run."""

    kind: Literal["plan"] = "plan"
    text: str = "Run this plan?"
    plan: Script


class QuestionRequest(_Request):
    """The task lacks something that it cannot do without."""

    kind: Literal["question"] = "question"


class CallRequest(_Request):
    """Approve or reject one call of a tool that changes things."""

    kind: Literal["call"] = "call"
    step_id: str
    tool: str
    description: str = Field(description="What the tool says that it does.")
    arguments: Args = Field(description="Exactly what it would be given.")
    warning: str | None = Field(default=None, description="Set if this could be a repeat.")


class KeyRequest(_Request):
    """The caller's own key is never stored, so it is gone after a restart or a wait."""

    kind: Literal["key"] = "key"
    text: str = "This run uses your own key, which is never stored. Send it again to go on."


Request = Annotated[
    PlanRequest | QuestionRequest | CallRequest | KeyRequest, Field(discriminator="kind")
]


class Reply(BaseModel):
    model_config = ConfigDict(extra="forbid")

    to: int | None = Field(
        default=None,
        description="The request's number. An approval must have it, so that one which is sent "
        "twice cannot approve the next request unseen.",
    )
    decision: Literal["approve", "reject"] | None = Field(
        default=None, description="Rejecting skips a call or a further plan, and else cancels."
    )
    plan: Script | None = Field(default=None, description="To run in place of the one shown.")
    answer: str | None = Field(
        default=None, max_length=MAX_ANSWER_CHARS, description="To a question."
    )


class Exchange(Record):
    """A request that has had its reply. For an approved call, also what came of it."""

    request: Request
    reply: Reply
    begun: bool = Field(default=False, description="Committed before the tool is called.")
    output: str | None = None
    problem: str | None = Field(default=None, description="The error that the tool reported.")

    @property
    def has_ended(self) -> bool:
        """False for a call that was begun, if nobody knows whether it took effect."""
        return self.output is not None or self.problem is not None


_FITTING = {
    "plan": ({"approve"}, {"plan"}, {"approve", "plan"}),
    "question": ({"answer"},),
    "call": ({"approve"},),
    "key": (set(),),
}
_WANTED = {
    "plan": "its plan to be approved, edited or rejected",
    "question": "an answer to its question",
    "call": "a call to be approved or rejected",
    "key": "your own key",
}


def check_reply(request: Request, reply: Reply) -> None:
    """Raises unless this is a reply to that very request."""
    if reply.to not in (None, request.number):
        raise ConflictError(
            f"That reply is to request {reply.to}, and the run now waits on request "
            f"{request.number}: {request.text}"
        )
    answers = reply.answer is not None and bool(reply.answer.strip())
    given = {*filter(None, (reply.decision, reply.plan and "plan", answers and "answer"))}
    if given != {"reject"} and given not in _FITTING[request.kind]:
        raise UsageError(f"The run is waiting for {_WANTED[request.kind]}: {request.text}")
    if reply.to is None and given & {"approve", "plan"}:
        raise UsageError(
            f"An approval must name its request with `to`. This one is number {request.number}."
        )
