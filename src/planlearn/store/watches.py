"""Watches, and the insights that have yet to reach their webhooks."""

from datetime import datetime, timedelta
from typing import NamedTuple

import sqlalchemy as sa

from planlearn.domain.insight import Change, Insight, InsightKind, NewInsight
from planlearn.domain.stamps import new_id, now
from planlearn.domain.watch import StoredWatch
from planlearn.store import grids, insights, sources
from planlearn.store.dialect import json_is_true, json_text, upsert
from planlearn.store.schema import deliveries, sessions, tokens, watches

AWAY_DAYS = 14
PAUSED = f"It is paused after {AWAY_DAYS} days without a sign-in, until you sign in."
RESUMED = f"It was paused after {AWAY_DAYS} days without a sign-in, and now goes on."


class Delivery(NamedTuple):
    id: str
    tries: int
    insight: Insight
    watch: StoredWatch


def get(db: sa.Connection, owner: str, grid_id: str) -> StoredWatch:
    """A grid that was never watched has one that is off."""
    grids.state(db, owner, grid_id)
    body = db.scalar(sa.select(watches.c.body).filter_by(grid_id=grid_id))
    return StoredWatch.model_validate_json(body or "{}")


def change(db: sa.Connection, owner: str, grid_id: str, /, **fields: object) -> None:
    watch = get(db, owner, grid_id).model_copy(update=fields)
    upsert(db, watches, {"grid_id": grid_id, "owner": owner, "body": watch.model_dump_json()})
    if "on" in fields:
        grids.change(db, owner, grid_id, watched=watch.on)
    if not watch.url:
        db.execute(deliveries.delete().filter_by(grid_id=grid_id))


def switched_on(db: sa.Connection, owner: str | None = None) -> list[tuple[str, str, StoredWatch]]:
    """Each after its owner and its grid's id. With no owner, everyone's. None is paused."""
    on = sa.select(watches).where(json_is_true(db, watches.c.body, "on"))
    on = on.where(watches.c.owner.not_in(_away()))
    rows = db.execute(on.filter_by(owner=owner) if owner else on)
    return [(row.owner, row.grid_id, StoredWatch.model_validate_json(row.body)) for row in rows]


def any_webhook(db: sa.Connection) -> bool:
    return bool(db.scalar(sa.select(sa.exists().where(json_text(db, watches.c.body, "url") != ""))))


def due(db: sa.Connection, owner: str | None) -> list[tuple[str, str]]:
    """The owners and ids of the grids that want a look."""
    on = switched_on(db, owner)
    marks = {whose: sources.mark(db, whose) for whose in {whose for whose, *_ in on}}
    return [
        (whose, grid_id)
        for whose, grid_id, watch in on
        if watch.began or watch.is_scheduled or watch.is_behind(marks[whose])
    ]


def end_all(db: sa.Connection, owner: str, why: str) -> None:
    """Nothing more is spent for the owner, and nothing more is sent."""
    for grid_id in db.scalars(sa.select(watches.c.grid_id).filter_by(owner=owner)).all():
        change(db, owner, grid_id, on=False, url="", secret="", webhook_host=None, problem=why)


def is_paused(db: sa.Connection, owner: str) -> bool:
    return bool(db.scalar(_away().where(tokens.c.owner == owner)))


def tell_of_pause(db: sa.Connection, owner: str) -> None:
    for row in db.execute(sa.select(watches).filter_by(owner=owner)).all():
        if (watch := StoredWatch.model_validate_json(row.body)).on or watch.url:
            announce(db, owner, row.grid_id, "watch_stopped", RESUMED)


def announce(
    db: sa.Connection,
    owner: str,
    grid_id: str,
    kind: InsightKind,
    said: str,
    changes: list[Change] | None = None,
) -> None:
    """As an insight and, in the same transaction, as something that its webhook is owed."""
    insight = NewInsight.of(kind, f"“{grids.state(db, owner, grid_id).name}”: {said}", None)
    insight.grid_id, insight.changes = grid_id, changes
    owed = {"insight_id": insights.add(db, owner, insight), "grid_id": grid_id, "owner": owner}
    if kind != "webhook_failed" and get(db, owner, grid_id).url:
        db.execute(deliveries.insert().values(id=new_id(), tries=0, due_at=now(), **owed))


def owing(db: sa.Connection, owner: str | None) -> list[tuple[str, str]]:
    """The owners and ids of the grids that have something to send now."""
    found = sa.select(*deliveries.c["owner", "grid_id"]).where(_is_to_go())
    rows = db.execute((found.filter_by(owner=owner) if owner else found).distinct())
    return [(row.owner, row.grid_id) for row in rows]


def take_delivery(db: sa.Connection, owner: str, grid_id: str, until: datetime) -> Delivery | None:
    """The oldest that is due. It is due again at `until`, in case its sender dies."""
    waiting = sa.select(deliveries).filter_by(owner=owner, grid_id=grid_id)
    oldest = waiting.where(_is_to_go()).order_by(deliveries.c.insight_id)
    if (row := db.execute(oldest).first()) is None:
        return None
    db.execute(deliveries.update().filter_by(id=row.id).values(tries=row.tries + 1, due_at=until))
    insight, watch = insights.get(db, row.insight_id), get(db, owner, grid_id)
    return Delivery(row.id, row.tries + 1, insight, watch)


def put_off(db: sa.Connection, owner: str, delivery_id: str, until: datetime) -> None:
    db.execute(deliveries.update().filter_by(owner=owner, id=delivery_id).values(due_at=until))


def end_delivery(db: sa.Connection, owner: str, delivery_id: str, failure: str | None) -> None:
    ended = deliveries.delete().filter_by(owner=owner, id=delivery_id)
    if (grid_id := db.scalar(ended.returning(deliveries.c.grid_id))) and failure:
        announce(db, owner, grid_id, "webhook_failed", failure)


def _is_to_go() -> sa.ColumnElement[bool]:
    return (deliveries.c.due_at <= now()) & deliveries.c.owner.not_in(_away())


def _away() -> sa.Select[str]:
    """Those who get in only by single sign-on, and have not lately. The provider tells nobody when
    it removes someone."""
    last, long_ago = tokens.c.signed_on_at, now() - timedelta(days=AWAY_DAYS)
    signed_in = sa.select(sessions.c.owner).where(sessions.c.expires_at > now())
    owners = sa.select(tokens.c.owner).where(tokens.c.owner.not_in(signed_in))
    only_so = sa.func.count(last) == sa.func.count()
    return owners.group_by(tokens.c.owner).having(only_so, sa.func.max(last) < long_ago)
