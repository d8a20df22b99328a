"""Whether a new statement takes the place of an old one. When in doubt, both are kept."""

from dataclasses import dataclass

import sqlalchemy as sa
from pydantic import BaseModel

from planlearn.domain.memory import Kept, Memory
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
    outdates: Memory | None = None
    """The memory that it contradicts, as that was then."""
    unweighed: str | None = None
    """Why no model compared it with those that are like it."""


async def rivals_of(finder: Finder, owner: str, memory: Memory) -> list[Memory]:
    """The nearest that the user has stated. None for a lesson, for what is known already, or for
    what will expire, which would take the other with it."""
    if memory.kind == "lesson" or memory.expires_at:
        return []
    await finder.catch_up(owner, EMBED_SECONDS)
    found = await finder.near(
        owner, memory.text, ("fact", "preference"), LIKE, SHOWN, by_words_too=True
    )
    live = [near.memory for near in found if near.memory.is_live]
    # What is replaced keeps its kind, and a standing preference must stay one.
    fitting = [one for one in live if one.is_standing or not memory.is_standing]
    return [] if identity(memory) in map(identity, live) else fitting


async def weighed(model: MeteredModel, memory: Memory, rivals: list[Memory]) -> Said:
    if not rivals:
        return Said(memory)
    by_number = {str(number): rival for number, rival in enumerate(rivals, start=1)}
    notes = [shorten(rival.text, SHOWN_CHARS) for rival in rivals]
    new, is_a_wish = shorten(memory.text, SHOWN_CHARS), memory.kind == "preference"
    messages = prompts.render("replace", notes=notes, new=new, is_a_wish=is_a_wish)
    grammar = one_of(*by_number, "none")
    said = await model.ask(messages, Outdated, 20, with_odds=True, grammar=grammar)
    old = by_number.get(said.value.answer.strip())
    is_sure = said.odds.get(said.value.answer, 1.0) >= SURE
    return Said(memory, old if is_sure else None)


def keep_said(db: sa.Connection, owner: str, said: Said) -> Kept:
    now = memories.with_ids(db, owner, [said.outdates.id] if said.outdates else [])
    old = next((one for one in now if said.outdates and one.text == said.outdates.text), None)
    notice = said.unweighed and f"Any that it contradicts stays too. {said.unweighed}"
    if old and old.status == "pinned":
        notice, old = (
            f"“{old.text}” is pinned, so it stays too. Forget it if it no longer holds.",
            None,
        )
    elif old:
        notice = f"It replaces “{old.text}”"
    return Kept(**dict(keep(db, owner, said.memory, old)[0]), notice=notice)
