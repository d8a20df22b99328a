"""What a user states outside a run: by hand, in a note, or to someone else's agent."""

from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING

from planlearn.domain.memory import Memory
from planlearn.domain.run import Run
from planlearn.errors import ModelError

if TYPE_CHECKING:
    from planlearn.agent.understanding import Understanding
    from planlearn.app.app import App
    from planlearn.memory.replacing import Said
    from planlearn.models.chat import ChatModel
    from planlearn.models.metered import MeteredModel


@dataclass(frozen=True)
class Statements:
    app: "App"
    owner: str
    model: "ChatModel | None" = None
    """None: the one that plans."""

    async def understand(self, message: str) -> "Understanding":
        from planlearn.agent.understanding import understand

        return await understand(await self._metered(), message)

    async def weigh(self, memory: Memory) -> "Said":
        """With no model to ask, it is kept beside the others."""
        from planlearn.memory.replacing import Said, rivals_of, weighed

        await self.app.index.load(self.app.report)
        if rivals := await rivals_of(self.app.finder, self.owner, memory):
            with suppress(ModelError):
                return await weighed(await self._metered(), memory, rivals)
        return Said(memory)

    async def in_note(self, run: Run, note: str) -> list["Said"]:
        """What it says for good, and a lesson if it says more. Nothing, if it is all a lesson."""
        from planlearn.memory.lessons import from_note

        with suppress(ModelError):
            understood = await self.understand(note)
            if stated := understood.memories():
                lessons = [from_note(run, note)] * (len(stated) < len(understood.parts))
                return [await self.weigh(memory) for memory in (*stated, *lessons)]
        return []

    async def _metered(self) -> "MeteredModel":
        from planlearn.models.metered import Meter, MeteredModel

        model = self.model or (await self.app.models()).planner
        await model.load(self.app.report)
        return MeteredModel(model, Meter(Run(task="")))
