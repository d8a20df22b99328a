"""Finds the run that records another agent's call, by the id that its model gave the reply."""

import sqlalchemy as sa

from planlearn.core.run import Run
from planlearn.store.runs import with_key
from planlearn.store.schema import runs

MAX_ID_CHARS = 200


def name(db: sa.Connection, owner: str, run_id: str, response_id: str) -> None:
    """Some servers use an id again, and it then means the latest reply."""
    mine, key = runs.update().filter_by(owner=owner), _key(response_id)
    db.execute(mine.filter_by(idempotency_key=key).values(idempotency_key=None))
    db.execute(mine.filter_by(id=run_id).values(idempotency_key=key))


def with_response(db: sa.Connection, owner: str, response_id: str) -> Run | None:
    return with_key(db, owner, _key(response_id))


def _key(response_id: str) -> str:
    """With a line break, which the Idempotency-Key of a request cannot have."""
    return f"response\n{response_id[-MAX_ID_CHARS:]}"
