"""A sandbox is an owner with a copy of a user's memory, for runs that must not change that."""

import secrets

import sqlalchemy as sa

from planlearn.domain.owners import SANDBOX_MARK
from planlearn.store import erasure
from planlearn.store.schema import cues, learning_settings, memories, outings, runs


def of_owner(db: sa.Connection, owner: str) -> list[str]:
    first, last = f"{owner}{SANDBOX_MARK}", f"{owner}{SANDBOX_MARK}\U0010ffff"
    found = (sa.select(t.c.owner).where(t.c.owner.between(first, last)) for t in (memories, runs))
    return list(db.scalars(sa.union(*found)))


def fill(db: sa.Connection, owner: str, sandbox: str) -> None:
    """Each copy's id begins with its original's, so that one finds the other."""
    discard(db, sandbox)
    tag = f"-{secrets.token_hex(4)}"
    for table, key in ((memories, "id"), (outings, "memory_id"), (cues, "memory_id")):
        copied = {column.name: column for column in table.c if column.name != "id"}
        columns = {**copied, "owner": sa.literal(sandbox), key: table.c[key] + tag}
        originals = sa.select(*columns.values()).where(table.c.owner == owner)
        db.execute(table.insert().from_select(list(columns), originals))


def discard(db: sa.Connection, sandbox: str) -> None:
    if SANDBOX_MARK not in sandbox:
        raise ValueError("only a sandbox can be discarded")
    erasure.delete_history_and_memory(db, sandbox)
    db.execute(learning_settings.delete().filter_by(owner=sandbox))
