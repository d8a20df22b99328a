"""Whether a new statement takes the place of an old one. When in doubt, both are kept."""

from dataclasses import dataclass

import sqlalchemy as sa
from pydantic import BaseModel

from planlearn.domain.memory import Memory
from planlearn.memory.finder import Finder
from planlearn.memory.identity import identity
from planlearn.memory.record import keep
from planlearn.models import prompts
from planlearn.models.grammar import one_of
from planlearn.models.metered import MeteredModel
from planlearn.store import memories
from planlearn.text.words import shorten

SHOWN, LIKE = 4, 0.3
SURE = 0.6
SHOWN_CHARS = 300
EMBED_SECONDS = 2


class Outdated(BaseModel):
    answer: str


@dataclass(frozen=True)
class Said:
    """A statement that is ready to be kept."""

    memory: Memory
    outdates: str | None = None
    """The id of the memory that it contradicts."""


async def rivals_of(finder: Finder, owner: str, memory: Memory) -> list[Memory]:
    """The nearest that the user has stated. None for a lesson, or for what is known already."""
    if memory.kind == "lesson":
        return []
    await finder.catch_up(owner, EMBED_SECONDS)
    found = await finder.near(
        owner, memory.text, ("fact", "preference"), LIKE, SHOWN, by_words_too=True
    )
    live = [near.memory for near in found if near.memory.is_live]
    return [] if identity(memory) in map(identity, live) else live


async def weighed(model: MeteredModel, memory: Memory, rivals: list[Memory]) -> Said:
    if not rivals:
        return Said(memory)
    by_number = {str(number): rival for number, rival in enumerate(rivals, start=1)}
    notes = [shorten(rival.text, SHOWN_CHARS) for rival in rivals]
    messages = prompts.render("replace", notes=notes, new=shorten(memory.text, SHOWN_CHARS))
    grammar = one_of(*by_number, "none")
    said = await model.ask(messages, Outdated, 20, with_odds=True, grammar=grammar)
    old = by_number.get(said.value.answer.strip())
    is_sure = said.odds.get(said.value.answer, 1.0) >= SURE
    return Said(memory, old.id if old and is_sure else None)


def keep_said(db: sa.Connection, owner: str, said: Said) -> tuple[Memory, str]:
    """Gives the memory, and what the user is to be told of the one that it contradicts."""
    old = next(iter(memories.with_ids(db, owner, [said.outdates or ""])), None)
    if old and old.status == "pinned":
        told = f"“{old.text}” is pinned, so it stays too. Forget it if it no longer holds."
        return keep(db, owner, said.memory)[0], told
    return keep(db, owner, said.memory, old)[0], f"It replaces “{old.text}”" if old else ""
