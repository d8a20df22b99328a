"""Memories, and the history of each."""

from collections.abc import Sequence
from typing import Any

import sqlalchemy as sa

from planlearn.domain.memory import Memory, MemoryKind, Revision
from planlearn.domain.stamps import now
from planlearn.errors import NotFoundError, UsageError
from planlearn.store.schema import memories, revisions
from planlearn.store.statements import kept

_A_FACT = sa.select(memories.c.id).filter_by(owner=sa.bindparam("owner"), kind="fact").limit(1)


def add(db: sa.Connection, owner: str, memory: Memory, identity: str) -> None:
    db.execute(memories.insert(), _row(memory) | {"owner": owner, "identity": identity})


def update(db: sa.Connection, owner: str, memory: Memory, identity: str | None) -> None:
    """With no `identity`, it keeps the one that it has."""
    row = _row(memory) | ({"identity": identity} if identity else {})
    db.execute(memories.update().filter_by(id=memory.id, owner=owner).values(row))


def count_use_elsewhere(db: sa.Connection, owner: str, ids: Sequence[str]) -> None:
    """With no outing, since a standing preference would get one for every call that is made."""
    if ids:
        used = memories.update().where(memories.c.owner == owner, memories.c.id.in_(ids))
        counts = {name: memories.c[name] + 1 for name in ("uses", "uses_elsewhere")}
        db.execute(used.values(last_used_at=now(), **counts))


def delete(db: sa.Connection, owner: str, memory_id: str) -> None:
    db.execute(memories.delete().where(memories.c.owner == owner, memories.c.id == memory_id))


def get(db: sa.Connection, owner: str, memory_id: str) -> Memory:
    """The memory with this id, or with the only id that begins so."""
    begins = memories.c.id.between(memory_id, f"{memory_id}\U0010ffff")
    found = _select(db, _newest(owner).where(begins).limit(2)) if memory_id else []
    if not found:
        raise NotFoundError(f"There is no memory '{memory_id}'.")
    if len(found) > 1:
        raise UsageError(f"Several memories begin with '{memory_id}'. Give more of the id.")
    return found[0]


def is_taken(db: sa.Connection, memory_id: str) -> bool:
    return bool(db.scalar(sa.select(sa.exists().where(memories.c.id == memory_id))))


def with_identity(db: sa.Connection, owner: str, kind: str, identity: str) -> Memory | None:
    found = _select(db, _newest(owner).filter_by(kind=kind, identity=identity))
    return found[0] if found else None


def with_ids(db: sa.Connection, owner: str, ids: list[str]) -> list[Memory]:
    """Those that still exist, in the order of `ids`."""
    rows = db.execute(sa.select(memories).where(memories.c.id.in_(ids))).mappings()
    found = {row["id"]: Memory.model_validate(row) for row in rows if row["owner"] == owner}
    return [found[memory_id] for memory_id in dict.fromkeys(ids) if memory_id in found]


def of_owner(
    db: sa.Connection,
    owner: str,
    kind: MemoryKind | None = None,
    limit: int | None = None,
    offset: int = 0,
) -> list[Memory]:
    """Newest first."""
    return _select(db, _of_owner(db, owner, kind, limit, offset))


def has_facts(db: sa.Connection, owner: str) -> bool:
    return bool(db.scalar(_A_FACT, {"owner": owner}))


def taught_by(db: sa.Connection, owner: str, run_id: str) -> list[Memory]:
    return _select(db, _newest(owner).filter_by(source_run=run_id))


def newly_expired(db: sa.Connection, owner: str) -> list[Memory]:
    has_expired = (memories.c.expires_at <= now()) & (memories.c.status != "retired")
    return _select(db, _newest(owner).where(has_expired))


def add_revision(db: sa.Connection, owner: str, memory_id: str, revision: Revision) -> None:
    db.execute(revisions.insert(), revision.model_dump() | {"owner": owner, "memory_id": memory_id})


def history(db: sa.Connection, memory_id: str) -> list[Revision]:
    """Oldest first."""
    query = sa.select(revisions).where(revisions.c.memory_id == memory_id).order_by(revisions.c.id)
    return [Revision.model_validate(row) for row in db.execute(query).mappings()]


@kept
def _of_owner(
    _db: sa.Connection, owner: str, kind: MemoryKind | None, limit: int | None, offset: int
) -> sa.Select[Any]:
    query = _newest(owner).filter_by(kind=kind) if kind else _newest(owner)
    return query.limit(limit).offset(offset)


def _row(memory: Memory) -> dict[str, Any]:
    teaching = memory.model_dump(include={"teaching"}, mode="json")
    return memory.model_dump(exclude={"strength"}) | teaching


def _newest(owner: str) -> sa.Select[Any]:
    return sa.select(memories).filter_by(owner=owner).order_by(memories.c.created_at.desc())


def _select(db: sa.Connection, query: sa.Select[Any]) -> list[Memory]:
    return [Memory.model_validate(row) for row in db.execute(query).mappings()]
