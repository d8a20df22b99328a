"""What another agent's call to its model leaves behind: a run with no plan, and what was told."""

from collections.abc import Sequence

import sqlalchemy as sa

from planlearn.core.budget import Usage
from planlearn.core.errors import NotFoundError
from planlearn.core.events import StatusChanged
from planlearn.core.memory import Memory, Outing
from planlearn.core.run import Answer, Run
from planlearn.core.wrapped import Call, Response
from planlearn.memory.identity import digest
from planlearn.memory.record import keep
from planlearn.memory.wording import normal
from planlearn.store import history, learning_settings, memories, outings, runs, wrapped

RUNS_LOOKED_AT = 20


def begin(
    db: sa.Connection,
    owner: str,
    agent: str,
    call: Call,
    recalled: Sequence[str],
    told: Sequence[Memory],
) -> None:
    """Before any reply, so that the user's words are kept even if none comes."""
    run = Run(id=call.run_id, task=call.said, agent=agent, model=call.model, created_at=call.at)
    run.memories_used = list(recalled)
    run.set_status("unanswered")
    if before := _run_before(db, owner, agent, call):
        run.conversation_id = before.conversation_id
    if (recalled or told) and not learning_settings.get(db, owner).paused:
        memories.count_use_elsewhere(db, owner, recalled)
        taught = (memory.model_copy(update={"source_run": run.id}) for memory in told)
        run.memories_learned = [keep(db, owner, memory)[0].id for memory in taught]
    runs.create(db, owner, run)


def end(db: sa.Connection, owner: str, run_id: str, response: Response) -> None:
    """A stream may end more than once, with more each time."""
    try:
        run = runs.get(db, owner, run_id)
    except NotFoundError:  # It was erased while the model wrote.
        return
    is_first = run.status != "answered"
    run.set_answer(Answer(answer=response.text, lead=response.text))
    run.set_status("answered")
    run.usage = Usage(
        model_calls=1,
        input_tokens=response.input_tokens,
        output_tokens=response.output_tokens,
        cost_usd=None,
        seconds=round((response.at - run.created_at).total_seconds(), 3),
    )
    runs.save(db, owner, run, 0, [StatusChanged(status=run.status)] * is_first)
    if response.id:
        wrapped.name(db, owner, run.id, response.id)


def add_outings(db: sa.Connection, owner: str, run: Run) -> None:
    """Only a call that gets a verdict needs them. Its uses are counted already."""
    task = digest(normal(run.task).lower())
    for memory in memories.with_ids(db, owner, run.memories_used):
        outing = Outing(run_id=run.id, task=task, recalled=False, answered=True, passed=None)
        outings.add(db, owner, memory.id, outing)


def _run_before(db: sa.Connection, owner: str, agent: str, call: Call) -> Run | None:
    if call.follows:
        return wrapped.with_response(db, owner, call.follows)
    recent = history.recent(db, owner, RUNS_LOOKED_AT) if call.said_before else []
    return next((run for run in recent if (run.agent, run.task) == (agent, call.said_before)), None)
