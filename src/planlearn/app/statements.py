"""What a user states outside a run: by hand, in a note, or to someone else's agent."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from planlearn.config.limits import Limits
from planlearn.domain.memory import Memory
from planlearn.domain.run import Feedback, Run
from planlearn.errors import ModelError, QuotaError, RateLimitError
from planlearn.store import admissions
from planlearn.text.words import shorten, words

if TYPE_CHECKING:
    from planlearn.agent.understanding import Understanding
    from planlearn.app.app import App
    from planlearn.memory.replacing import Said
    from planlearn.models.chat import ChatModel
    from planlearn.models.metered import MeteredModel

_NO_MODEL = (ModelError, QuotaError, RateLimitError)


@dataclass
class Statements:
    """For one request."""

    app: "App"
    owner: str
    model: "ChatModel | None" = None
    """None: the one that plans."""
    limits: Limits | None = None
    """A server's, until the request's first call to the model has been counted against them."""

    async def understand(self, message: str, earlier: Sequence[str] = ()) -> "Understanding":
        from planlearn.agent.understanding import understand

        return await understand(await self._metered(), message, earlier)

    async def weigh(self, memory: Memory) -> "Said":
        """With no model to ask, it is kept beside the others."""
        from planlearn.memory.replacing import Said, rivals_of, weighed

        await self.app.index.load(self.app.report)
        if not (rivals := await rivals_of(self.app.finder, self.owner, memory)):
            return Said(memory)
        try:
            return await weighed(await self._metered(), memory, rivals)
        except _NO_MODEL as error:
            return Said(memory, unweighed=str(error))

    async def in_note(self, run: Run, given: Feedback) -> tuple[Feedback, list["Said"]]:
        """The verdict, with the right answer if only its note gives that. And what the note says
        for good, with a lesson if it says more; nothing, if it is all a lesson."""
        from planlearn.memory.lessons import from_note

        note = (given.note or "").strip()
        turn = f"{shorten(run.goal, 300)} → {shorten(run.short_answer or '', 200)}"
        try:
            understood = await self.understand(note, [turn] * bool(run.short_answer))
        except _NO_MODEL:
            return given, []
        for part in understood.of("wrong")[:1]:
            # Beside "wrong", a note that is copied whole need be no more than the reason.
            if given.verdict == "good" or words(part.text) != words(note):
                given = given.model_copy(update={"answer": given.answer or part.text or None})
        stated = understood.memories()
        lessons = [from_note(run, note)] * (0 < len(stated) < len(understood.parts))
        return given, [await self.weigh(memory) for memory in (*stated, *lessons)]

    async def _metered(self) -> "MeteredModel":
        from planlearn.models.metered import Meter, MeteredModel

        if self.limits:
            await self.app.store.write(admissions.admit_call, self.owner, self.limits)
            self.limits = None
        model = self.model or (await self.app.models()).planner
        await model.load(self.app.report)
        return MeteredModel(model, Meter(Run(task="")))
