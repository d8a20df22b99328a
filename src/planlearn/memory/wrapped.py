"""What another agent's call to its model leaves behind: a run with no plan, and what was told."""

from collections.abc import Sequence
from dataclasses import dataclass

import sqlalchemy as sa

from planlearn.domain.budget import Usage
from planlearn.domain.events import StatusChanged
from planlearn.domain.memory import Outing
from planlearn.domain.run import Run
from planlearn.domain.wrapped import Call, Response
from planlearn.memory.identity import digest
from planlearn.memory.replacing import Said, keep_said
from planlearn.memory.wording import normal
from planlearn.store import history, learning_settings, memories, outings, runs, wrapped

RUNS_LOOKED_AT = 20


@dataclass
class Entry:
    owner: str
    agent: str
    call: Call
    recalled: Sequence[str]
    response: Response | None = None
    is_stored: bool = False


def record(db: sa.Connection, entry: Entry) -> None:
    """With no response, so that the user's words are kept even if none comes; and then again."""
    owner, response = entry.owner, entry.response
    exists = runs.epoch_of(db, entry.call.run_id) is not None  # A commit can seem to have failed.
    if not (entry.is_stored or exists):
        run = _begun(db, entry)
        if response:
            _answer(run, response)
        key = wrapped.free_key(db, owner, response.id) if response and response.id else None
        runs.create(db, owner, run, key)
    elif response and exists:  # Or it was erased since.
        run = runs.get(db, owner, entry.call.run_id)
        changed = [StatusChanged(status="answered")] * (run.status != "answered")
        _answer(run, response)
        runs.save(db, owner, run, 0, changed)
        if response.id:
            wrapped.name(db, owner, run.id, response.id)


def note_heard(db: sa.Connection, owner: str, run_id: str, stated: Sequence[Said]) -> None:
    """Keep what a call's message stated, unless that was done or the call erased meanwhile."""
    if runs.epoch_of(db, run_id) is None or not (run := runs.get(db, owner, run_id)).unheard:
        return
    for said in stated:
        said.memory.source_run, said.memory.stated_at = run.id, run.created_at
        run.memories_learned.append(keep_said(db, owner, said).id)
    run.unheard = None
    runs.amend(db, run)


def conversation_id(owner: str, theirs: str) -> str:
    """Ours, for a conversation that the model's server keeps."""
    return digest("conversation", owner, theirs)[:16]


def _begun(db: sa.Connection, entry: Entry) -> Run:
    owner, call = entry.owner, entry.call
    run = Run(id=call.run_id, task=call.said, agent=entry.agent, model=call.model)
    run.created_at, run.memories_used = call.at, list(entry.recalled)
    run.set_status("unanswered")
    if call.conversation:
        run.conversation_id = conversation_id(owner, call.conversation)
    elif before := _run_before(db, owner, entry.agent, call):
        run.conversation_id = before.conversation_id
    if not learning_settings.get(db, owner).paused:
        memories.count_use_elsewhere(db, owner, entry.recalled)
        run.unheard = call.server.digest if call.server and call.is_new and call.said else None
    return run


def _answer(run: Run, response: Response) -> None:
    run.answer = run.lead = response.text
    run.set_status("answered")
    run.usage = Usage(
        model_calls=1,
        input_tokens=response.input_tokens,
        output_tokens=response.output_tokens,
        cost_usd=None,
        seconds=round((response.at - run.created_at).total_seconds(), 3),
    )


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
