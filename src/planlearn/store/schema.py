"""The tables as they are today. Every change here needs a migration."""

from datetime import UTC, datetime

import sqlalchemy as sa

from planlearn.store.dialect import Vector

REVISION = "0007"


class UtcDateTime(sa.TypeDecorator[datetime]):
    """SQLite drops the time zone; this puts it back."""

    impl = sa.DateTime(timezone=True)
    cache_ok = True

    def process_result_value(self, value: datetime | None, dialect: sa.Dialect) -> datetime | None:
        return value.replace(tzinfo=UTC) if value and value.tzinfo is None else value


metadata = sa.MetaData()


def _owner(*, primary_key: bool = False) -> sa.Column[str]:
    return sa.Column("owner", sa.Text, nullable=False, primary_key=primary_key)


def _child_of(name: str, parent: str, *, primary_key: bool = False) -> sa.Column[str]:
    key = sa.ForeignKey(parent, ondelete="CASCADE")
    return sa.Column(name, key, nullable=False, primary_key=primary_key, index=not primary_key)


runs = sa.Table(
    "runs",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    _owner(),
    sa.Column("task", sa.Text, nullable=False),
    sa.Column("status", sa.Text, nullable=False, index=True),
    sa.Column("conversation_id", sa.Text, nullable=False, index=True),
    sa.Column("idempotency_key", sa.Text),
    sa.Column("epoch", sa.Integer, nullable=False),
    sa.Column("body", sa.Text, nullable=False),
    sa.Column("created_at", UtcDateTime, nullable=False),
    sa.Index("ix_runs_owner", "owner", "created_at"),
    sa.UniqueConstraint("owner", "idempotency_key", name="uq_runs_idempotency_key"),
)

events = sa.Table(
    "events",
    metadata,
    _child_of("run_id", "runs.id", primary_key=True),
    sa.Column("seq", sa.Integer, primary_key=True),
    _owner(),
    sa.Column("at", UtcDateTime, nullable=False),
    sa.Column("data", sa.JSON, nullable=False),
)

cited_texts = sa.Table(
    "cited_texts",
    metadata,
    _child_of("run_id", "runs.id", primary_key=True),
    sa.Column("version", sa.Text, primary_key=True, index=True),
    _owner(),
)

grids = sa.Table(
    "grids",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    _owner(),
    sa.Column("status", sa.Text, nullable=False),
    sa.Column("body", sa.Text, nullable=False),
    sa.Column("created_at", UtcDateTime, nullable=False),
    sa.Index("ix_grids_owner", "owner"),
)

grid_definitions = sa.Table(
    "grid_definitions",
    metadata,
    _child_of("grid_id", "grids.id", primary_key=True),
    _owner(),
    sa.Column("body", sa.Text, nullable=False),
)

cells = sa.Table(
    "cells",
    metadata,
    _child_of("grid_id", "grids.id", primary_key=True),
    sa.Column("key", sa.Text, primary_key=True),
    _owner(),
    sa.Column("row_index", sa.Integer),
    sa.Column("column_index", sa.Integer, nullable=False),
    sa.Column("status", sa.Text, nullable=False),
    sa.Column("run_id", sa.Text, index=True),
    sa.Column("revision", sa.Integer, nullable=False),
    sa.Column("body", sa.Text, nullable=False),
)

sightings = sa.Table(
    "sightings",
    metadata,
    _child_of("run_id", "runs.id", primary_key=True),
    sa.Column("step_id", sa.Text, primary_key=True),
    _owner(),
    sa.Column("question", sa.Text, nullable=False),
    sa.Column("subject", sa.Text, nullable=False),
    sa.Column("values", sa.JSON, nullable=False),
    sa.Column("by_code", sa.Boolean, nullable=False),
    sa.Column("truth", sa.Text),
    sa.Column("at", UtcDateTime, nullable=False),
    sa.Index("ix_sightings_question", "owner", "question", "at"),
)

memories = sa.Table(
    "memories",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    _owner(),
    sa.Column("kind", sa.Text, nullable=False),
    sa.Column("identity", sa.Text, nullable=False),
    sa.Column("text", sa.Text, nullable=False),
    sa.Column("applies_when", sa.Text),
    sa.Column("status", sa.Text, nullable=False),
    sa.Column("retired_because", sa.Text),
    sa.Column("failed_trial", sa.Boolean, nullable=False),
    sa.Column("uses", sa.Integer, nullable=False),
    sa.Column("wins", sa.Integer, nullable=False),
    sa.Column("losses", sa.Integer, nullable=False),
    sa.Column("created_at", UtcDateTime, nullable=False),
    sa.Column("stated_at", UtcDateTime, nullable=False),
    sa.Column("last_used_at", UtcDateTime),
    sa.Column("expires_at", UtcDateTime),
    sa.Column("source_run", sa.Text, index=True),
    sa.Column("learned_from", sa.Text, nullable=False),
    sa.Column("pattern", sa.JSON(none_as_null=True)),
    sa.Column("shortcut", sa.JSON(none_as_null=True)),
    sa.Column("agent", sa.Text),
    sa.Column("uses_elsewhere", sa.Integer, nullable=False, server_default="0"),
    sa.UniqueConstraint("owner", "kind", "identity", name="uq_memories_identity"),
    sa.Index("ix_memories_expiry", "owner", "expires_at"),
)

revisions = sa.Table(
    "revisions",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    _child_of("memory_id", "memories.id"),
    _owner(),
    sa.Column("at", UtcDateTime, nullable=False),
    sa.Column("change", sa.Text, nullable=False),
    sa.Column("was", sa.Text),
    sa.Column("detail", sa.Text),
    sa.Column("run_id", sa.Text),
)

outings = sa.Table(
    "outings",
    metadata,
    _child_of("memory_id", "memories.id", primary_key=True),
    sa.Column("run_id", sa.Text, primary_key=True, index=True),
    _owner(),
    sa.Column("task", sa.Text, nullable=False),
    sa.Column("wording", sa.Text),
    sa.Column("recalled", sa.Boolean, nullable=False),
    sa.Column("answered", sa.Boolean, nullable=False),
    sa.Column("guessable", sa.Boolean, nullable=False),
    sa.Column("passed", sa.Boolean),
    sa.Column("confirmed", sa.Boolean),
    sa.Column("at", UtcDateTime, nullable=False),
)

cues = sa.Table(
    "cues",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    _child_of("memory_id", "memories.id"),
    _owner(),
    sa.Column("kind", sa.Text, nullable=False),
    sa.Column("text", sa.Text, nullable=False),
    sa.Column("anchor", sa.Text),
    sa.Column("embedder", sa.Text, nullable=False),
    sa.Column("vector", Vector),
    sa.Column("priority", sa.BigInteger),
    sa.Index("ix_cues_anchor", "owner", "anchor", "memory_id"),
    sa.Index("ix_cues_embedder", "owner", "embedder", "id"),
    sa.Index("ix_cues_priority", "owner", "priority"),
    sqlite_autoincrement=True,
)

learning_settings = sa.Table(
    "learning_settings",
    metadata,
    _owner(primary_key=True),
    sa.Column("paused", sa.Boolean, nullable=False),
    sa.Column("keep_runs_days", sa.Integer),
)

insights = sa.Table(
    "insights",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    _owner(),
    sa.Column("kind", sa.Text, nullable=False),
    sa.Column("severity", sa.Text, nullable=False),
    sa.Column("title", sa.Text, nullable=False),
    sa.Column("message", sa.Text, nullable=False),
    sa.Column("run_id", sa.ForeignKey("runs.id", ondelete="CASCADE"), index=True),
    sa.Column("memory_id", sa.ForeignKey("memories.id", ondelete="CASCADE"), index=True),
    sa.Column("created_at", UtcDateTime, nullable=False),
    sa.Column("acknowledged_at", UtcDateTime),
    sa.Index("ix_insights_owner", "owner"),
    sqlite_autoincrement=True,
)

admissions = sa.Table(
    "admissions",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    _owner(),
    sa.Column("at", UtcDateTime, nullable=False),
    sa.Index("ix_admissions_owner", "owner", "at"),
)

quotas = sa.Table(
    "quotas",
    metadata,
    _owner(primary_key=True),
    sa.Column("used", sa.Integer, nullable=False),
)

tokens = sa.Table(
    "tokens",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    _owner(),
    sa.Column("digest", sa.Text, nullable=False),
    sa.Column("created_at", UtcDateTime, nullable=False),
    sa.UniqueConstraint("digest", name="uq_tokens_digest"),
)

sessions = sa.Table(
    "sessions",
    metadata,
    sa.Column("digest", sa.Text, primary_key=True),
    _child_of("token_id", "tokens.id"),
    _owner(),
    sa.Column("expires_at", UtcDateTime, nullable=False),
)

roots = sa.Table(
    "roots",
    metadata,
    _owner(primary_key=True),
    sa.Column("path", sa.Text, primary_key=True),
    sa.Column("machine", sa.Text, nullable=False, server_default=""),
    sa.Column("device", sa.Text, nullable=False),
)

sources = sa.Table(
    "sources",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    _owner(),
    sa.Column("name", sa.Text, nullable=False),
    sa.Column("path", sa.Text),
    sa.Column("title", sa.Text, nullable=False),
    sa.Column("state", sa.Text, nullable=False),
    sa.Column("reason", sa.Text),
    sa.Column("size", sa.BigInteger, nullable=False),
    sa.Column("stamp", sa.Text, nullable=False),
    sa.Column("digest", sa.Text, nullable=False),
    sa.Column("passages", sa.Integer, nullable=False),
    sa.Column("added_at", UtcDateTime, nullable=False),
    sa.UniqueConstraint("owner", "path", name="uq_sources_path"),
    sa.Index("ix_sources_name", "owner", "name", "path"),
    sa.Index("ix_sources_state", "state", "owner"),
)

originals = sa.Table(
    "originals",
    metadata,
    _child_of("source_id", "sources.id", primary_key=True),
    _owner(),
    sa.Column("content", sa.LargeBinary, nullable=False),
)

sheets = sa.Table(
    "sheets",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    _owner(),
    _child_of("source_id", "sources.id"),
    sa.Column("contents", sa.JSON, nullable=False),
    sa.Column("parquet", sa.LargeBinary, nullable=False),
    sa.Index("ix_sheets_owner", "owner"),
    sqlite_autoincrement=True,
)

texts = sa.Table(
    "texts",
    metadata,
    _owner(primary_key=True),
    sa.Column("version", sa.Text, primary_key=True),
    sa.Column("text", sa.Text, nullable=False),
)

documents = sa.Table(
    "documents",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    _owner(),
    _child_of("source_id", "sources.id"),
    sa.Column("title", sa.Text, nullable=False),
    sa.Column("dated", sa.Date),
    sa.Column("version", sa.Text, nullable=False, index=True),
    sqlite_autoincrement=True,
)

passages = sa.Table(
    "passages",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    _owner(),
    _child_of("source_id", "sources.id"),
    _child_of("document_id", "documents.id"),
    sa.Column("heading", sa.Text, nullable=False),
    sa.Column("locator", sa.Text, nullable=False),
    sa.Column("line", sa.Integer, nullable=False),
    sa.Column("start", sa.Integer, nullable=False),
    sa.Column("section_start", sa.Integer, nullable=False),
    sa.Column("section_end", sa.Integer, nullable=False),
    sa.Column("header", sa.Text, nullable=False),
    sa.Column("text", sa.Text, nullable=False),
    sa.Column("label", sa.Text, nullable=False),
    sa.Column("keywords", sa.Text),
    sa.Index("ix_passages_owner", "owner"),
    sqlite_autoincrement=True,
)

vectors = sa.Table(
    "vectors",
    metadata,
    _child_of("passage_id", "passages.id", primary_key=True),
    _owner(),
    sa.Column("embedder", sa.Text, nullable=False),
    sa.Column("vector", Vector, nullable=False),
    sa.Index("ix_vectors_owner", "owner", "embedder"),
)
