"""Deleting across tables. `Store.purge` then clears what was deleted from the files."""

import json
from collections.abc import Callable, Sequence
from datetime import datetime
from typing import Any

import sqlalchemy as sa

from planlearn.core.run import SANDBOX_MARK, UNFINISHED
from planlearn.store import runs as run_store
from planlearn.store.schema import (
    cited_texts,
    documents,
    events,
    insights,
    learning_settings,
    memories,
    metadata,
    runs,
    texts,
)

_OUTLIVES_ERASURE = ("admissions", "quotas", "learning_settings")
"""Counts and settings, with none of the user's text. Erasing must not lift a limit."""


def sandboxes_of(db: sa.Connection, owner: str) -> list[str]:
    first, last = f"{owner}{SANDBOX_MARK}", f"{owner}{SANDBOX_MARK}\U0010ffff"
    found = (sa.select(t.c.owner).where(t.c.owner.between(first, last)) for t in (memories, runs))
    return list(db.scalars(sa.union(*found)))


def delete_runs(db: sa.Connection, owner: str, run_ids: Sequence[str]) -> None:
    """With their events, and the versions of sources that only they had kept."""
    for run_id in run_ids:
        db.execute(runs.delete().filter_by(owner=owner, id=run_id))
        db.execute(memories.update().filter_by(source_run=run_id).values(source_run=None))
        run_store.drop_checkpoints_if_over(db, run_id)
    held = (
        sa.exists().where(table.c.owner == owner, table.c.version == texts.c.version)
        for table in (documents, cited_texts)
    )
    db.execute(texts.delete().where(texts.c.owner == owner, ~sa.or_(*held)))


def runs_ended_before(db: sa.Connection, owner: str, moment: datetime) -> list[str]:
    old = (runs.c.created_at < moment) & runs.c.status.not_in(UNFINISHED)
    return list(db.scalars(sa.select(runs.c.id).where(runs.c.owner == owner, old)))


def delete_history_and_memory(db: sa.Connection, owner: str) -> None:
    db.execute(memories.delete().filter_by(owner=owner))
    delete_runs(db, owner, db.scalars(sa.select(runs.c.id).filter_by(owner=owner)).all())


def discard_sandbox(db: sa.Connection, sandbox: str) -> None:
    if SANDBOX_MARK not in sandbox:
        raise ValueError("only a sandbox can be discarded")
    delete_history_and_memory(db, sandbox)
    db.execute(learning_settings.delete().filter_by(owner=sandbox))


def delete_everything(db: sa.Connection, owner: str) -> None:
    delete_history_and_memory(db, owner)
    for table in reversed(metadata.sorted_tables):
        if table.name not in _OUTLIVES_ERASURE:
            db.execute(table.delete().filter_by(owner=owner))
    # The keyword index only notes a deletion, until its segments are merged.
    db.exec_driver_sql("INSERT INTO passage_index (passage_index) VALUES ('optimize')")


def rewrite_runs(db: sa.Connection, owner: str, having: str, change: Callable[[Any], Any]) -> None:
    """Pass every run that may have the word `having` through `change`, as JSON, with its events
    and insights. Events keep their numbers."""
    has_it = sa.func.instr(sa.func.casefold(runs.c.body), having.casefold()) > 0
    for run in db.execute(sa.select(runs).where(runs.c.owner == owner, has_it)).all():
        body = json.dumps(change(json.loads(run.body)), ensure_ascii=False)
        db.execute(runs.update().filter_by(id=run.id).values(task=change(run.task), body=body))
        for event in db.execute(sa.select(events).filter_by(run_id=run.id)).all():
            this = events.update().filter_by(run_id=run.id, seq=event.seq)
            db.execute(this.values(data=change(event.data)))
        for insight in db.execute(sa.select(insights).filter_by(run_id=run.id)).all():
            this = insights.update().filter_by(id=insight.id)
            db.execute(this.values(message=change(insight.message)))
