"""Finds the run that records another agent's call, by the id that its model gave the reply."""

import sqlalchemy as sa

from planlearn.domain.run import Run
from planlearn.store.runs import with_key
from planlearn.store.schema import runs

MAX_ID_CHARS = 200
RUNS_LOOKED_AT = 1000


def free_key(db: sa.Connection, owner: str, response_id: str) -> str:
    """The idempotency key for its run. Some servers use an id again, for a later reply."""
    key = _key(response_id)
    db.execute(
        runs.update().filter_by(owner=owner, idempotency_key=key).values(idempotency_key=None)
    )
    return key


def name(db: sa.Connection, owner: str, run_id: str, response_id: str) -> None:
    key = free_key(db, owner, response_id)
    db.execute(runs.update().filter_by(owner=owner, id=run_id).values(idempotency_key=key))


def with_response(db: sa.Connection, owner: str, response_id: str) -> Run | None:
    return with_key(db, owner, _key(response_id))


def unheard(db: sa.Connection, owner: str) -> list[Run]:
    """The calls that are still to be learned from, oldest first."""
    newest = sa.select(runs.c.body, runs.c.created_at).filter_by(owner=owner)
    recent = newest.order_by(runs.c.created_at.desc()).limit(RUNS_LOOKED_AT).subquery()
    due = sa.select(recent.c.body).where(recent.c.body.contains('"unheard":"'))
    return list(map(Run.model_validate_json, db.scalars(due.order_by(recent.c.created_at))))


def last_task(db: sa.Connection, owner: str, conversation_id: str) -> str:
    tasks = sa.select(runs.c.task).filter_by(owner=owner, conversation_id=conversation_id)
    return db.scalar(tasks.order_by(runs.c.created_at.desc()).limit(1)) or ""


def _key(response_id: str) -> str:
    """With a line break, which the Idempotency-Key of a request cannot have."""
    return f"response\n{response_id[-MAX_ID_CHARS:]}"
