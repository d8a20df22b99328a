"""Many runs at once: lists, conversations and totals."""

import json
from datetime import datetime
from itertools import islice
from typing import Any

import sqlalchemy as sa

from planlearn.domain.curve import RunOutcome
from planlearn.domain.grid import CELL_RUN
from planlearn.domain.run import Run, Totals
from planlearn.store.dialect import json_number, json_text
from planlearn.store.schema import runs


def recent(
    db: sa.Connection,
    owner: str,
    limit: int,
    offset: int = 0,
    containing: str = "",
    *,
    cells: bool = True,
) -> list[Run]:
    """Newest first; only those whose task, answer or correction has each word of `containing`."""
    newest = sa.select(runs.c.body).filter_by(owner=owner).order_by(runs.c.created_at.desc())
    if not cells:
        newest = newest.where(~sa.func.coalesce(runs.c.idempotency_key, "").startswith(CELL_RUN))
    if not (words := containing.casefold().split()):
        return _runs(db, newest.limit(limit).offset(offset))
    # Neither database folds case as Python does.
    corrected = sa.func.coalesce(_field(db, "feedback.answer"), "")
    said = runs.c.task + " " + _field(db, "answer") + " " + corrected
    texts = newest.with_only_columns(runs.c.id, said)
    with db.execute(texts.execution_options(yield_per=500)) as rows:
        found = (key for key, text in rows if all(word in text.casefold() for word in words))
        page = list(islice(islice(found, offset, None), limit))
    return _runs(db, newest.where(runs.c.id.in_(page)))


def conversation(db: sa.Connection, owner: str, conversation_id: str) -> list[Run]:
    query = sa.select(runs.c.body).filter_by(owner=owner, conversation_id=conversation_id)
    return _runs(db, query.order_by(runs.c.created_at))


def conversations(db: sa.Connection, owner: str, limit: int) -> list[tuple[str, datetime]]:
    began = sa.func.min(runs.c.created_at)
    query = sa.select(runs.c.conversation_id, began).where(runs.c.owner == owner)
    rows = db.execute(query.group_by(runs.c.conversation_id).order_by(began.desc()).limit(limit))
    return [(conversation_id, at) for conversation_id, at in rows]


def under_way(db: sa.Connection) -> list[tuple[str, Run]]:
    """Every user's queued and running runs, oldest first."""
    query = sa.select(runs.c.owner, runs.c.body).where(runs.c.status.in_(("queued", "running")))
    rows = db.execute(query.order_by(runs.c.created_at))
    return [(row.owner, Run.model_validate_json(row.body)) for row in rows]


def totals(db: sa.Connection, owner: str) -> Totals:
    count = sa.func.count()
    columns: dict[str, sa.ColumnElement[Any]] = {
        "runs": count,
        "answered": count.filter(runs.c.status == "answered"),
        "replayed": count.filter(_field(db, "plan.pattern_id").is_not(None)),
        "conversations": sa.func.count(runs.c.conversation_id.distinct()),
        "messages": count + count.filter(_field(db, "answer") != ""),
        "tokens": sa.func.coalesce(sa.func.sum(_tokens(db)), 0),
        "cost_usd": sa.func.coalesce(sa.func.sum(_number(db, "usage.cost_usd")), 0),
    }
    query = sa.select(*(column.label(name) for name, column in columns.items()))
    return Totals.model_validate(db.execute(query.where(runs.c.owner == owner)).mappings().one())


def outcomes(db: sa.Connection, owner: str) -> list[RunOutcome]:
    """Of the user's tasks that did research and came to an end by themselves, oldest first."""
    query = sa.select(
        runs.c.created_at,
        (runs.c.status == "answered").label("answered"),
        _field(db, "feedback.verdict").label("verdict"),
        _tokens(db).label("tokens"),
        _field(db, "plan.pattern_id").label("pattern_id"),
        _field(db, "memories_learned").label("memories_learned"),
    ).where(
        runs.c.owner == owner,
        runs.c.status.in_(("answered", "unanswered", "partial")),
        _number(db, "plan.branches_tried") > 0,
        _field(db, "options.practice.run_id").is_(None),
    )
    rows = db.execute(query.order_by(runs.c.created_at))
    return [
        RunOutcome.model_validate({**row, "memories_learned": json.loads(row["memories_learned"])})
        for row in rows.mappings()
    ]


def judged(db: sa.Connection, owner: str, limit: int) -> list[Run]:
    """Those with a person's verdict, newest first. Another agent's cannot be run again."""
    query = sa.select(runs.c.body).where(runs.c.owner == owner, _field(db, "feedback").is_not(None))
    query = query.where(_field(db, "agent").is_(None))
    return _runs(db, query.order_by(runs.c.created_at.desc()).limit(limit))


def _tokens(db: sa.Connection) -> sa.ColumnElement[float]:
    return _number(db, "usage.input_tokens") + _number(db, "usage.output_tokens")


def _number(db: sa.Connection, path: str) -> sa.ColumnElement[float]:
    return json_number(db, runs.c.body, path)


def _field(db: sa.Connection, path: str) -> sa.ColumnElement[str]:
    return json_text(db, runs.c.body, path)


def _runs(db: sa.Connection, bodies: sa.Select[Any]) -> list[Run]:
    return [Run.model_validate_json(body) for body in db.scalars(bodies)]
