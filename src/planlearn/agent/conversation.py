"""Gives a run what its conversation knows: the whole question, and the user's constraints."""

import asyncio
from functools import partial

from pydantic import BaseModel, Field

from planlearn import prompts
from planlearn.agent.session import Session
from planlearn.core.conversation import constraints_in, summary
from planlearn.core.follow_ups import TURNS_SEARCHED, leans_on_history, standing_alone
from planlearn.core.run import MAX_TASK_CHARS, Turn
from planlearn.core.saving import file_for_answer
from planlearn.core.text import estimate_tokens, shorten
from planlearn.store import history


class Rewritten(BaseModel):
    task: str = Field(min_length=1)


async def apply_conversation(session: Session) -> None:
    run = session.run
    task = file_for_answer(run.goal)[0] or run.goal  # Where the answer goes is not researched.
    if turns := await _turns(session):
        run.constraints = await asyncio.to_thread(constraints_in, turns)
        if run.question is None and leans_on_history(task):
            whole = await asyncio.to_thread(standing_alone, task, turns)
            task = whole or await _rewrite(session, task, turns)
    run.question = None if task == run.task else task
    run.options.history = []


async def _turns(session: Session) -> list[Turn]:
    run = session.run
    if not run.options.history:
        runs = await session.store.read(history.conversation, session.owner, run.conversation_id)
        earlier = [other for other in runs if other.created_at < run.created_at]
        return [
            Turn(said=other.goal, answer=other.short_answer or other.answer) for other in earlier
        ]
    return await asyncio.to_thread(_made_whole, run.options.history)


def _made_whole(history: list[Turn]) -> list[Turn]:
    """A caller's own history has its follow-ups as they were typed."""
    turns = history[:-TURNS_SEARCHED]
    for turn in history[-TURNS_SEARCHED:]:
        whole = leans_on_history(turn.said) and standing_alone(turn.said, turns)
        turns.append(Turn(said=whole or turn.said, answer=turn.answer))
    return turns


async def _rewrite(session: Session, task: str, turns: list[Turn]) -> str:
    model = session.critic()
    prompt = partial(prompts.render, "follow_up", task=task)
    max_tokens = 100 + estimate_tokens(task)
    room = min(
        model.room(prompt(conversation=[]), max_tokens), model.model.profile.reading_tokens // 3
    )
    said = await model.ask(
        prompt(conversation=await asyncio.to_thread(summary, turns, room)), Rewritten, max_tokens
    )
    return shorten(said.value.task, MAX_TASK_CHARS) or task
