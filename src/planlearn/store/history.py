"""Many runs at once: lists, conversations and totals."""

from datetime import datetime
from typing import Any

import sqlalchemy as sa

from planlearn.core.curve import RunOutcome
from planlearn.core.run import Run, Totals
from planlearn.store.schema import runs


def recent(
    db: sa.Connection, owner: str, limit: int, offset: int = 0, containing: str = ""
) -> list[Run]:
    """Newest first; only those whose task or answer has each word of `containing`."""
    query = sa.select(runs.c.body).where(runs.c.owner == owner)
    text = sa.func.casefold(runs.c.task + " " + _field("answer"), type_=sa.Text)
    for word in containing.casefold().split():
        query = query.where(sa.func.instr(text, word) > 0)
    return _runs(db, query.order_by(runs.c.created_at.desc()).limit(limit).offset(offset))


def conversation(db: sa.Connection, owner: str, conversation_id: str) -> list[Run]:
    query = sa.select(runs.c.body).where(
        runs.c.owner == owner, runs.c.conversation_id == conversation_id
    )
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
    columns = {
        "runs": count,
        "answered": count.filter(runs.c.status == "answered"),
        "replayed": count.filter(_field("plan.pattern_id").is_not(None)),
        "conversations": sa.func.count(runs.c.conversation_id.distinct()),
        "messages": count + count.filter(_field("answer") != ""),
        "tokens": sa.func.total(_field("usage.input_tokens"))
        + sa.func.total(_field("usage.output_tokens")),
        "cost_usd": sa.func.total(_field("usage.cost_usd")),
    }
    query = sa.select(*(column.label(name) for name, column in columns.items()))
    return Totals.model_validate(db.execute(query.where(runs.c.owner == owner)).mappings().one())


def outcomes(db: sa.Connection, owner: str) -> list[RunOutcome]:
    """Of the runs that did research and came to an end by themselves, oldest first."""
    query = sa.select(
        runs.c.created_at,
        (runs.c.status == "answered").label("answered"),
        _field("feedback.verdict").label("verdict"),
        (_number("usage.input_tokens") + _number("usage.output_tokens")).label("tokens"),
        _field("plan.pattern_id").label("pattern_id"),
        sa.func.json_extract(runs.c.body, "$.memories_learned", type_=sa.JSON).label(
            "memories_learned"
        ),
    ).where(
        runs.c.owner == owner,
        runs.c.status.in_(("answered", "unanswered", "partial")),
        _number("plan.branches_tried") > 0,
    )
    rows = db.execute(query.order_by(runs.c.created_at))
    return [RunOutcome.model_validate(row) for row in rows.mappings()]


def judged(db: sa.Connection, owner: str, limit: int) -> list[Run]:
    """Those with a person's verdict, newest first."""
    query = sa.select(runs.c.body).where(runs.c.owner == owner, _field("feedback").is_not(None))
    return _runs(db, query.order_by(runs.c.created_at.desc()).limit(limit))


def _number(path: str) -> sa.ColumnElement[int]:
    return sa.func.json_extract(runs.c.body, f"$.{path}", type_=sa.Integer)


def _field(path: str) -> sa.ColumnElement[str]:
    return sa.func.json_extract(runs.c.body, f"$.{path}", type_=sa.Text)


def _runs(db: sa.Connection, bodies: sa.Select[Any]) -> list[Run]:
    return [Run.model_validate_json(body) for body in db.scalars(bodies)]
