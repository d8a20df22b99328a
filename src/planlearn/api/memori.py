"""Reads a Memori database, and changes nothing in it."""

import asyncio
import json
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import datetime
from itertools import groupby
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from pydantic import BaseModel, TypeAdapter

from planlearn.app import App
from planlearn.domain.budget import Usage
from planlearn.domain.memory import Memory, Moment
from planlearn.domain.owners import check_user
from planlearn.domain.run import Run
from planlearn.domain.source import Skipped
from planlearn.domain.wrapped import text_of
from planlearn.errors import UsageError
from planlearn.memory.edits import stated
from planlearn.memory.identity import digest
from planlearn.text.words import shorten

NO_MESSAGE = "(Memori kept no message for this reply.)"
CONNECT_SECONDS = 10

_FACTS = """
    SELECT id, content, num_times, {date_created} AS created, {date_last_time} AS last
    FROM memori_entity_fact WHERE entity_id = :entity ORDER BY id
"""
_MESSAGES = """
    SELECT m.id, m.uuid, m.role, m.type, m.content, {m_date_created} AS created,
           c.uuid AS conversation, p.external_id AS process
    FROM memori_conversation_message m
    JOIN memori_conversation c ON c.id = m.conversation_id
    JOIN memori_session s ON s.id = c.session_id
    LEFT JOIN {processes} p ON p.id = s.process_id
    WHERE s.entity_id {whose} AND m.role IN ('user', 'assistant', 'model')
    ORDER BY c.id, m.id
"""
_TABLES = ("entity", "entity_fact", "session", "conversation", "conversation_message")
_moment = TypeAdapter[datetime](Moment).validate_python


class Totals(BaseModel):
    users: list[str] = []
    added: int = 0
    known: int = 0
    turns: int = 0
    skipped: list[Skipped] = []


@dataclass
class Entity:
    """All that Memori has of one user."""

    name: str
    facts: dict[int, Memory] = field(default_factory=dict)
    turns: list[Run] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)


async def bring_over(app: App, url: str, only: str | None = None) -> Totals:
    """Each entity becomes the user of that name. What was brought over before is passed over."""
    totals, found = Totals(), _entities(url, only)
    while entity := await asyncio.to_thread(next, found, None):
        totals.skipped += entity.skipped
        if entity.facts or entity.turns:
            memory = app.user(entity.name).memory
            facts, turns = await memory.adopt(entity.facts, entity.turns)
            await memory.embed()
            totals.users = list(dict.fromkeys([*totals.users, entity.name]))
            totals.added += facts.added
            totals.known += facts.known
            totals.turns += turns
    return totals


def _entities(url: str, only: str | None = None) -> Iterator[Entity]:
    """Sessions that belong to no entity are those of the user "default"."""
    with _read_only(url) as db:
        names = db.execute(sa.text("SELECT id, external_id FROM memori_entity ORDER BY id")).all()
        if only not in (None, "default", *(name for _, name in names)):
            raise UsageError(f"That Memori database has no entity '{only}'.")
        for entity_id, name in [*names, (None, "default")]:
            if only in (None, name):
                yield _entity(db, entity_id, name)


def _entity(db: sa.Connection, entity_id: int | None, name: str) -> Entity:
    entity = Entity(name)
    with _or_skipped(entity, f"entity {entity_id}"):
        check_user(name)
        for row in db.execute(_query(db, _FACTS, entity_id), {"entity": entity_id}):
            with _or_skipped(entity, f"fact {row.id}"):
                entity.facts[row.id] = _fact(row)
        messages = db.execute(_query(db, _MESSAGES, entity_id), {"entity": entity_id})
        for conversation, rows in groupby(messages, lambda row: row.conversation):
            with _or_skipped(entity, f"conversation {conversation}"):
                entity.turns += _turns(list(rows))
    return entity


def _fact(row: Any) -> Memory:
    """Always as a fact: a model wrote it, so it must not become a standing instruction."""
    uses, last = max(int(row.num_times) - 1, 0), _moment(row.last)
    record = {"uses": uses, "uses_elsewhere": uses, "last_used_at": last if uses else None}
    dates = {"created_at": _moment(row.created), "stated_at": last}
    return Memory.model_validate(dict(stated(row.content, "fact")) | record | dates)


def _turns(rows: list[Any]) -> list[Run]:
    """A caller who sends the whole conversation has it stored again with each call. The replies
    in such a repeat have no type, where one that the model has just written has."""
    runs: list[Run] = []
    seen: set[tuple[str, str]] = set()
    for row in rows:
        text = _text(row.content)
        if row.role == "user" or not runs:
            runs.append(_run(row, text if row.role == "user" else NO_MESSAGE))
        if row.role == "user":
            continue
        run = runs[-1]
        if row.type is None and not run.answer and seen & {(run.task, text), (NO_MESSAGE, text)}:
            runs.pop()
        elif text:
            seen.add((run.task, text))
            run.answer = run.lead = f"{run.answer}\n\n{text}".strip()
            run.status, run.finished_at = "answered", _moment(row.created)
    return runs


def _run(row: Any, task: str) -> Run:
    # SQLite's dates are whole seconds, and a conversation is shown in the order of its dates.
    at = _moment(row.created)
    at = at.replace(microsecond=at.microsecond or row.id % 10**6)
    return Run(
        id=digest("memori", str(row.uuid))[:16],
        task=task,
        status="unanswered",
        agent=text_of(row.process) or "default",
        conversation_id=digest("memori", str(row.conversation))[:16],
        usage=Usage(cost_usd=None),
        created_at=at,
        finished_at=at,
    )


def _text(content: str) -> str:
    """Memori keeps a message that has parts as their JSON."""
    with suppress(ValueError, RecursionError):
        if isinstance(parts := json.loads(content), list) and (text := text_of(parts)):
            return text
    return text_of(content)


def _query(db: sa.Connection, query: str, entity_id: int | None) -> sa.TextClause:
    # PostgreSQL's dates have no zone, and were written in the server's. SQLite's are in UTC.
    date = "CAST({} AS timestamptz)" if db.dialect.name == "postgresql" else "{}"
    no_processes = "(SELECT 0 AS id, '' AS external_id)"
    return sa.text(
        query.format(
            date_created=date.format("date_created"),
            date_last_time=date.format("date_last_time"),
            m_date_created=date.format("m.date_created"),
            processes="memori_process" if _has(db, "process") else no_processes,
            whose="IS NULL" if entity_id is None else "= :entity",
        )
    )


def _has(db: sa.Connection, table: str) -> bool:
    return sa.inspect(db).has_table(f"memori_{table}")


@contextmanager
def _or_skipped(entity: Entity, what: str) -> Iterator[None]:
    try:
        yield
    except UsageError as error:
        entity.skipped.append(Skipped(source=what, reason=shorten(str(error), 200)))
    except (ValueError, TypeError):
        entity.skipped.append(Skipped(source=what, reason="A date, count or text is unreadable."))


@contextmanager
def _read_only(url: str) -> Iterator[sa.Connection]:
    engine = _engine(url)
    try:
        with engine.connect() as db:
            if missing := [table for table in _TABLES if not _has(db, table)]:
                raise UsageError(f"That is no Memori 3 database: it has no memori_{missing[0]}.")
            yield db
    except sa.exc.DBAPIError as error:
        why = shorten(str(error.orig), 300).rstrip(".")
        raise UsageError(f"Cannot read the Memori database: {why}.") from None
    finally:
        engine.dispose()


def _engine(url: str) -> sa.Engine:
    try:
        parts = sa.make_url(url) if "://" in url else sa.URL.create("sqlite", database=url)
    except (sa.exc.ArgumentError, ValueError):
        parts = sa.URL.create("unknown")
    if parts.get_backend_name() in ("postgresql", "postgres"):
        return sa.create_engine(
            parts.set(drivername="postgresql+psycopg"),
            isolation_level="REPEATABLE READ",
            execution_options={"postgresql_readonly": True},
            connect_args={"connect_timeout": CONNECT_SECONDS},
        )
    if parts.get_backend_name() != "sqlite":
        raise UsageError("--memori takes a file, sqlite:///FILE or postgresql://HOST/DATABASE.")
    if not (path := Path(parts.database or "").expanduser().absolute()).is_file():
        raise UsageError(f"There is no file {path}.")
    uri = f"{path.as_uri()}?mode=ro"
    return sa.create_engine(
        "sqlite://", creator=lambda: sqlite3.connect(uri, uri=True, check_same_thread=False)
    )
