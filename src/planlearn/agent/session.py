"""What the stages of one run work with. It holds live objects, and is never checkpointed."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from planlearn.agent.journal import Journal
from planlearn.agent.pace import Pace
from planlearn.core.memory import Memory
from planlearn.core.profile import Profile
from planlearn.core.requests import Request
from planlearn.core.run import Run
from planlearn.core.text import shorten
from planlearn.library.shelf import Shelf
from planlearn.library.web.visit import Visit
from planlearn.memory.finder import Finder
from planlearn.memory.patterns import Fit
from planlearn.memory.statements import Statement
from planlearn.models.choose import Models
from planlearn.models.metered import Meter, MeteredModel
from planlearn.store.database import Store
from planlearn.toolbox.toolbox import Toolbox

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
    def ids(self) -> list[str]:
        used = [*([self.fit.memory] if self.fit else []), *self.examples, *self.advice]
        return list(dict.fromkeys(memory.id for memory in used))


@dataclass(frozen=True)
class Session:
    store: Store
    owner: str
    journal: Journal
    shelf: Shelf
    finder: Finder
    models: Models
    meter: Meter
    toolbox: Toolbox
    web: Visit | None
    """None while the web is off."""
    pace: Pace = field(default_factory=Pace)
    recalled: Recollection = field(default_factory=Recollection)
    requests: list[Request] = field(default_factory=list)
    """What a stage needs from the person, on its way to the interrupt."""

    @property
    def run(self) -> Run:
        return self.journal.run

    @property
    def told(self) -> list[str]:
        """What the user has said that bears on this run, the latest last."""
        own = [one for one in self.recalled.advice if one.learned_from in ("user", "note")]
        texts = [memory.text for memory in sorted(own, key=lambda memory: memory.stated_at)]
        return list(dict.fromkeys([*texts, *self.run.constraints]))

    @property
    def brief(self) -> str:
        """The goal with what the user has said, for a model that plans or writes."""
        return self._goal_with(self.told)

    @property
    def section_brief(self) -> str:
        """Without the wishes that chose a report's sections, which say nothing of writing one."""
        return self._goal_with(text for text in self.told if not Statement(text).wishes)

    def _goal_with(self, told: Iterable[str]) -> str:
        return " ".join([self.run.goal, *(f"({shorten(text, ADVICE_CHARS)})" for text in told)])

    @property
    def planner_profile(self) -> Profile:
        return self.models.planner.profile

    @property
    def may_replay(self) -> bool:
        """A stored plan knows nothing of constraints that a planner would heed."""
        return not (self.run.constraints and self.planner_profile.reasons)

    def reader(self) -> MeteredModel:
        return MeteredModel(self.models.reader, self.meter)

    def planner(self) -> MeteredModel:
        return MeteredModel(self.models.planner, self.meter, planning=True)

    def critic(self) -> MeteredModel:
        return MeteredModel(self.models.planner, self.meter)

    async def anchored(self, task: str) -> list[Memory]:
        return await self.finder.anchored(self.owner, task)
