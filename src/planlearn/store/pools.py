"""Those who have joined a shared playbook learn from each other's reviews of its questions.

No review is copied, so one that is erased, or no longer shared, is gone for all of them at once.
"""

from collections.abc import Collection

import sqlalchemy as sa

from planlearn.store.schema import memories, shares
from planlearn.store.schema import pooled_questions as pooled
from planlearn.store.shares import reaches


def join(
    db: sa.Connection, owner: str, playbook_id: str, memory_ids: Collection[str], *, teaches: bool
) -> None:
    """With none, they leave it. A later share does not change whether they agreed to teach it."""
    whose = {"owner": owner, "playbook_id": playbook_id}
    db.execute(pooled.delete().filter_by(**whose))
    if rows := [whose | {"memory_id": one, "teaches": teaches} for one in set(memory_ids)]:
        db.execute(pooled.insert(), rows)


def joined(db: sa.Connection, owner: str) -> set[str]:
    return set(db.scalars(sa.select(pooled.c.playbook_id).filter_by(owner=owner)))


def keep_only(db: sa.Connection, playbook_id: str, identities: Collection[str]) -> None:
    """The questions that the playbook still has."""
    kept = sa.select(memories.c.id).where(memories.c.identity.in_(identities))
    db.execute(
        pooled.delete().filter_by(playbook_id=playbook_id).where(pooled.c.memory_id.not_in(kept))
    )


def teachers(db: sa.Connection, owner: str, memory_id: str) -> dict[str, str]:
    """The questions whose reviews one learns from, with their owners. It is among them."""
    alike = memories.alias()
    same = (
        memories.c.identity == sa.select(alike.c.identity).filter_by(id=memory_id).scalar_subquery()
    )
    teaches = pooled.c.teaches & (shares.c.role == "review")
    members = db.execute(
        sa.select(pooled.c.playbook_id, shares.c.owner, pooled.c.owner, teaches)
        .join_from(pooled, memories)
        .join(shares, (shares.c.thing_id == pooled.c.playbook_id) & reaches(pooled.c.owner))
        .where(same)
    ).all()
    if not (ours := {book: host for book, host, member, _ in members if owner in (host, member)}):
        return {memory_id: owner}
    people = {
        owner,
        *ours.values(),
        *(one for book, _, one, does in members if does and book in ours),
    }
    theirs = sa.select(memories.c.id, memories.c.owner).filter_by(kind="question")
    return dict(db.execute(theirs.where(same, memories.c.owner.in_(people))).all())
