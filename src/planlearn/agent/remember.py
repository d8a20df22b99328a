"""The parts of a message that need no research: statements, verdicts and pleasantries."""

import sqlalchemy as sa

from planlearn.agent.constraints import constrain, holds, in_force
from planlearn.agent.conversation import Conversation
from planlearn.agent.session import Session
from planlearn.agent.understanding import Part, Understanding
from planlearn.domain.events import Learned
from planlearn.domain.memory import Kept, Memory, newest_first
from planlearn.domain.run import Feedback, Run
from planlearn.memory import edits
from planlearn.memory.feedback import give_feedback
from planlearn.memory.record import take_back
from planlearn.memory.replacing import SHOWN, Said, keep_said, rivals_of, weighed
from planlearn.store import learning_settings, memories
from planlearn.text.words import words

FACTS, LIKE = 4, 0.35
EMBED_SECONDS = 2


async def facts_near(session: Session, text: str) -> list[Memory]:
    """What the user has said that may bear on it, and those of their own words that it has."""
    if not session.run.options.memory:
        return []
    finder, owner = session.finder, session.owner
    await finder.catch_up(owner, EMBED_SECONDS)
    found = await finder.near(owner, text, ["fact"], LIKE, FACTS, by_words_too=True)
    live = (near.memory for near in found if near.memory.is_live)
    return newest_first(memory for memory in live if holds(session.run, memory.text))


async def heed(
    session: Session, understood: Understanding, conversation: Conversation, facts: list[Memory]
) -> None:
    """What was done goes into `run.acknowledged`."""
    run = session.run
    if understood.of("forget"):
        run.acknowledged.append(await _take_back(session, conversation))
    for part in understood.of("wrong", "right")[:1]:
        run.acknowledged.append(await _judge(session, conversation, part))
    if stated := understood.memories():
        run.acknowledged += await _store(session, stated)
    wishes = understood.of("preference_for_now")
    for part in wishes:
        constrain(run, part.text)
    if len(wishes) == len(understood.parts):
        run.acknowledged.append("Noted, for the rest of this conversation.")
    if understood.of("recall"):
        told = [*in_force(run), *(fact.text for fact in facts)]
        run.acknowledged += [f"You told me: “{text}”" for text in told]
        run.memories_used = [fact.id for fact in facts]
    if len(understood.of("thanks")) == len(understood.parts):
        run.acknowledged.append("You're welcome.")


async def _store(session: Session, stated: list[Memory]) -> list[str]:
    run, owner = session.run, session.owner
    paused = (await session.store.read(learning_settings.get, owner)).paused
    if paused or not run.options.memory:
        why = "learning is paused" if paused else "this run has no memory"
        return [await _hold_for_now(session, memory, why) for memory in stated]
    kept: list[Kept] = []
    for memory in stated:
        memory.source_run = run.id
        rivals = await rivals_of(session.finder, owner, memory)
        said = await weighed(session.critic(), memory, rivals)

        def store(db: sa.Connection, owner: str, _run: Run, said: Said = said) -> list[Learned]:
            kept.append(keep_said(db, owner, said))
            return [Learned(memory_id=kept[-1].id, change="stored")]

        await session.journal.commit(change=store)
    run.memories_learned = [memory.id for memory in kept]
    return [f"I will remember: “{memory.text}” {memory.notice or ''}".strip() for memory in kept]


async def _hold_for_now(session: Session, memory: Memory, why: str) -> str:
    run = session.run
    rivals = [edits.stated(text, "fact") for text in in_force(run)[:SHOWN] if text != memory.text]
    if run.options.memory:
        stored = await rivals_of(session.finder, session.owner, memory)
        rivals += [one for one in stored if holds(run, one.text)]
    old = (await weighed(session.critic(), memory, rivals)).outdates
    constrain(run, memory.text, old.text if old else None)
    instead = f" Here it takes the place of “{old.text}”" if old else ""
    return f"Noted for this conversation only, because {why}.{instead}"


async def _take_back(session: Session, conversation: Conversation) -> str:
    """What the turn before this one stated, or else the latest instruction."""
    run, owner = session.run, session.owner
    last = conversation.runs[-1].id if conversation.runs and run.options.memory else ""
    taught = await session.store.read(memories.taught_by, owner, last)
    if stated := [memory for memory in taught if memory.learned_from == "user"]:
        for memory in stated:
            await session.store.write(take_back, owner, memory, last)
    elif run.constraints:
        run.constraints.pop()
    else:
        return "There was nothing to take back. The Memory page lists all that I have learned."
    return "I have taken that back."


async def _judge(session: Session, conversation: Conversation, part: Part) -> str:
    """What a person said of it on purpose is not undone by a word in passing."""
    if (last := conversation.last_research) is None:
        return "There is no answer in this conversation to judge."
    before, feedback = last.feedback, Feedback(verdict="good")
    if part.kind == "right" and before:
        return f"That answer stays marked as {'wrong' if last.warning else 'right'}."
    if part.kind == "wrong":
        # A whole message is the right answer only when that is what was asked for.
        is_bare = words(part.text) == words(session.run.task) and not last.warning
        kept = before.answer if before and last.warning else None
        answer = (not is_bare and part.text) or kept
        feedback = Feedback(verdict="bad", answer=answer, note=before and before.note)
    judged = await session.store.write(give_feedback, session.owner, last.id, feedback)
    last.feedback = feedback
    verdict = "that answer as wrong" if last.warning else "that as right"
    corrected = f", and “{feedback.answer}” as right" * bool(feedback.answer)
    return " ".join([f"I have marked {verdict}{corrected}.", *judged.effects])
