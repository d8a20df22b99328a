"""The runs that made or used each memory."""

import sqlalchemy as sa

from planlearn.domain.memory import Outing
from planlearn.store.dialect import insert_missing
from planlearn.store.schema import outings


def add(db: sa.Connection, owner: str, memory_id: str, outing: Outing) -> None:
    row = outing.model_dump() | {"owner": owner, "memory_id": memory_id}
    insert_missing(db, outings, [row])


def of_memory(db: sa.Connection, memory_id: str) -> list[Outing]:
    query = sa.select(outings).where(outings.c.memory_id == memory_id).order_by(outings.c.at)
    return [Outing.model_validate(row) for row in db.execute(query).mappings()]


def has(db: sa.Connection, memory_id: str, **values: object) -> bool:
    found = sa.select(outings.c.run_id).filter_by(memory_id=memory_id, **values)
    return db.scalar(found.limit(1)) is not None


def confirm(db: sa.Connection, owner: str, run_id: str, confirmed: bool | None) -> list[str]:
    """Put a verdict on the outings that gave the run's result, and give their memories' ids."""
    gave_result = (outings.c.owner == owner) & (outings.c.run_id == run_id) & outings.c.answered
    db.execute(outings.update().where(gave_result).values(confirmed=confirmed))
    return list(db.scalars(sa.select(outings.c.memory_id).where(gave_result)))
