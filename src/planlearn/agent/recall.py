"""Recall: what does the user's memory add to this task? Often nothing."""

import time

from planlearn.agent.constraints import holds
from planlearn.agent.fit import known_wording, paraphrased
from planlearn.agent.session import Session
from planlearn.domain.events import Recalled
from planlearn.domain.memory import Memory, MemoryKind
from planlearn.domain.practice import gives_away
from planlearn.domain.run import Run
from planlearn.memory.edits import retire_expired
from planlearn.memory.finder import Finder, Near
from planlearn.memory.standing import rank
from planlearn.memory.wording import SLOT, gist, wording_of
from planlearn.store import memories
from planlearn.text.words import fitting

RECALLED = 3
"""Memories that fit by likeness. Standing preferences come on top."""
SEARCHED = 20
LIKE_TASK, LIKE_TOPIC = 0.7, 0.45
"""The least cosines: between two questions without their names, and between two topics."""
EMBED_SECONDS = 2

_OF_TASKS: tuple[MemoryKind, ...] = ("pattern", "lesson")
_OF_TOPICS: tuple[MemoryKind, ...] = ("fact", "preference", "lesson")


async def recall(session: Session) -> None:
    run = session.run
    if run.did_research:
        return
    started = time.perf_counter()
    await recall_patterns(session)
    milliseconds = round(1000 * (time.perf_counter() - started), 1)
    session.journal.note(Recalled(memory_ids=run.memories_used, milliseconds=milliseconds))


async def recall_patterns(session: Session) -> None:
    """A known wording, else a paraphrase, else the nearest winners as examples; and advice."""
    run, recalled = session.run, session.recalled
    recalled.looked = True
    if not run.options.memory or run.options.draft:
        return
    if run.options.plain_cell and not await session.store.read(memories.has_facts, session.owner):
        return
    if await session.store.read(memories.newly_expired, session.owner):
        await session.store.write(retire_expired, session.owner)
    await session.finder.catch_up(session.owner, EMBED_SECONDS)
    if run.options.plain_cell:
        facts = await session.finder.near(session.owner, run.goal, ["fact"], LIKE_TOPIC, RECALLED)
        recalled.advice = [near.memory for near in facts if near.memory.is_live]
    else:
        if not run.plan.steps:
            await _recall_methods(session)
        standing = [one for one in await session.anchored(run.goal) if one.kind == "preference"]
        room = session.models.reader.profile.context_tokens // 8
        recalled.advice += standing[: len(fitting([one.text for one in standing], room))]
    recalled.advice = _fit_to_show(run, recalled.advice)
    run.memories_used = recalled.ids


async def tasks_alike(finder: Finder, owner: str, goal: str) -> list[Near]:
    """Patterns and lessons. A question is compared without its names, and a topic with them."""
    asked = await finder.near(owner, gist(wording_of(goal)[0]), _OF_TASKS, LIKE_TASK, SEARCHED)
    topical = await finder.near(owner, gist(goal), _OF_TASKS, LIKE_TOPIC, SEARCHED)
    found = [*asked, *(near for near in topical if _is_of_a_topic(near.memory))]
    return list({near.memory.id: near for near in found if _is_for_us(near.memory)}.values())


async def _recall_methods(session: Session) -> None:
    run, recalled = session.run, session.recalled
    recalled.fit = await known_wording(session) if session.may_replay else None
    if recalled.fit and not recalled.fit.pattern.angles:
        return
    alike = await tasks_alike(session.finder, session.owner, run.goal)
    if recalled.fit is None and session.may_replay:
        recalled.fit = await paraphrased(session, alike)
    if recalled.fit is None or recalled.fit.pattern.angles:
        await _take_guidance(session, alike)


async def _take_guidance(session: Session, alike: list[Near]) -> None:
    recalled, goal = session.recalled, gist(session.run.goal)
    winners = [
        memory
        for memory in (near.memory for near in alike)
        if memory.pattern and not recalled.fit and memory.wins > memory.losses
        if session.planning.can_follow(memory)
    ]
    related = await session.finder.near(session.owner, goal, _OF_TOPICS, LIKE_TOPIC, SEARCHED)
    # A lesson of a run's own is about a plan, so it goes by the kind of task alone.
    told = [near for near in related if near.memory.learned_from in ("user", "note")]
    nearest = sorted([*alike, *told], key=lambda near: -near.likeness * near.memory.strength)
    advice = [one for near in nearest if _is_for_us(one := near.memory) and not one.pattern]
    room = RECALLED - bool(winners or recalled.fit)  # One place is kept for a pattern.
    advice = list({one.id: one for one in advice}.values())[:room]
    room = min(RECALLED - len(advice), session.planner_profile.examples)
    recalled.advice += advice
    recalled.examples = sorted(winners[:RECALLED], key=rank, reverse=True)[:room]


def _fit_to_show(run: Run, found: list[Memory]) -> list[Memory]:
    """In practice, a note on the run may spell out the correction, which no planner is to see."""
    right = run.options.practice and run.options.practice.right
    found = [one for one in found if holds(run, one.text)]
    return [one for one in found if not (right and gives_away(one.text, right, run.goal))]


def _is_of_a_topic(memory: Memory) -> bool:
    if memory.pattern:
        return bool(memory.pattern.angles)
    return not SLOT.search(memory.applies_when or "")


def _is_for_us(memory: Memory) -> bool:
    return memory.is_live and memory.serves(None)
