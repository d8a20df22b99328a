"""Which memories another agent's model is shown, and in what words."""

from collections.abc import Iterable, Sequence

from planlearn.domain.memory import Memory, newest_first
from planlearn.memory.finder import Around
from planlearn.store.cues import Floors
from planlearn.text.words import estimate_tokens, one_line, shorten

BY_LIKENESS = 5
STANDING_FIRST = 10
"""So many standing preferences come before what is like the message, and the rest after it."""
FLOORS: Floors = {"fact": 0.22, "lesson": 0.22, "preference": 0.14}
"""The least cosines. A preference is seldom close to what it bears on: an allergy, and dinner."""
SCOPE_CHARS = 100
HEADING = "What this user has told you, newest first. Follow it, unless they now say otherwise:"


def is_for(agent: str | None, memory: Memory) -> bool:
    """The lessons of our own plans mean nothing to another agent."""
    return memory.is_live and memory.learned_from in ("user", "note") and memory.serves(agent)


def fitting(around: Around) -> list[Memory]:
    """The first matter most."""
    told = sorted(around.alike, key=lambda near: -near.likeness * near.memory.strength)
    alike = newest_first(near.memory for near in told[:BY_LIKENESS])
    return [*around.standing[:STANDING_FIRST], *alike, *around.standing[STANDING_FIRST:]]


def within(memories: Iterable[Memory], tokens: int) -> list[Memory]:
    """Those whose briefing fits. A memory is never cut, since half of one may say the opposite."""
    kept, room = [], tokens - estimate_tokens(f"\n\n{HEADING}")
    for memory in memories:
        if (size := estimate_tokens(_line(memory))) <= room:
            kept.append(memory)
            room -= size
    return kept


def briefing(memories: Sequence[Memory]) -> str:
    lines = map(_line, newest_first(memories))
    return "".join([HEADING, *lines]) if memories else ""


def _line(memory: Memory) -> str:
    scope = memory.applies_when if memory.kind == "lesson" else None
    lead = f"For messages like “{shorten(scope, SCOPE_CHARS)}”: " if scope else ""
    return f"\n- {lead}{one_line(memory.text)}"
