"""Reviewed answers. Each belongs to a question's memory, and goes with that or with its source."""

import json
from collections.abc import Collection, Iterable, Sequence

import sqlalchemy as sa

from planlearn.domain.review import Review, Teaching
from planlearn.domain.stamps import now
from planlearn.store import pools, turns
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
    mine = sa.select(reviews.c.body).filter_by(owner=owner)
    bodies = mine.where(is_among(db, reviews.c.cell, cells))
    return list(map(Review.model_validate_json, db.scalars(bodies)))


def withdraw(db: sa.Connection, old: Sequence[Review], new: Sequence[Review]) -> None:
    """A rule that may be from one of the `old` goes with it, unless one of the `new` repeats it.
    Nothing would be left to tell whose words, or which document's, the rule has."""
    following = {one.cell: one for one in new}
    ended = {
        one.id: one.at
        for one in old
        if not (one.cell in following and following[one.cell].repeats(one))
    }
    dropping = reviews.delete().where(is_among(db, reviews.c.id, [one.id for one in old]))
    dropped = db.execute(dropping.returning(*reviews.c["id", "memory_id"])).all()
    for key, memory_id in dropped:
        taught = _teaching(db, memory_id)
        if taught.rules and key in ended and ended[key] <= (taught.ruled_at or now()):
            _without_rules(db, {memory_id})
    _recount(db, {one.memory_id for one in dropped})


def drop_source(db: sa.Connection, owner: str, source_id: str, content: str) -> None:
    """Everyone's reviews of it, and the rules that a model may have drawn from them."""
    link = review_sources.c
    imported = (link.source_id == content) & (link.owner == owner)
    its_own = sa.select(link.review_id).where((link.source_id == source_id) | imported)
    which = reviews.c.id.in_(its_own)
    for whose in turns.of_owners(db, reviews.c.owner, which):
        _recount(db, _without_rules(db, _drop(db, which & (reviews.c.owner == whose))))


def hosts_of(db: sa.Connection, person: str) -> set[str]:
    """Those whose questions they have taught."""
    return set(db.scalars(sa.select(reviews.c.owner).where(_made_by(db, person)).distinct()))


def drop_person(db: sa.Connection, owner: str, person: str) -> None:
    """Their reviews in an owner's grids."""
    _recount(db, _without_rules(db, _drop(db, (reviews.c.owner == owner) & _made_by(db, person))))


def _made_by(db: sa.Connection, person: str) -> sa.ColumnElement[bool]:
    return contains(db, reviews.c.body, f'"by":{json.dumps(person, ensure_ascii=False)}')


def _without_rules(db: sa.Connection, memory_ids: set[str]) -> set[str]:
    for memory_id in memory_ids:
        without = _teaching(db, memory_id).model_copy(update={"rules": [], "tried_on": 0})
        changing = memories.update().filter_by(id=memory_id)
        db.execute(changing.values(teaching=without.model_dump(mode="json")))
    return memory_ids


def _teaching(db: sa.Connection, memory_id: str) -> Teaching:
    stored = sa.select(memories.c.teaching).filter_by(id=memory_id)
    return Teaching.model_validate(db.scalar(stored))


def _drop(db: sa.Connection, which: sa.ColumnElement[bool]) -> set[str]:
    return set(db.scalars(reviews.delete().where(which).returning(reviews.c.memory_id)))


def _recount(db: sa.Connection, memory_ids: Iterable[str]) -> None:
    """A question's record: its reviews, and how its answers fared in them."""
    for memory_id in memory_ids:
        outcomes = db.scalars(sa.select(reviews.c.was_right).filter_by(memory_id=memory_id)).all()
        record = {"uses": len(outcomes), "wins": outcomes.count(True)}
        counted = memories.update().filter_by(id=memory_id)
        db.execute(counted.values(**record, losses=outcomes.count(False)))
