"""Recall: what do the conversation and the user's memory add to this task? Often nothing."""

import time

from planlearn.agent.conversation import apply_conversation
from planlearn.agent.definitions import put_in_definitions
from planlearn.agent.fit import known_wording, paraphrased
from planlearn.agent.person.question import clarify
from planlearn.agent.planning.english import is_open
from planlearn.agent.session import Session
from planlearn.core.events import Recalled
from planlearn.core.memory import Memory, MemoryKind
from planlearn.core.practice import gives_away
from planlearn.core.run import Run
from planlearn.memory.edits import retire_expired
from planlearn.memory.finder import STANDING_PREFERENCES, Finder, Near
from planlearn.memory.standing import rank
from planlearn.memory.wording import gist, wording_of
from planlearn.store import memories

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
    if run.plan.steps:
        return
    await apply_conversation(session)
    await clarify(session)
    started = time.perf_counter()
    await recall_patterns(session)
    milliseconds = round(1000 * (time.perf_counter() - started), 1)
    session.journal.note(Recalled(memory_ids=run.memories_used, milliseconds=milliseconds))


async def recall_patterns(session: Session) -> None:
    """A known wording, else a paraphrase, else the nearest winners as examples; and advice."""
    run, recalled = session.run, session.recalled
    recalled.looked = True
    if not run.options.memory:
        return
    if await session.store.read(memories.newly_expired, session.owner):
        await session.store.write(retire_expired, session.owner)
    await session.finder.catch_up(session.owner, EMBED_SECONDS)
    anchored = await session.anchored(run.goal)
    if definitions := put_in_definitions(run, _fit_to_show(run, anchored)):
        anchored = await session.anchored(run.goal)
    if run.options.plain_cell:
        recalled.advice += definitions
        run.memories_used = recalled.ids
        return
    recalled.fit = await known_wording(session, anchored) if session.may_replay else None
    open_ended = is_open(run.goal)
    if recalled.fit is None or open_ended:
        alike = await tasks_alike(session.finder, session.owner, run.goal)
        if recalled.fit is None and session.may_replay and not open_ended:
            recalled.fit = await paraphrased(session, alike)
        if recalled.fit is None or open_ended:
            await _take_guidance(session, alike, open_ended)
    standing = [memory for memory in anchored if memory.kind == "preference" and open_ended]
    standing.sort(key=lambda memory: (memory.status == "pinned", memory.stated_at))
    recalled.advice += [*definitions, *standing[-STANDING_PREFERENCES:]]
    recalled.advice = _fit_to_show(run, recalled.advice)
    run.memories_used = recalled.ids


def _fit_to_show(run: Run, found: list[Memory]) -> list[Memory]:
    """In practice, a note on the run may spell out the correction, which no planner is to see."""
    right = run.options.practice and run.options.practice.right
    return [one for one in found if not (right and gives_away(one.text, right, run.goal))]


async def tasks_alike(finder: Finder, owner: str, goal: str) -> list[Near]:
    """Patterns and lessons. A question is compared without its names, and a topic with them."""
    text, floor = (goal, LIKE_TOPIC) if is_open(goal) else (wording_of(goal)[0], LIKE_TASK)
    found = await finder.near(owner, gist(text), _OF_TASKS, floor, SEARCHED)
    return [near for near in found if _is_for_us(near.memory)]


def _is_for_us(memory: Memory) -> bool:
    return memory.is_live and memory.serves(None)


async def _take_guidance(session: Session, alike: list[Near], open_ended: bool) -> None:
    recalled, reasons = session.recalled, session.planner_profile.reasons
    winners = [
        near.memory
        for near in alike
        if (pattern := near.memory.pattern) and not recalled.fit
        if bool(pattern.angles) == open_ended and near.memory.wins > near.memory.losses
        # A small model copies an example, faults and all, so it is shown only a proven one.
        if reasons or pattern.angles or (pattern.outline and near.memory.status != "candidate")
    ]
    advice = []
    if reasons or open_ended:  # A small model's outline and lookups have no place for advice.
        goal = gist(session.run.goal)
        related = await session.finder.near(session.owner, goal, _OF_TOPICS, LIKE_TOPIC, SEARCHED)
        # A lesson of a run's own is about a plan, so it goes by the kind of task alone.
        told = [near for near in related if near.memory.learned_from in ("user", "note")]
        nearest = sorted([*alike, *told], key=lambda near: -near.likeness * near.memory.strength)
        advice = [one for near in nearest if _is_for_us(one := near.memory) and not one.pattern]
    room = RECALLED - bool(winners or recalled.fit)  # One place is kept for a pattern.
    recalled.advice = list({one.id: one for one in advice}.values())[:room]
    room = RECALLED - len(recalled.advice) if reasons else 1
    recalled.examples = sorted(winners[:RECALLED], key=rank, reverse=True)[:room]
