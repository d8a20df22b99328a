"""Memories, and the anchors by which a task finds the patterns that might fit it."""

from collections.abc import Iterable

import sqlalchemy as sa
from sqlalchemy.dialects.sqlite import insert

from planlearn.core.errors import NotFoundError
from planlearn.core.memory import Memory, Outing
from planlearn.store.schema import anchors, memories, outings


def add(db: sa.Connection, owner: str, memory: Memory, identity: str) -> None:
    db.execute(memories.insert().values(owner=owner, identity=identity, **memory.model_dump()))


def update(db: sa.Connection, owner: str, memory: Memory) -> None:
    mine = (memories.c.owner == owner) & (memories.c.id == memory.id)
    db.execute(memories.update().where(mine).values(**memory.model_dump()))


def add_anchors(db: sa.Connection, owner: str, memory_id: str, texts: Iterable[str]) -> None:
    rows = [{"owner": owner, "memory_id": memory_id, "anchor": text} for text in texts]
    db.execute(insert(anchors).on_conflict_do_nothing(), rows)


def anchored_in(db: sa.Connection, owner: str, text: str) -> list[Memory]:
    """The patterns that have an anchor which occurs in `text`."""
    found = sa.select(anchors.c.memory_id).where(
        anchors.c.owner == owner, sa.func.instr(text, anchors.c.anchor) > 0
    )
    return _select(db, owner, memories.c.id.in_(found))


def with_identity(db: sa.Connection, owner: str, kind: str, identity: str) -> Memory | None:
    found = _select(db, owner, (memories.c.kind == kind) & (memories.c.identity == identity))
    return found[0] if found else None


def with_ids(db: sa.Connection, owner: str, ids: list[str]) -> list[Memory]:
    return sorted(_select(db, owner, memories.c.id.in_(ids)), key=lambda found: ids.index(found.id))


def of_owner(db: sa.Connection, owner: str) -> list[Memory]:
    return _select(db, owner, sa.true())


def add_outing(db: sa.Connection, owner: str, memory_id: str, outing: Outing) -> None:
    row = insert(outings).values(owner=owner, memory_id=memory_id, **outing.model_dump())
    db.execute(row.on_conflict_do_nothing())


def outings_of(db: sa.Connection, memory_id: str) -> list[Outing]:
    rows = db.execute(sa.select(outings).where(outings.c.memory_id == memory_id))
    return [Outing.model_validate(row) for row in rows.mappings()]


def confirm_outings(
    db: sa.Connection, owner: str, run_id: str, confirmed: bool | None
) -> list[Memory]:
    """Put a verdict on the outings that gave the run's result, and give their memories."""
    gave_result = (outings.c.owner == owner) & (outings.c.run_id == run_id) & outings.c.answered
    db.execute(outings.update().where(gave_result).values(confirmed=confirmed))
    return _select(db, owner, memories.c.id.in_(sa.select(outings.c.memory_id).where(gave_result)))


def _select(db: sa.Connection, owner: str, condition: sa.ColumnElement[bool]) -> list[Memory]:
    query = sa.select(memories).where(memories.c.owner == owner, condition)
    rows = db.execute(query.order_by(memories.c.created_at.desc()))
    return [Memory.model_validate(row) for row in rows.mappings()]


def get(db: sa.Connection, owner: str, memory_id: str) -> Memory:
    found = with_ids(db, owner, [memory_id])
    if not found:
        raise NotFoundError(f"There is no memory '{memory_id}'.")
    return found[0]


def delete(db: sa.Connection, owner: str, memory_id: str) -> None:
    db.execute(memories.delete().where(memories.c.id == get(db, owner, memory_id).id))
