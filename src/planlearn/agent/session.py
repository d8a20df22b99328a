"""What the stages of one run work with. It holds live objects, and is never checkpointed."""

from dataclasses import dataclass

from planlearn.agent.journal import Journal
from planlearn.core.profile import Profile
from planlearn.core.run import Run
from planlearn.library.shelf import Shelf
from planlearn.models.choose import Models
from planlearn.models.metered import Meter, MeteredModel
from planlearn.store.database import Store


@dataclass(frozen=True)
class Session:
    store: Store
    owner: str
    journal: Journal
    shelf: Shelf
    models: Models
    meter: Meter

    @property
    def run(self) -> Run:
        return self.journal.run

    @property
    def planner_profile(self) -> Profile:
        return self.models.planner.profile

    def reader(self) -> MeteredModel:
        return MeteredModel(self.models.reader, self.meter)

    def planner(self) -> MeteredModel:
        return MeteredModel(self.models.planner, self.meter, planning=True)

    def critic(self) -> MeteredModel:
        return MeteredModel(self.models.planner, self.meter)
