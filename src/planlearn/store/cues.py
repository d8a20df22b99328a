"""The cues by which a task finds a memory: a text to compare it with, and words to look for."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

import sqlalchemy as sa

from planlearn.domain.memory import Memory, MemoryKind
from planlearn.domain.stamps import now
from planlearn.store.dialect import contains, inner_product
from planlearn.store.schema import cues, memories

UNEMBEDDED = ""
ANCHOR_CHARS = 300
"""PostgreSQL cannot index a long value, and a task that has an anchor has its start too."""
ROWS_A_READ = 5000


class Cue(NamedTuple):
    text: str
    anchor: str | None = None
    """A task that has this in it finds the memory with no search."""
    priority: int | None = None
    """Set for a memory that bears on every task. Of those, the highest are recalled."""


Shelved = MemoryKind | Literal["retired"]
"""Retired memories are filed apart, so that they cannot crowd live ones out of a search."""
Floors = Mapping[Shelved, float]
"""The shelves to search, and the least likeness that counts on each."""


class Embedded(NamedTuple):
    id: int
    kind: Shelved
    vector: bytes


def put(db: sa.Connection, owner: str, memory: Memory, wanted: Collection[Cue]) -> None:
    """Those that the memory has already keep their vectors."""
    wanted = {cue._replace(anchor=cue.anchor and cue.anchor[:ANCHOR_CHARS]) for cue in wanted}
    kind = "retired" if memory.status == "retired" else memory.kind
    known = set()
    for row in db.execute(sa.select(cues).filter_by(memory_id=memory.id)).all():
        if (cue := Cue(row.text, row.anchor, row.priority)) in wanted and row.kind == kind:
            known.add(cue)
        else:
            db.execute(cues.delete().filter_by(id=row.id))
    parent = {"owner": owner, "memory_id": memory.id, "kind": kind, "embedder": UNEMBEDDED}
    if new := [parent | cue._asdict() for cue in wanted if cue not in known]:
        db.execute(cues.insert(), new)


def anchored_in(db: sa.Connection, owner: str, text: str) -> list[str]:
    """The ids of the memories that have an anchor which occurs in `text`."""
    found = sa.select(cues.c.memory_id).filter_by(owner=owner)
    found = found.where(cues.c.anchor > "", contains(db, text, cues.c.anchor))
    return list(db.scalars(found.order_by(cues.c.anchor, cues.c.memory_id)))


def standing(db: sa.Connection, owner: str, limit: int) -> list[str]:
    """The ids of the live memories that have the highest priorities."""
    expired = sa.exists().where(memories.c.id == cues.c.memory_id, memories.c.expires_at <= now())
    live = sa.select(cues.c.memory_id).filter_by(owner=owner).where(cues.c.kind != "retired")
    query = live.where(cues.c.priority.is_not(None), ~expired).order_by(cues.c.priority.desc())
    return list(db.scalars(query.limit(limit)))


def sharing(
    db: sa.Connection,
    owner: str,
    words: Sequence[str],
    kinds: Collection[Shelved],
    limit: int,
    unless_embedded_by: str | None = None,
) -> dict[str, float]:
    """The share of `words` in each of the memories that have most of them."""
    found = sum(
        (sa.case((contains(db, cues.c.text, word), 1), else_=0) for word in words), sa.literal(0)
    )
    query = sa.select(cues.c.memory_id, found).where(cues.c.kind.in_(kinds), found > 0)
    whose = _pending(owner, unless_embedded_by) if unless_embedded_by else cues.c.owner == owner
    rows = db.execute(query.where(whose).order_by(found.desc()).limit(limit)).all()
    return {memory_id: count / len(words) for memory_id, count in reversed(rows)}


def count_pending(db: sa.Connection, owner: str, embedder: str) -> int:
    return db.scalar(sa.select(sa.func.count()).where(_pending(owner, embedder))) or 0


def next_pending(db: sa.Connection, owner: str, embedder: str, limit: int) -> dict[int, str]:
    rows = db.execute(
        sa.select(cues.c.id, cues.c.text).where(_pending(owner, embedder)).limit(limit)
    )
    return {row.id: row.text for row in rows}


def put_vectors(db: sa.Connection, owner: str, embedder: str, by_id: dict[int, bytes]) -> None:
    """Each cue gets a new id. An owner's writes take turns and no id is used twice, so whoever has
    the vectors up to one id needs only those after it."""
    old = db.execute(cues.delete().where(cues.c.id.in_(by_id)).returning(cues)).mappings()
    rows = [{**row, "embedder": embedder, "vector": by_id[row["id"]]} for row in old]
    for row in rows:
        del row["id"]
    if rows:
        db.execute(cues.insert(), rows)


def nearest(
    db: sa.Connection,
    owner: str,
    embedder: str,
    vector: bytes,
    floors: Floors,
    limit: int,
) -> list[tuple[str, float]]:
    """The memory and the cosine of each. PostgreSQL only, where no process keeps vectors."""
    cosine = inner_product(db, cues.c.vector, vector).label("cosine")
    query = sa.select(cues.c.memory_id, cosine).filter_by(owner=owner, embedder=embedder)
    is_near = cues.c.kind.in_(list(floors)) & (cosine >= sa.case(dict(floors), value=cues.c.kind))
    rows = db.execute(query.where(is_near).order_by(cosine.desc()).limit(limit))
    return [(row.memory_id, row.cosine) for row in rows]


def embedded_after(
    db: sa.Connection, owner: str, embedder: str, last_id: int
) -> Iterator[list[Embedded]]:
    """In the order of their ids, a part at a time."""
    mine = sa.select(*cues.c[Embedded._fields]).filter_by(owner=owner, embedder=embedder)
    for rows in db.execute(mine.where(cues.c.id > last_id).order_by("id")).partitions(ROWS_A_READ):
        yield [Embedded(*row) for row in rows]


def memories_of(db: sa.Connection, ids: Sequence[int]) -> dict[int, str]:
    """The memory of each of these cues that still exists."""
    rows = db.execute(sa.select(cues.c.id, cues.c.memory_id).where(cues.c.id.in_(ids)))
    return {row.id: row.memory_id for row in rows}


def _pending(owner: str, embedder: str) -> sa.ColumnElement[bool]:
    """As two ranges, which the index can serve, where "not equal" would read every row."""
    mine = cues.c.owner == owner
    return (mine & (cues.c.embedder < embedder)) | (mine & (cues.c.embedder > embedder))
