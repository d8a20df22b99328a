"""When two memories are one, and the cues by which each is found."""

import hashlib
import json

from planlearn.domain.memory import ON_ITS_SUBJECT, Memory
from planlearn.domain.review import wording_of
from planlearn.memory.wording import anchor, gist
from planlearn.store.cues import Cue
from planlearn.text.words import one_line


def identity(memory: Memory) -> str:
    """Equal for patterns that are the same plan, whatever their wordings, and for statements in
    the same words."""
    if pattern := memory.pattern:
        return digest([[step.tool, step.args] for step in pattern.steps], pattern.answer_from)
    if memory.kind == "question":
        return digest(wording_of(memory.text))
    said = one_line(memory.text).rstrip(".!。 ").casefold()
    scope = memory.applies_when if memory.kind == "lesson" else None
    return digest(said, scope, *filter(None, [memory.agent]))


def digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:32]


def cues_of(memory: Memory) -> set[Cue]:
    if memory.pattern:
        return {Cue(gist(wording), anchor(wording)) for wording in memory.pattern.wordings}
    text = memory.text.casefold()
    if memory.applies_when and memory.applies_when != ON_ITS_SUBJECT:
        return {Cue(gist(memory.applies_when)), Cue(text)}
    return {Cue(text, priority=_priority(memory) if memory.is_standing else None)}


def _priority(memory: Memory) -> int:
    """Pinned before all others, and then the newer."""
    return int(memory.stated_at.timestamp() * 10**6) + (memory.status == "pinned") * 10**18
