"""Recall: what does the conversation add to this task, and is there a pattern for it?"""

import time

from planlearn.agent.conversation import apply_conversation
from planlearn.agent.session import Session
from planlearn.core.events import Recalled
from planlearn.core.text import words
from planlearn.memory.record import Fit, best_fit
from planlearn.memory.wording import may_be_more_than_a_name
from planlearn.tools import TOOL_VERSIONS


async def recall(session: Session) -> None:
    run = session.run
    if run.plan.steps:
        return
    await apply_conversation(session)
    started = time.perf_counter()
    fit = await recall_patterns(session)
    run.memories_used = [fit.memory.id] if fit else []
    milliseconds = round(1000 * (time.perf_counter() - started), 1)
    await session.journal.commit(Recalled(memory_ids=run.memories_used, milliseconds=milliseconds))


async def recall_patterns(session: Session) -> Fit | None:
    # A stored plan knows nothing of constraints that a planner would heed.
    constrained = session.run.constraints and session.planner_profile.reasons
    if constrained or not session.run.options.memory:
        return None
    fit = await session.store.read(best_fit, session.owner, session.run.goal, TOOL_VERSIONS)
    doubtful = filter(may_be_more_than_a_name, fit.values.values() if fit else [])
    return fit if all([await _is_in_a_source(session, value) for value in doubtful]) else None


async def _is_in_a_source(session: Session, name: str) -> bool:
    phrase = " ".join(words(name))
    hits = await session.shelf.search(name, 10, naming=name)
    return any(
        phrase in " ".join(words(f"{hit.passage.caption} {hit.passage.text}")) for hit in hits
    )
