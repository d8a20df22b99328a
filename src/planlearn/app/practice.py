"""Which of a user's tasks are due for practice, and how it has gone."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from planlearn.domain.practice import Practised, exercises
from planlearn.domain.run import UNFINISHED, Run
from planlearn.errors import ConflictError

if TYPE_CHECKING:
    from planlearn.app.workspace import Workspace

RUNS_LOOKED_AT = 1000
RUNS_REPORTED_FROM = 50


@dataclass(frozen=True)
class Practice:
    user: "Workspace"

    async def due(self) -> list[Run]:
        """The runs that would practise them, not yet submitted."""
        settings = self.user.app.settings
        planner = settings.planner_model or settings.chosen_model
        return exercises(await self.user.runs(RUNS_LOOKED_AT, cells=False), planner)

    async def interrupted(self) -> list[Run]:
        """Those that a command began and did not end. A server takes up its own."""
        return [
            run
            for run in await self.user.runs(RUNS_LOOKED_AT, cells=False)
            if run.options.practice and run.status in UNFINISHED and not run.options.served
            if not await self.user.is_executing(run.id)
        ]

    async def check_can_learn(self) -> None:
        if (await self.user.memory.settings()).paused:
            raise ConflictError("Learning is paused, so practice would teach nothing. Unpause it.")

    async def latest(self) -> list[Practised]:
        """Newest first."""
        runs = await self.user.runs(RUNS_REPORTED_FROM, cells=False)
        return [Practised.of(run) for run in runs if run.options.practice]
