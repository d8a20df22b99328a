"""What lookups saw in the passages that they read."""

import sqlalchemy as sa

from planlearn.core.memory import Sighting
from planlearn.core.stamps import now
from planlearn.store.dialect import upsert
from planlearn.store.schema import sightings

MAX_QUESTION_BYTES = 1500
"""PostgreSQL cannot index a much longer one, and such a question is not asked twice."""


def put(db: sa.Connection, owner: str, run_id: str, step_id: str, sighting: Sighting) -> None:
    if len(sighting.question.encode()) > MAX_QUESTION_BYTES:
        return
    row = sighting.model_dump() | {"owner": owner, "run_id": run_id, "step_id": step_id}
    upsert(db, sightings, row | {"at": now()}, or_set={"truth": sighting.truth})


def of_run(db: sa.Connection, run_id: str) -> dict[str, Sighting]:
    """By step."""
    rows = db.execute(sa.select(sightings).where(sightings.c.run_id == run_id)).mappings()
    return {row["step_id"]: Sighting.model_validate(dict(row)) for row in rows}


def latest(db: sa.Connection, owner: str, question: str, limit: int) -> list[Sighting]:
    """Those whose truth is known, newest first."""
    query = sa.select(sightings).where(
        sightings.c.owner == owner, sightings.c.question == question, sightings.c.truth.is_not(None)
    )
    rows = db.execute(query.order_by(sightings.c.at.desc()).limit(limit)).mappings()
    return [Sighting.model_validate(dict(row)) for row in rows]


def delete(db: sa.Connection, owner: str, question: str) -> None:
    db.execute(sightings.delete().filter_by(owner=owner, question=question))
