"""What every tool is, what it works with, and how it says that it found nothing."""

import operator
from abc import abstractmethod
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import reduce
from typing import Any, ClassVar, Literal

from pydantic import BaseModel, create_model

from planlearn.config.profile import Profile
from planlearn.domain.events import Payload
from planlearn.domain.plan import Args, Outcome, Step
from planlearn.domain.reading import Assignment, Reading
from planlearn.library.shelf import Shelf
from planlearn.models.metered import MeteredModel
from planlearn.reading.learned.tutor import Tutor
from planlearn.toolbox.toolbox import Output, Toolbox

Then = Literal["search again", "stop"]


@dataclass(frozen=True)
class Miss:
    """A try that did not meet the step's check: what was seen, and what could still be done."""

    observation: str
    then: Then = "stop"
    outage: bool = False
    """A tool was at fault or was denied, so the plan may be sound."""


@dataclass
class Context:
    """One step's view of its run, kept across the step's tries."""

    task: str
    shelf: Shelf
    model: MeteredModel
    earlier: dict[str, Outcome]
    """The outcomes that the step's arguments name, by reference: "{s1}"."""
    run_child: Callable[[Step, Shelf, int], Awaitable[Step]]
    """Takes a step, what it may read, and how many such steps there will be."""
    step_id: str
    record: Callable[[Payload], Awaitable[None]]
    toolbox: Toolbox
    change: Callable[[str, Args], Awaitable[Output]] | None = None
    """Calls a tool that changes things, once a person has approved that call."""
    needed: Sequence[Step] = ()
    """The steps that its arguments name, those that found nothing too."""
    language: str = "en"
    draft: str = ""
    """The text that its run checks."""
    on_draft: Callable[[list[str]], None] | None = None
    cell: Assignment | None = None
    """For the step that gives the answer of a grid's cell."""
    tutor: Tutor | None = None
    """None if the run must use nothing that was learned."""
    stronger: MeteredModel | None = None
    """The planner's model, if that is another than the reader."""
    tokens: int | None = None
    """Its share of the run's budget, if it is one of many like it."""
    readings: list[Reading] = field(default_factory=list)
    queries: list[str] = field(default_factory=list)
    seen: set[int] = field(default_factory=set)
    """The passages that have been read."""
    notes: list[str] = field(default_factory=list)

    @property
    def profile(self) -> Profile:
        return self.model.model.profile

    def query(self, first: str) -> str:
        """What to search for: `first`, until a retry rewords it."""
        if not self.queries:
            self.queries.append(first)
        return self.queries[-1]


class Tool(BaseModel):
    """The fields are its arguments. The docstring is what the planner is told about it."""

    name: ClassVar[str]
    version: ClassVar[int] = 1
    """Raise it when the same arguments would mean something else, so that patterns stop
    replaying."""
    gives: ClassVar[Literal["value", "findings", "prose"]] = "value"
    by_reference: ClassVar[tuple[str, ...]] = ()
    """Arguments in which "{s1}" stays as it is, since the tool needs more than the result's
    text."""

    @abstractmethod
    def label(self) -> str:
        """The step in a line, for people."""

    @abstractmethod
    def check(self) -> str:
        """What the result must be."""

    def web_query(self) -> str | None:
        """What to search the web for. None for a tool that reads no pages."""
        return None

    @abstractmethod
    async def run(self, context: Context) -> Outcome | Miss: ...


def call_type(tools: Mapping[str, type[BaseModel]]) -> Any:
    """`{"lookup": {...}} | {"read": {...}} | ...`: strict schemas want a distinct first key in
    each."""
    fields: list[dict[str, Any]] = [{name: (tool, ...)} for name, tool in tools.items()]
    return reduce(
        operator.or_, [create_model(f"call_{next(iter(only))}", **only) for only in fields]
    )


def unwrap(call: BaseModel) -> tuple[str, Args]:
    """The tool's name and arguments in a value of a `call_type`."""
    ((name, args),) = call.model_dump().items()
    return name, args
