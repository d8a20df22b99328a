"""Finds the pattern to replay: one whose wording the task has, or else one that it paraphrases."""

import re
from collections.abc import AsyncGenerator, Iterable
from contextlib import aclosing

from planlearn.agent.session import Session
from planlearn.domain.memory import Memory, Pattern
from planlearn.library.names import without_qualifier
from planlearn.memory.finder import Near
from planlearn.memory.patterns import Fit, can_replay
from planlearn.memory.standing import rank
from planlearn.memory.wording import (
    SLOT,
    gist,
    is_capitalised,
    is_plain_name,
    may_be_more_than_a_name,
    normal,
    split,
    wording_of,
)
from planlearn.steps import TOOL_VERSIONS
from planlearn.steps.paraphrase import NEAR, asks_the_same, surely_differ
from planlearn.text.words import words


async def known_wording(session: Session) -> Fit | None:
    async with aclosing(fitting_wordings(session)) as fits:
        return await anext(fits, None)


async def fitting_wordings(session: Session) -> AsyncGenerator[Fit, None]:
    """One that a person pinned, wrote or confirmed first; then the most specific wording, and
    then the better record."""
    fits = [
        ((rank(memory)[:3], len(SLOT.sub("", wording)), rank(memory)), Fit(memory, pattern, values))
        for memory in await session.anchored(session.run.goal)
        if (pattern := _replayable(memory))
        for wording in pattern.wordings
        if (values := split(wording, session.run.goal)) is not None
    ]
    for _, fit in sorted(fits, key=lambda pair: pair[0], reverse=True):
        if await _are_names(session, fit.values):
            yield fit


async def paraphrased(session: Session, nearest: Iterable[Near]) -> Fit | None:
    """Costs one model call at most."""
    asked, values = wording_of(session.run.goal)
    candidates = [
        (Fit(near.memory, pattern, values), wording)
        for near in nearest
        if near.likeness >= NEAR and (pattern := _replayable(near.memory)) and not pattern.angles
        if asked.lower() not in (normal(misfit).lower() for misfit in pattern.misfits)
        for wording in pattern.wordings
        if not surely_differ(wording, asked)
    ]
    texts = [gist(wording) for wording in (asked, *(wording for _, wording in candidates))]
    vectors = await session.finder.embed(texts) if candidates else None
    if vectors is None:
        return None
    cosines = vectors[1:] @ vectors[0]
    fit, known = candidates[int(cosines.argmax())]
    if cosines.max() < NEAR or not await _are_names(session, values):
        return None
    return fit if await asks_the_same(session.reader(), known, asked) else None


def _replayable(memory: Memory) -> Pattern | None:
    pattern = memory.pattern
    return pattern if pattern and memory.is_live and can_replay(pattern, TOOL_VERSIONS) else None


async def _are_names(session: Session, values: dict[str, str]) -> bool:
    names = (value for slot, value in values.items() if slot.startswith("name"))
    return all([await _is_a_name(session, name) for name in names])


async def _is_a_name(session: Session, value: str) -> bool:
    """Words that could be a qualifier or a second question are a name only if a source says so."""
    is_plain = is_plain_name(value)
    if is_plain and not may_be_more_than_a_name(value):
        return True
    if "{" in value:
        return False
    hits = await session.shelf.search(value, 10, naming=value)
    passages, phrase = [hit.passage for hit in hits], " ".join(words(value))
    if value.islower() and re.fullmatch(r"\w+(?: \w+)+", value):
        return any(is_capitalised(value, f"{one.caption}\n{one.text}") for one in passages)
    if value.islower():
        return False
    if is_plain:
        return any(phrase in " ".join(words(f"{one.caption} {one.text}")) for one in passages)
    titles = (title for one in passages for title in (one.title, without_qualifier(one.title)))
    return words(value) in map(words, titles)
