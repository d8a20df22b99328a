"""Deleting across tables. `Store.purge` then clears what was deleted from the files."""

import json
from collections.abc import Callable, Collection, Iterable, Sequence
from datetime import datetime
from typing import Any

import sqlalchemy as sa

from planlearn.domain.run import UNFINISHED, Run
from planlearn.domain.source import SHARED
from planlearn.domain.stamps import now
from planlearn.store import admissions, cached, cell_erasure, reviews, sources
from planlearn.store import runs as run_store
from planlearn.store.schema import (
    events,
    grids,
    insights,
    memories,
    metadata,
    playbooks,
    runs,
    shares,
)

_OUTLIVES_ERASURE = ("admissions", "adopted", "quotas", "learning_settings", "tokens", "sessions")
"""They hold none of the user's text. Erasing must not lift a limit, lock anyone out, or be undone
by the next import."""


def delete_runs(db: sa.Connection, owner: str, run_ids: Sequence[str]) -> None:
    """With their events, and the versions of sources that only they had kept."""
    admissions.settle(db, owner, run_ids)
    for run_id in run_ids:
        if db.execute(runs.delete().filter_by(owner=owner, id=run_id)).rowcount:
            run_store.drop_checkpoints(db, run_id)
        taught = memories.update().filter_by(owner=owner, source_run=run_id)
        db.execute(taught.values(source_run=None))
    for library in (owner, SHARED):
        sources.drop_unheld_texts(db, library)


def runs_ended_before(db: sa.Connection, owner: str, moment: datetime) -> list[str]:
    old = (runs.c.created_at < moment) & runs.c.status.not_in(UNFINISHED)
    return list(db.scalars(sa.select(runs.c.id).where(runs.c.owner == owner, old)))


def delete_history_and_memory(db: sa.Connection, owner: str) -> None:
    for table in (memories, grids, playbooks, shares):
        db.execute(table.delete().filter_by(owner=owner))
    cached.expire(db, owner, now())
    delete_runs(db, owner, db.scalars(sa.select(runs.c.id).filter_by(owner=owner)).all())


def delete_everything(db: sa.Connection, owner: str) -> None:
    delete_history_and_memory(db, owner)
    for table in reversed(metadata.sorted_tables):
        if table.name not in _OUTLIVES_ERASURE:
            db.execute(table.delete().filter_by(owner=owner))


def hosts_of(db: sa.Connection, person: str) -> set[str]:
    """The others in whose grids they have reviewed, even if those are gone."""
    return (cell_erasure.hosts_of(db, person) | reviews.hosts_of(db, person)) - {person}


def forget_guest(db: sa.Connection, owner: str, person: str) -> None:
    """Their name and notes go from an owner's cells, and so does all that they taught."""
    cell_erasure.forget(db, owner, person)
    reviews.drop_person(db, owner, person)


def runs_with(db: sa.Connection, owner: str, any_of: Collection[str]) -> list[Run]:
    """Oldest first, whatever the words' case. Neither database folds that as Python does."""
    bodies = sa.select(runs.c.body).filter_by(owner=owner).order_by(runs.c.created_at)
    wanted = [word.casefold() for word in any_of]
    with db.scalars(bodies.execution_options(yield_per=100)) as found:
        having = (body for body in found if any(map(body.casefold().__contains__, wanted)))
        return list(map(Run.model_validate_json, having))


def conversations_of(db: sa.Connection, owner: str, run_ids: Iterable[str]) -> set[str]:
    query = sa.select(runs.c.conversation_id).filter_by(owner=owner)
    return set(db.scalars(query.where(runs.c.id.in_(list(run_ids)))))


def rewrite_run(db: sa.Connection, run_id: str, change: Callable[[Any], Any]) -> None:
    """Pass the run through `change`, as JSON, with its insights and its events, which keep their
    numbers."""
    run = db.execute(sa.select(runs).filter_by(id=run_id)).one()
    body = json.dumps(change(json.loads(run.body)), ensure_ascii=False)
    db.execute(runs.update().filter_by(id=run_id).values(task=change(run.task), body=body))
    for event in db.execute(sa.select(events).filter_by(run_id=run_id)).all():
        this = events.update().filter_by(run_id=run_id, seq=event.seq)
        db.execute(this.values(data=change(event.data)))
    for insight in db.execute(sa.select(insights).filter_by(run_id=run_id)).all():
        db.execute(
            insights.update().filter_by(id=insight.id).values(message=change(insight.message))
        )
