"""A plan is data: a small graph of tool calls whose arguments can name earlier results."""

import re
from collections.abc import Callable, Iterator
from typing import Literal

from pydantic import Field, JsonValue

from planlearn.domain.budget import Usage
from planlearn.domain.evidence import Evidence
from planlearn.domain.reading import Reading
from planlearn.domain.record import Record

Args = dict[str, JsonValue]
Origin = Literal["planned", "adapted", "replayed"]
Verdict = Literal["supported", "contradicted", "not_found"]
StepStatus = Literal["pending", "running", "done", "failed", "skipped"]

REFERENCE = re.compile(r"\{(s\d+(?:_\d+)*)\}")
NO_ITEMS = "None"
"""The result of a step that gives an empty list."""
CODE = ("sql", "shapes")
"""Arguments that are never filled in or masked, so that no value is ever spliced into a query."""


class Claim(Record):
    text: str
    evidence: list[Evidence] = []
    inferred: bool = Field(default=False, description="No single quote states all of it.")
    verdict: Verdict | None = Field(default=None, description="Null if no model worded it.")


class Aspect(Record):
    heading: str
    cells: list[Claim]


class Comparison(Record):
    """A table with a column for each thing that is compared."""

    columns: list[str]
    rows: list[Aspect]


class Outcome(Record):
    """What a step that met its check found."""

    result: str
    items: list[str] = []
    amount: str | None = Field(
        default="",
        description="The result as a plain amount, where that differs. Null: it is none.",
    )
    findings: list[Claim] = Field(default=[], description="Quotes, or what code read in them.")
    prose: list[Claim] = Field(default=[], description="What a model wrote from the findings.")
    is_written: bool = Field(default=False, description="Its prose stands for its findings.")
    comparison: Comparison | None = None
    dropped_claims: int = 0
    rewritten_claims: int = 0
    notes: list[str] = []

    @property
    def as_amount(self) -> str:
        return "" if self.amount is None else self.amount or self.result

    @property
    def claims(self) -> list[Claim]:
        return self.prose if self.prose or self.is_written else self.findings

    @property
    def evidence(self) -> list[Evidence]:
        rows = self.comparison.rows if self.comparison else []
        claims = [*self.claims, *(cell for row in rows for cell in row.cells)]
        return [evidence for claim in claims for evidence in claim.evidence]


class Step(Record):
    id: str
    tool: str
    args: Args
    why: str = ""
    check: str = Field(default="", description="What the result must be for the step to be done.")
    needs: list[str] = []
    parent: str | None = Field(default=None, description="The for_each that made this step.")
    status: StepStatus = "pending"
    inputs: Args | None = Field(default=None, description="`args` with earlier results filled in.")
    label: str = Field(default="", description="The step in a line, for people.")
    result: str | None = None
    outcome: Outcome | None = None
    problem: str | None = None
    attempts: int = 0
    readings: list[Reading] = Field(
        default=[], description="A lookup's own, and then those of the questions asked beside it."
    )
    confidence: float | None = Field(default=None, description="The critic's, if it was asked.")
    reused_from: int | None = Field(default=None, description="The branch that paid for it.")
    usage: Usage = Field(default_factory=Usage)


class Branch(Record):
    """A plan's place in its run's search."""

    number: int = Field(default=1, description="Counts from 1, in the order tried.")
    parent: int | None = Field(default=None, description="The branch that it goes on from.")
    change: str = Field(default="", description="What it does differently.")
    prior: float = Field(default=0.5, description="Its chance of working, as judged beforehand.")
    informed: bool = Field(default=False, description="Its planner was shown what had been read.")
    borrows: list[str] = Field(default=[], description="The patterns that its change came from.")
    score: float | None = Field(default=None, description="From 0 to 1. Null until it has run.")
    shortfall: str | None = Field(default=None, description="The checks that it failed.")
    chosen: bool = Field(default=False, description="The search has ended, with this branch.")
    dropped: str | None = Field(default=None, description="Why it ended with another.")


class Plan(Record):
    origin: Origin = "planned"
    pattern_id: str | None = Field(default=None, description="The pattern that it was made from.")
    slots: dict[str, str] = Field(default={}, description="What that pattern was filled with.")
    outline: Args | None = Field(default=None, description="What a small model said of the task.")
    review: Literal["approved", "edited", "rejected"] | None = Field(
        default=None, description="What a person did with it before it ran."
    )
    success_criteria: list[str] = []
    steps: list[Step] = []
    answer_from: list[str] = []
    conclusion: list[Claim] = Field(default=[], description="Its value, in the user's own terms.")
    branches_tried: int = 0
    branch: Branch = Field(default_factory=Branch)

    def step(self, step_id: str) -> Step:
        return next(step for step in self.steps if step.id == step_id)

    @property
    def top_steps(self) -> list[Step]:
        """The steps that were planned, without those that a for_each made."""
        return [step for step in self.steps if step.parent is None]

    @property
    def lacks_only_a_line(self) -> bool:
        """It is a formula, and one of its lines was not found in a report: no fault of the plan."""
        readings = self.steps[0].readings if len(self.steps) == 1 else []
        return any("" in reading.lines.values() for reading in readings)

    def leading_to(self, step_ids: list[str]) -> list[Step]:
        """Those steps and all that they depend on, in plan order."""
        wanted = set(step_ids)
        for step in reversed(self.top_steps):
            if step.id in wanted:
                wanted.update(step.needs)
        return [step for step in self.top_steps if step.id in wanted]

    def same_calls(self, other: "Plan") -> bool:
        return [(step.tool, step.args) for step in self.top_steps] == [
            (step.tool, step.args) for step in other.top_steps
        ]


def strings_in(value: JsonValue) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict):
        yield from strings_in([item for name, item in value.items() if name not in CODE])
    elif isinstance(value, list):
        for item in value:
            yield from strings_in(item)


def rewrite(args: Args, change: Callable[[str], str]) -> Args:
    """A copy of `args` with every string in it changed."""

    def visit(value: JsonValue) -> JsonValue:
        if isinstance(value, str):
            return change(value)
        if isinstance(value, list):
            return [visit(item) for item in value]
        return rewrite(value, change) if isinstance(value, dict) else value

    return {name: value if name in CODE else visit(value) for name, value in args.items()}


def fill(text: str, values: dict[str, str]) -> str:
    """Replace each `{name}` that `values` has, in one pass, so that a value stays text."""
    return re.sub(r"\{(\w+)\}", lambda found: values.get(found[1], found[0]), text)


def references(args: Args) -> list[str]:
    """The steps whose results `args` names, in order of first mention."""
    return list(dict.fromkeys(ref for text in strings_in(args) for ref in REFERENCE.findall(text)))
