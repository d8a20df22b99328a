"""Memories, and the history of each."""

from collections.abc import Sequence
from typing import Any

import sqlalchemy as sa

from planlearn.domain.memory import Memory, MemoryKind, Revision
from planlearn.domain.stamps import now
from planlearn.errors import NotFoundError, UsageError
from planlearn.store.schema import memories, revisions

# Built once, since they are run all the time, and building one takes longer than running it.
_WITH_IDS = sa.select(memories).where(memories.c.id.in_(sa.bindparam("ids", expanding=True)))
_NEWEST = (
    sa.select(memories).filter_by(owner=sa.bindparam("by")).order_by(memories.c.created_at.desc())
)
_TAUGHT_BY = _NEWEST.filter_by(source_run=sa.bindparam("run_id"))
_WITH_IDENTITY = _NEWEST.filter_by(kind=sa.bindparam("kind"), identity=sa.bindparam("identity"))
_EXPIRED = _NEWEST.where(
    memories.c.expires_at <= sa.bindparam("now"), memories.c.status != "retired"
)
_UPDATE = memories.update().filter_by(id=sa.bindparam("used"), owner=sa.bindparam("by"))
_COUNT_USE = _UPDATE.values(uses=memories.c.uses + 1, uses_elsewhere=memories.c.uses_elsewhere + 1)


def add(db: sa.Connection, owner: str, memory: Memory, identity: str) -> None:
    db.execute(memories.insert(), _row(memory) | {"owner": owner, "identity": identity})


def update(db: sa.Connection, owner: str, memory: Memory, identity: str | None) -> None:
    """With no `identity`, it keeps the one that it has."""
    row = _row(memory) | ({"identity": identity} if identity else {})
    db.execute(_UPDATE, row | {"used": memory.id, "by": owner})


def count_use_elsewhere(db: sa.Connection, owner: str, ids: Sequence[str]) -> None:
    """With no outing, since a standing preference would get one for every call that is made."""
    if ids:
        db.execute(_COUNT_USE, [{"used": one, "by": owner, "last_used_at": now()} for one in ids])


def delete(db: sa.Connection, owner: str, memory_id: str) -> None:
    db.execute(memories.delete().where(memories.c.owner == owner, memories.c.id == memory_id))


def get(db: sa.Connection, owner: str, memory_id: str) -> Memory:
    """The memory with this id, or with the only id that begins so."""
    begins = memories.c.id.between(memory_id, f"{memory_id}\U0010ffff")
    found = _select(db, owner, _NEWEST.where(begins).limit(2)) if memory_id else []
    if not found:
        raise NotFoundError(f"There is no memory '{memory_id}'.")
    if len(found) > 1:
        raise UsageError(f"Several memories begin with '{memory_id}'. Give more of the id.")
    return found[0]


def is_taken(db: sa.Connection, memory_id: str) -> bool:
    return bool(db.scalar(sa.select(sa.exists().where(memories.c.id == memory_id))))


def with_identity(db: sa.Connection, owner: str, kind: str, identity: str) -> Memory | None:
    found = _select(db, owner, _WITH_IDENTITY, kind=kind, identity=identity)
    return found[0] if found else None


def with_ids(db: sa.Connection, owner: str, ids: list[str]) -> list[Memory]:
    """Those that still exist, in the order of `ids`."""
    rows = db.execute(_WITH_IDS, {"ids": ids}).mappings().all() if ids else []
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
    query = _NEWEST.filter_by(kind=kind) if kind else _NEWEST
    return _select(db, owner, query.limit(limit).offset(offset))


def taught_by(db: sa.Connection, owner: str, run_id: str) -> list[Memory]:
    return _select(db, owner, _TAUGHT_BY, run_id=run_id)


def newly_expired(db: sa.Connection, owner: str) -> list[Memory]:
    return _select(db, owner, _EXPIRED, now=now())


def add_revision(db: sa.Connection, owner: str, memory_id: str, revision: Revision) -> None:
    db.execute(revisions.insert(), revision.model_dump() | {"owner": owner, "memory_id": memory_id})


def history(db: sa.Connection, memory_id: str) -> list[Revision]:
    """Oldest first."""
    query = sa.select(revisions).where(revisions.c.memory_id == memory_id).order_by(revisions.c.id)
    return [Revision.model_validate(row) for row in db.execute(query).mappings()]


def _row(memory: Memory) -> dict[str, Any]:
    return memory.model_dump(exclude={"strength"})


def _select(db: sa.Connection, owner: str, query: sa.Select[Any], **values: object) -> list[Memory]:
    rows = db.execute(query, {"by": owner, **values})
    return [Memory.model_validate(row) for row in rows.mappings()]
