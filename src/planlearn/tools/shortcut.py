"""Reads a value by code, where memory has learned how such sources word it."""

from dataclasses import dataclass

from planlearn.core.frames import Framed, framed_values
from planlearn.core.memory import Sighting
from planlearn.core.source import Passage
from planlearn.core.text import terms
from planlearn.core.values import Expects
from planlearn.memory.identity import digest
from planlearn.memory.shortcuts import shortcut_for
from planlearn.memory.wording import masked
from planlearn.store import learning_settings
from planlearn.store.database import Store

AUDITED = 8
"""While learning goes on, the model still reads for one subject in so many, as a check."""


@dataclass
class Shortcuts:
    """One step's use of them."""

    store: Store
    owner: str
    sighting: Sighting | None = None
    taken: str | None = None
    """The id of the lesson by which code read the value."""

    async def read(
        self, question: str, about: str, expects: Expects, passage: Passage
    ) -> tuple[str, Framed] | None:
        """Note what the passage has. If a lesson's frames agree on a value, give both."""
        opens = passage.start == passage.section.start and not passage.heading
        seen = framed_values(passage.text, terms(question) - terms(about), expects, opens=opens)
        kind = masked(question, {"name": about}).replace(" for {name}", " of {name}")
        subject = digest(about.casefold())
        if not seen or "{name}" not in kind:
            return None
        values = {frame: framed.value for frame, framed in seen.items()}
        self.sighting = Sighting(question=kind, subject=subject, values=values)
        lesson = await self.store.read(shortcut_for, self.owner, kind)
        if lesson is None or lesson.shortcut is None or not lesson.is_live:
            return None
        held = {seen[frame].value: seen[frame] for frame in lesson.shortcut.frames if frame in seen}
        if len(held) != 1 or (int(subject, 16) % AUDITED == 0 and not await self._is_paused()):
            return None
        return lesson.id, held.popitem()[1]

    def take(self, lesson_id: str) -> None:
        self.taken = lesson_id
        if self.sighting:
            self.sighting.by_code = True

    async def _is_paused(self) -> bool:
        return (await self.store.read(learning_settings.get, self.owner)).paused
