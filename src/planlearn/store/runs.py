"""Runs and their events. Whoever executes a run writes with the epoch that it was given."""

from collections.abc import Callable, Sequence

import sqlalchemy as sa

from planlearn.domain.events import Event, Payload, StatusChanged, StepFinished
from planlearn.domain.run import RESUMABLE, UNFINISHED, Feedback, Run, Status
from planlearn.domain.stamps import now
from planlearn.errors import ConflictError, NotFoundError, UsageError
from planlearn.store import spending
from planlearn.store.dialect import insert_missing
from planlearn.store.schema import cited_texts, events, outings, runs

_CHECKPOINT_TABLES = {
    "sqlite": ("checkpoints", "writes"),
    "postgresql": ("checkpoints", "checkpoint_blobs", "checkpoint_writes"),
}

# Built once, since every cell of a grid needs them.
_KEY, _OWNER = sa.bindparam("key", type_=sa.Text), sa.bindparam("whose", type_=sa.Text)
_BY_ID = sa.select(runs.c.body).filter_by(id=_KEY, owner=_OWNER)
_BY_KEY = sa.select(runs.c.body).filter_by(idempotency_key=_KEY, owner=_OWNER)
_SAVE = runs.update().filter_by(id=_KEY, epoch=sa.bindparam("held"))
_NEXT_EPOCH = (
    runs.update().filter_by(id=_KEY).values(epoch=runs.c.epoch + 1).returning(runs.c.epoch)
)
_LAST_SEQ = sa.select(sa.func.max(events.c.seq)).filter_by(run_id=_KEY)
_ADD_RUN, _ADD_EVENTS = runs.insert(), events.insert()

Permit = Callable[[sa.Connection], None]
"""Raises ConflictError once the queue has given its holder's job to another process."""


class OwnershipLostError(ConflictError):
    """The run was cancelled, or taken over, after this writer claimed it."""


def create(db: sa.Connection, owner: str, run: Run, idempotency_key: str | None = None) -> None:
    row = run.model_dump(include={"id", "task", "status", "conversation_id", "created_at"})
    row |= {"owner": owner, "idempotency_key": idempotency_key, "epoch": 0}
    db.execute(_ADD_RUN, row | {"body": run.model_dump_json()})
    spending.open_for(db, owner, run, idempotency_key)
    _append(db, owner, run.id, [StatusChanged(status=run.status)])


def get(db: sa.Connection, owner: str, run_id: str) -> Run:
    body = db.scalar(_BY_ID, {"key": run_id, "whose": owner})
    if body is None:
        raise NotFoundError(f"There is no run '{run_id}'.")
    return Run.model_validate_json(body)


def find(db: sa.Connection, owner: str, prefix: str) -> Run:
    """The run with this id, or with the only id that begins so."""
    begins = runs.c.id.startswith(prefix, autoescape=True)
    ids = db.scalars(sa.select(runs.c.id).where(runs.c.owner == owner, begins).limit(2)).all()
    if len(ids) > 1:
        raise UsageError(f"Several runs begin with '{prefix}'. Give more of the id.")
    return get(db, owner, ids[0] if ids and prefix else prefix)


def with_key(db: sa.Connection, owner: str, idempotency_key: str) -> Run | None:
    body = db.scalar(_BY_KEY, {"key": idempotency_key, "whose": owner})
    return Run.model_validate_json(body) if body else None


def claim(
    db: sa.Connection,
    owner: str,
    run_id: str,
    *,
    even_if_ended: bool = False,
    permit: Permit | None = None,
) -> tuple[Run, int]:
    """Become the run's one writer. Whoever held an earlier epoch can write no more.

    A run that failed or ran out of budget goes on only when a person asks for that.
    """
    if permit:
        permit(db)
    run = get(db, owner, run_id)
    if run.status not in (RESUMABLE if even_if_ended else UNFINISHED):
        raise ConflictError(f"Run {run_id} is already {run.status}, so there is nothing to resume.")
    return run, _next_epoch(db, run_id)


def epoch_of(db: sa.Connection, run_id: str) -> int | None:
    epoch: int | None = db.scalar(sa.select(runs.c.epoch).filter_by(id=run_id))
    return epoch


def save(
    db: sa.Connection, owner: str, run: Run, epoch: int, payloads: Sequence[Payload]
) -> list[Event]:
    """Store the run's state with the events that led to it, and keep the texts that they cite."""
    state = {"status": run.status, "body": run.model_dump_json()}
    if not db.execute(_SAVE, {"key": run.id, "held": epoch, **state}).rowcount:
        raise OwnershipLostError(f"Run {run.id} was cancelled or taken over.")
    versions = {
        evidence.version
        for payload in payloads
        if isinstance(payload, StepFinished) and payload.step.outcome
        for evidence in payload.step.outcome.evidence
    }
    cited = [{"run_id": run.id, "owner": owner, "version": version} for version in versions]
    insert_missing(db, cited_texts, cited)
    if run.status not in UNFINISHED and not run.options.plain_cell:  # That enters no graph.
        drop_checkpoints(db, run.id)
    return _append(db, owner, run.id, payloads)


def cancel(db: sa.Connection, owner: str, run_id: str) -> Run:
    run = get(db, owner, run_id)
    return run if run.status == "cancelled" else _take_over(db, owner, run_id, "cancelled")


def set_feedback(db: sa.Connection, owner: str, run_id: str, feedback: Feedback) -> Run:
    run = get(db, owner, run_id)
    if run.status not in ("answered", "unanswered"):
        raise ConflictError(f"Run {run_id} is {run.status}, so it has no result to judge.")
    run.feedback = feedback
    amend(db, run)
    return run


def doubt(db: sa.Connection, run_id: str) -> None:
    """That it passed its own checks is no longer a win for the memories that gave its result."""
    db.execute(outings.update().filter_by(run_id=run_id, answered=True).values(passed=None))


def amend(db: sa.Connection, run: Run) -> None:
    """For a run that has ended, and so has no writer."""
    db.execute(runs.update().where(runs.c.id == run.id).values(body=run.model_dump_json()))


def fail(db: sa.Connection, owner: str, run_id: str, error: str) -> Run:
    return _take_over(db, owner, run_id, "failed", error)


def events_after(db: sa.Connection, owner: str, run_id: str, seq: int) -> list[Event]:
    rows = db.execute(
        sa.select(events.c.seq, events.c.at, events.c.data)
        .where(events.c.run_id == run_id, events.c.owner == owner, events.c.seq > seq)
        .order_by(events.c.seq)
    )
    return [Event.model_validate(row) for row in rows.mappings()]


def drop_checkpoints(db: sa.Connection, run_id: str) -> None:
    for table in checkpoint_tables(db):
        db.execute(sa.text(f"DELETE FROM {table} WHERE thread_id = :id"), {"id": run_id})


def checkpoint_tables(db: sa.Connection) -> tuple[str, ...]:
    """None, until LangGraph has first run and made them."""
    names = _CHECKPOINT_TABLES[db.dialect.name]
    return names if sa.inspect(db).has_table(names[-1]) else ()


def _take_over(
    db: sa.Connection, owner: str, run_id: str, status: Status, error: str | None = None
) -> Run:
    """Change an unfinished run's status from outside, which fences off whoever was writing it."""
    run = get(db, owner, run_id)
    if run.status not in UNFINISHED:
        raise ConflictError(f"Run {run_id} has already ended as {run.status}.")
    run.withdraw_unfinished()
    run.set_status(status)
    run.error = error
    save(db, owner, run, _next_epoch(db, run_id), [StatusChanged(status=status)])
    return run


def _next_epoch(db: sa.Connection, run_id: str) -> int:
    return int(db.execute(_NEXT_EPOCH, {"key": run_id}).scalar_one())


def _append(db: sa.Connection, owner: str, run_id: str, payloads: Sequence[Payload]) -> list[Event]:
    if not payloads:
        return []
    last = db.scalar(_LAST_SEQ, {"key": run_id}) or 0
    added = [Event(seq=seq, at=now(), data=data) for seq, data in enumerate(payloads, last + 1)]
    whose = {"run_id": run_id, "owner": owner}
    rows = [{**whose, **dict(one), "data": one.data.model_dump(mode="json")} for one in added]
    db.execute(_ADD_EVENTS, rows)
    return added
