"""Messages that memory alone deals with: "remember that…", "forget that", and "who is my…?"."""

import re

import sqlalchemy as sa

from planlearn.agent.session import Session
from planlearn.core.events import Learned
from planlearn.core.memory import Memory
from planlearn.core.run import Run
from planlearn.core.small_talk import short_reply
from planlearn.core.text import terms
from planlearn.memory.edits import stated
from planlearn.memory.identity import identity
from planlearn.memory.record import keep, take_back
from planlearn.memory.statements import Statement, statements_in
from planlearn.store import history, learning_settings, memories

_FORGET_THAT = re.compile(
    r"(?:(?:no|please|actually),? )*(?:forget|scratch) that\W*", re.IGNORECASE
)


async def reply_without_research(session: Session) -> str | None:
    """Store what the message states. If it asks for nothing else, give the reply to it."""
    run = session.run
    statements, rest = statements_in(run.task)
    if statements:
        paused = (await session.store.read(learning_settings.get, session.owner)).paused
        if paused or not run.options.memory:
            why = "learning is paused" if paused else "this run has no memory"
            return None if rest else f"Noted for this conversation only, because {why}."
        replies = await _store(session, [stated(statement.text) for statement in statements])
        if not rest or short_reply(rest):
            return " ".join(replies)
        run.question = run.question or rest
    elif run.options.memory and _FORGET_THAT.fullmatch(run.task) and await _take_back(session):
        return "I have taken that back."
    return short_reply(run.task) or await _from_facts(session)


async def _store(session: Session, said: list[Memory]) -> list[str]:
    kept: list[Memory] = []
    replies = []

    def store(db: sa.Connection, owner: str, run: Run) -> list[Learned]:
        for memory in said:
            known = memories.with_identity(db, owner, memory.kind, identity(memory))
            kept.append(keep(db, owner, memory.model_copy(update={"source_run": run.id}))[0])
            replaces = known and known.text != kept[-1].text and f" It replaces “{known.text}”"
            replies.append(f"I will remember: “{memory.text}”{replaces or ''}")
        return [Learned(memory_id=memory.id, change="stored") for memory in kept]

    await session.journal.commit(change=store)
    session.run.memories_learned = [memory.id for memory in kept]
    return replies


async def _take_back(session: Session) -> bool:
    """Whether the turn before this one had stated anything."""
    run, owner = session.run, session.owner
    turns = await session.store.read(history.conversation, owner, run.conversation_id)
    last = next((turn.id for turn in reversed(turns) if turn.id != run.id), "")
    taught = await session.store.read(memories.taught_by, owner, last)
    said = [memory for memory in taught if memory.learned_from == "user"]
    for memory in said:
        await session.store.write(take_back, owner, memory, last)
    return bool(said)


async def _from_facts(session: Session) -> str | None:
    """For a question that asks only for what the user said of themselves."""
    run = session.run
    if not run.options.memory or not re.search(r"\b(?:i|we|my|our)\b", run.goal, re.IGNORECASE):
        return None
    facts = [
        memory
        for memory in await session.anchored(run.goal)
        if memory.kind == "fact" and (definition := Statement(memory.text).definition)
        if terms(definition[0]) == terms(run.goal)
    ]
    run.memories_used = run.memories_used or [memory.id for memory in facts]
    return " ".join(f"You told me: “{memory.text}”" for memory in facts) or None
