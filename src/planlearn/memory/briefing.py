"""Which memories another agent's model is shown, and in what words."""

from collections.abc import Iterable, Sequence

from planlearn.core.memory import Memory
from planlearn.core.text import estimate_tokens, one_line, shorten
from planlearn.memory.finder import Near
from planlearn.memory.statements import Statement
from planlearn.memory.wording import whole

BY_LIKENESS = 5
LIKE_A_FACT, LIKE_A_TASTE = 0.25, 0.14
"""The least cosines. A preference is seldom close to what it bears on: an allergy, and dinner."""
SCOPE_CHARS = 100
HEADING = "What this user has told you before. Follow it, unless they now say otherwise:"


def fitting(
    text: str, agent: str | None, anchored: Sequence[Memory], alike: Sequence[Near]
) -> list[Memory]:
    """The first matter most: standing preferences, what defines a word of `text`, and what is
    like it. Patterns and the lessons of plans mean nothing to another agent."""
    standing = [memory for memory in anchored if memory.kind == "preference"]
    standing.sort(key=lambda memory: (memory.status == "pinned", memory.stated_at), reverse=True)
    defining = [
        memory
        for memory in anchored
        if memory.kind == "fact" and (definition := Statement(memory.text).definition)
        if whole(definition[0]).search(text)
    ]
    alike = [one for one in alike if one.memory.kind == "preference" or one.likeness >= LIKE_A_FACT]
    nearest = sorted(alike, key=lambda near: -near.likeness * near.memory.strength)
    told = [
        memory
        for memory in (*defining, *(near.memory for near in nearest))
        if memory.is_live and memory.learned_from in ("user", "note") and memory.serves(agent)
    ]
    standing_ids = {memory.id for memory in standing}
    others = {memory.id: memory for memory in told if memory.id not in standing_ids}
    return [*standing, *list(others.values())[:BY_LIKENESS]]


def within(memories: Iterable[Memory], tokens: int) -> list[Memory]:
    """Those whose briefing fits. A memory is never cut, since half of one may say the opposite."""
    kept, room = [], tokens - estimate_tokens(f"\n\n{HEADING}")
    for memory in memories:
        if (size := estimate_tokens(_line(memory))) <= room:
            kept.append(memory)
            room -= size
    return kept


def briefing(memories: Sequence[Memory]) -> str:
    """The latest last, so that it is the one which a model heeds."""
    lines = map(_line, sorted(memories, key=lambda memory: memory.stated_at))
    return "".join([HEADING, *lines]) if memories else ""


def _line(memory: Memory) -> str:
    scope = memory.applies_when if memory.learned_from == "note" else None
    lead = f"For messages like “{shorten(scope, SCOPE_CHARS)}”: " if scope else ""
    return f"\n- {lead}{one_line(memory.text)}"
