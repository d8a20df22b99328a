"""Insights. An owner's writes go one at a time, so their ids are committed in order, and a stream
can go on from the last that it sent."""

import json
from collections.abc import Collection

import sqlalchemy as sa

from planlearn.domain.insight import Insight, InsightKind, NewInsight
from planlearn.domain.stamps import now
from planlearn.errors import NotFoundError
from planlearn.store import turns
from planlearn.store.dialect import may_contain
from planlearn.store.schema import insights


def add(db: sa.Connection, owner: str, insight: NewInsight) -> int:
    new = insights.insert().values(owner=owner, **insight.model_dump())
    return int(db.execute(new.returning(insights.c.id)).scalar_one())


def get(db: sa.Connection, insight_id: int) -> Insight:
    found = db.execute(sa.select(insights).filter_by(id=insight_id))
    return Insight.model_validate(found.mappings().one())


def drop_quotes(db: sa.Connection, owner: str | None, name: str, versions: Collection[str]) -> None:
    """The changes that quote a source which has left the library: one owner's, or everyone's."""

    def is_its(said: dict[str, str] | None) -> bool:
        return bool(said and ((owner and said["source"] == name) or said["version"] in versions))

    marks = [json.dumps(one) for one in (name, *versions)]
    which = insights.c.changes.is_not(None) & may_contain(
        db, sa.cast(insights.c.changes, sa.Text), marks
    )
    for whose in [owner] if owner else turns.of_owners(db, insights.c.owner, which):
        found = sa.select(*insights.c["id", "changes"]).where(which).filter_by(owner=whose)
        for key, changes in db.execute(found).all():
            kept = [one for one in changes if not (is_its(one["before"]) or is_its(one["after"]))]
            if kept != changes:
                db.execute(insights.update().filter_by(id=key).values(changes=kept))


def was_raised(
    db: sa.Connection,
    kind: InsightKind,
    *,
    memory_id: str | None = None,
    run_ids: list[str] | None = None,
) -> bool:
    about = insights.c.run_id.in_(run_ids) if run_ids else insights.c.memory_id == memory_id
    return bool(db.scalar(sa.select(sa.exists().where(insights.c.kind == kind, about))))


def recent(db: sa.Connection, owner: str, limit: int, after: int) -> list[Insight]:
    mine = sa.select(insights).where(insights.c.owner == owner, insights.c.id > after)
    rows = db.execute(mine.order_by(insights.c.id.desc()).limit(limit))
    return [Insight.model_validate(row) for row in rows.mappings()]


def count_unacknowledged(db: sa.Connection, owner: str) -> int:
    new = (insights.c.owner == owner) & insights.c.acknowledged_at.is_(None)
    return db.scalar(sa.select(sa.func.count()).where(new)) or 0


def acknowledge(db: sa.Connection, owner: str, insight_id: int) -> Insight:
    if owner_of(db, insight_id) != owner:
        raise _missing(insight_id)
    this = insights.c.id == insight_id
    db.execute(
        insights.update()
        .where(this, insights.c.acknowledged_at.is_(None))
        .values(acknowledged_at=now())
    )
    return get(db, insight_id)


def owner_of(db: sa.Connection, insight_id: int) -> str:
    owner: str | None = db.scalar(sa.select(insights.c.owner).where(insights.c.id == insight_id))
    if owner is None:
        raise _missing(insight_id)
    return owner


def _missing(insight_id: int) -> NotFoundError:
    return NotFoundError(f"There is no insight {insight_id}.")
