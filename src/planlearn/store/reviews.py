"""Reviewed answers. Each belongs to a question's memory, and goes with that or with its source."""

import json
from collections.abc import Collection, Iterable, Sequence

import sqlalchemy as sa

from planlearn.domain.review import Review, Teaching
from planlearn.store import pools
from planlearn.store.dialect import contains, is_among
from planlearn.store.schema import memories, review_sources, reviews


def add(db: sa.Connection, owner: str, memory_id: str, new: Sequence[Review]) -> None:
    if not new:
        return
    rows = [
        one.model_dump(include={"id", "cell", "at"})
        | {"memory_id": memory_id, "owner": owner, "body": one.model_dump_json()}
        | {"was_right": one.guess and one.guess.was_right}
        for one in new
    ]
    db.execute(reviews.insert(), rows)
    links = [
        {"review_id": one.id, "source_id": source_id, "owner": owner}
        for one in new
        for source_id in set(one.sources or one.contents)  # One from a playbook knows no ids.
    ]
    if links:
        db.execute(review_sources.insert(), links)
    _recount(db, [memory_id])


def ids_of(db: sa.Connection, owner: str, memory_id: str) -> frozenset[str]:
    """Of all that a question learns from."""
    pooled = reviews.c.memory_id.in_(pools.teachers(db, owner, memory_id))
    return frozenset(db.scalars(sa.select(reviews.c.id).where(pooled)))


def of_question(db: sa.Connection, memory_id: str) -> list[Review]:
    """Oldest first."""
    bodies = sa.select(reviews.c.body).filter_by(memory_id=memory_id)
    found = db.scalars(bodies.order_by(reviews.c.at, reviews.c.id))
    return list(map(Review.model_validate_json, found))


def of_cells(db: sa.Connection, owner: str, cells: Collection[str]) -> list[Review]:
    bodies = sa.select(reviews.c.body).where(_of_cells(db, owner, cells))
    return list(map(Review.model_validate_json, db.scalars(bodies)))


def drop_cells(db: sa.Connection, owner: str, cells: Collection[str]) -> None:
    _recount(db, _drop(db, _of_cells(db, owner, cells)))


def drop_source(db: sa.Connection, owner: str, source_id: str, content: str) -> None:
    """Everyone's reviews of it, and the rules that a model may have drawn from them."""
    link = review_sources.c
    imported = (link.source_id == content) & (link.owner == owner)
    its_own = sa.select(link.review_id).where((link.source_id == source_id) | imported)
    _recount(db, _without_rules(db, _drop(db, reviews.c.id.in_(its_own))))


def hosts_of(db: sa.Connection, person: str) -> set[str]:
    """Those whose questions they have taught."""
    return set(db.scalars(sa.select(reviews.c.owner).where(_made_by(db, person)).distinct()))


def drop_person(db: sa.Connection, owner: str, person: str, cells: Collection[str]) -> None:
    """Their reviews in an owner's grids. A rule may also be from one of those `cells`, which
    someone else has reviewed since."""
    touched = db.scalars(sa.select(reviews.c.memory_id).where(_of_cells(db, owner, cells))).all()
    taught = _drop(db, (reviews.c.owner == owner) & _made_by(db, person))
    _recount(db, _without_rules(db, taught.union(touched)))


def _made_by(db: sa.Connection, person: str) -> sa.ColumnElement[bool]:
    return contains(db, reviews.c.body, f'"by":{json.dumps(person, ensure_ascii=False)}')


def _without_rules(db: sa.Connection, memory_ids: set[str]) -> set[str]:
    for memory_id in memory_ids:
        this = memories.c.id == memory_id
        taught = Teaching.model_validate(db.scalar(sa.select(memories.c.teaching).where(this)))
        without = taught.model_copy(update={"rules": [], "tried_on": 0})
        db.execute(memories.update().where(this).values(teaching=without.model_dump()))
    return memory_ids


def _of_cells(db: sa.Connection, owner: str, cells: Collection[str]) -> sa.ColumnElement[bool]:
    return (reviews.c.owner == owner) & is_among(db, reviews.c.cell, cells)


def _drop(db: sa.Connection, which: sa.ColumnElement[bool]) -> set[str]:
    return set(db.scalars(reviews.delete().where(which).returning(reviews.c.memory_id)))


def _recount(db: sa.Connection, memory_ids: Iterable[str]) -> None:
    """A question's record: its reviews, and how its answers fared in them."""
    for memory_id in memory_ids:
        outcomes = db.scalars(sa.select(reviews.c.was_right).filter_by(memory_id=memory_id)).all()
        record = {"uses": len(outcomes), "wins": outcomes.count(True)}
        counted = memories.update().filter_by(id=memory_id)
        db.execute(counted.values(**record, losses=outcomes.count(False)))
