"""Recall: is there a pattern for this task?"""

import time

from planlearn.agent.session import Session
from planlearn.core.events import Recalled
from planlearn.memory.record import Fit, best_fit
from planlearn.tools import TOOL_VERSIONS


async def recall(session: Session) -> None:
    run = session.run
    if run.plan.steps:
        return
    started = time.perf_counter()
    fit = await recall_patterns(session)
    run.memories_used = [fit.memory.id] if fit else []
    milliseconds = round(1000 * (time.perf_counter() - started), 1)
    await session.journal.commit(Recalled(memory_ids=run.memories_used, milliseconds=milliseconds))


async def recall_patterns(session: Session) -> Fit | None:
    if not session.run.options.memory:
        return None
    return await session.store.read(best_fit, session.owner, session.run.task, TOOL_VERSIONS)
