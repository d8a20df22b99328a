"""What the stages of one run work with. It holds live objects, and is never checkpointed."""

from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass, field
from typing import Protocol

from planlearn.agent.constraints import in_force
from planlearn.agent.journal import Journal
from planlearn.agent.pace import Pace
from planlearn.config.profile import Profile
from planlearn.domain.memory import Memory, Pattern, newest_first
from planlearn.domain.plan import Plan, Step
from planlearn.domain.reading import Assignment
from planlearn.domain.requests import Request
from planlearn.domain.run import Run
from planlearn.library.index import Index
from planlearn.library.shelf import Shelf
from planlearn.memory.finder import Finder
from planlearn.memory.patterns import Fit
from planlearn.models.choose import Models
from planlearn.models.metered import Meter, MeteredModel
from planlearn.progress import Reporter
from planlearn.reading.learned.tutor import Lessons
from planlearn.store.database import Store
from planlearn.text.words import shorten
from planlearn.toolbox.toolbox import Toolbox
from planlearn.tracing.tracer import Tracer
from planlearn.web.visit import Visit

ADVICE_CHARS = 400


@dataclass
class Recollection:
    """What memory gave a run. The run itself stores only ids, so that forgetting is simple."""

    fit: Fit | None = None
    examples: list[Memory] = field(default_factory=list)
    advice: list[Memory] = field(default_factory=list)
    """Lessons, facts and preferences."""
    looked: bool = False

    @property
    def patterns(self) -> list[Pattern]:
        """Those of the examples."""
        return [memory.pattern for memory in self.examples if memory.pattern]

    @property
    def ids(self) -> list[str]:
        used = [*([self.fit.memory] if self.fit else []), *self.examples, *self.advice]
        return list(dict.fromkeys(memory.id for memory in used))


@dataclass(frozen=True)
class Way:
    """Another plan that a planner could make. Nothing is spent on it until it is made."""

    change: str
    make: Callable[[], Awaitable[Plan | None]]
    mends: bool = False
    """It is an answer to a shortfall, and not just a rival."""


class Planner(Protocol):
    heeds_advice: bool
    """Whether lessons, facts and constraints can change its steps."""

    def can_follow(self, example: Memory) -> bool: ...

    async def first(self, session: "Session") -> Plan | None: ...

    async def repaired(self, session: "Session", last: Plan) -> Plan | None:
        """One that goes on from a plan which fell short."""

    def afresh(self, session: "Session") -> Iterable[Way]:
        """Whole plans, the likeliest first, made with no regard to what any other found."""

    def redoing(self, session: "Session", plan: Plan, step: Step) -> Way | None: ...

    def faults(self, task: str, plan: Plan, answer: str) -> Iterable[str]:
        """Mistakes that its plans are known for, and that no step's own check finds."""


@dataclass(frozen=True)
class Kit:
    """What the facade hands a run to work with."""

    store: Store
    index: Index
    finder: Finder
    lessons: Lessons
    models: Models
    planning: Planner
    toolbox: Toolbox
    web: Visit | None
    """None while the web is off."""
    report: Reporter
    tracer: Tracer


@dataclass(frozen=True)
class Session(Kit):
    owner: str
    journal: Journal
    shelf: Shelf
    meter: Meter
    pace: Pace
    recalled: Recollection = field(default_factory=Recollection)
    requests: list[Request] = field(default_factory=list)
    """What a stage needs from the person, on its way to the interrupt."""

    @property
    def run(self) -> Run:
        return self.journal.run

    @property
    def told(self) -> list[str]:
        """What the user has said that bears on this run, the newest first."""
        own = [one for one in self.recalled.advice if one.learned_from in ("user", "note")]
        texts = [*in_force(self.run), *(memory.text for memory in newest_first(own))]
        return [shorten(text, ADVICE_CHARS) for text in dict.fromkeys(texts)]

    @property
    def has_wishes(self) -> bool:
        """Whether they have said how they want their answers."""
        return bool(self.run.constraints) or any(one.is_standing for one in self.recalled.advice)

    @property
    def brief(self) -> str:
        """The goal with what the user has said, for a model that plans or writes."""
        return " ".join([self.run.goal, *(f"({text})" for text in self.told)])

    @property
    def cell(self) -> Assignment | None:
        """No planner puts the user's facts into a plain cell, so its reader is told them."""
        cell = self.run.options.cell
        if not (cell and cell.is_plain and self.told):
            return cell
        guideline = " ".join([cell.question.guideline, *self.told]).strip()
        question = cell.question.model_copy(update={"guideline": guideline})
        return cell.model_copy(update={"question": question})

    @property
    def planner_profile(self) -> Profile:
        return self.models.planner.profile

    @property
    def may_replay(self) -> bool:
        """A stored plan knows nothing of constraints that a planner would heed."""
        return not (self.run.constraints and self.planning.heeds_advice)

    def reader(self) -> MeteredModel:
        return MeteredModel(self.models.reader, self.meter)

    def planner(self) -> MeteredModel:
        return MeteredModel(self.models.planner, self.meter, planning=True)

    def critic(self) -> MeteredModel:
        return MeteredModel(self.models.planner, self.meter)

    async def anchored(self, task: str) -> list[Memory]:
        return await self.finder.anchored(self.owner, task)


Work = Callable[[Session], Awaitable[bool | None]]
"""A stage."""
