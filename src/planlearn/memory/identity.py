"""When two memories are one, and the cues by which each is found."""

import hashlib
import json

from planlearn.core.memory import Memory
from planlearn.memory.statements import Statement
from planlearn.memory.wording import anchor, gist
from planlearn.store.cues import Cue


def identity(memory: Memory) -> str:
    """Equal for patterns that are the same plan, whatever their wordings, and for statements of
    which only the newest can hold."""
    if pattern := memory.pattern:
        return digest([[step.tool, step.args] for step in pattern.steps], pattern.answer_from)
    return digest(Statement(memory.text).key, memory.applies_when, *filter(None, [memory.agent]))


def digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:32]


def cues_of(memory: Memory) -> set[Cue]:
    if memory.pattern:
        return {Cue(gist(wording), anchor(wording)) for wording in memory.pattern.wordings}
    statement, text = Statement(memory.text), memory.text.casefold()
    if memory.applies_when:
        return {Cue(gist(memory.applies_when)), Cue(text)}
    if memory.kind == "preference" and statement.is_general:
        return {Cue(text, priority=_priority(memory))}
    return {Cue(text, statement.definition and statement.definition[0].lower())}


def _priority(memory: Memory) -> int:
    """Pinned before all others, and then the newer."""
    return int(memory.stated_at.timestamp() * 10**6) + (memory.status == "pinned") * 10**18
