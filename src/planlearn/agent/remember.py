"""Messages that memory alone deals with: "remember that…", "forget that", and "who is my…?"."""

import re

import sqlalchemy as sa

from planlearn.agent.session import Session
from planlearn.core.conversation import withdraws
from planlearn.core.events import Learned
from planlearn.core.memory import Memory
from planlearn.core.run import Run
from planlearn.core.small_talk import short_reply
from planlearn.core.text import terms
from planlearn.memory.edits import stated
from planlearn.memory.record import keep
from planlearn.memory.statements import Statement, statements_in
from planlearn.store import history, learning_settings, memories


async def reply_without_research(session: Session) -> str | None:
    """Store what the message states. If it asks for nothing else, give the reply to it."""
    run = session.run
    statements, rest = statements_in(run.task)
    paused = (await session.store.read(learning_settings.get, session.owner)).paused
    if statements and (paused or not run.options.memory):
        why = "learning is paused" if paused else "this run has no memory"
        return None if rest else f"Noted for this conversation only, because {why}."
    if statements:
        await _store(session, [stated(statement.text) for statement in statements])
        if not rest or short_reply(rest):
            return " ".join(f"I will remember: “{statement.text}”" for statement in statements)
        run.question = run.question or rest
    elif run.options.memory and withdraws(run.task) and short_reply(run.task):
        await session.journal.commit(change=_take_back)
    return short_reply(run.task) or await _from_facts(session)


async def _store(session: Session, said: list[Memory]) -> None:
    ids: list[str] = []

    def store(db: sa.Connection, owner: str, run: Run) -> list[Learned]:
        own = (memory.model_copy(update={"source_run": run.id}) for memory in said)
        ids.extend(keep(db, owner, memory)[0].id for memory in own)
        run.memories_learned = ids
        return [Learned(memory_id=memory_id, change="stored") for memory_id in ids]

    if not session.run.memories_learned:
        await session.journal.commit(change=store)
        session.run.memories_learned = ids


def _take_back(db: sa.Connection, owner: str, run: Run) -> None:
    earlier = [
        one for one in history.conversation(db, owner, run.conversation_id) if one.id != run.id
    ]
    for memory in memories.taught_by(db, owner, earlier[-1].id) if earlier else []:
        if memory.learned_from == "user":
            memories.delete(db, owner, memory.id)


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
