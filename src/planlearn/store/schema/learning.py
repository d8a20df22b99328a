"""Memories, their records, and what they are found by."""

import sqlalchemy as sa

from planlearn.store.dialect import Vector
from planlearn.store.schema.columns import UtcDateTime, child_of, metadata, owner

memories = sa.Table(
    "memories",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    owner(),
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
    sa.Column("agent", sa.Text),
    sa.Column("uses_elsewhere", sa.Integer, nullable=False, server_default="0"),
    sa.Column("teaching", sa.JSON(none_as_null=True)),
    sa.UniqueConstraint("owner", "kind", "identity", name="uq_memories_identity"),
    sa.Index("ix_memories_expiry", "owner", "expires_at"),
)

revisions = sa.Table(
    "revisions",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    child_of("memory_id", "memories.id"),
    owner(),
    sa.Column("at", UtcDateTime, nullable=False),
    sa.Column("change", sa.Text, nullable=False),
    sa.Column("was", sa.Text),
    sa.Column("detail", sa.Text),
    sa.Column("run_id", sa.Text),
)

outings = sa.Table(
    "outings",
    metadata,
    child_of("memory_id", "memories.id", primary_key=True),
    sa.Column("run_id", sa.Text, primary_key=True, index=True),
    owner(),
    sa.Column("task", sa.Text, nullable=False),
    sa.Column("wording", sa.Text),
    sa.Column("recalled", sa.Boolean, nullable=False),
    sa.Column("answered", sa.Boolean, nullable=False),
    sa.Column("guessable", sa.Boolean, nullable=False),
    sa.Column("passed", sa.Boolean),
    sa.Column("confirmed", sa.Boolean),
    sa.Column("at", UtcDateTime, nullable=False),
    sa.Index("ix_outings_confirmed", "memory_id", "confirmed"),
)

reviews = sa.Table(
    "reviews",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    child_of("memory_id", "memories.id"),
    owner(),
    sa.Column("cell", sa.Text, nullable=False, index=True),
    sa.Column("was_right", sa.Boolean),
    sa.Column("at", UtcDateTime, nullable=False),
    sa.Column("body", sa.Text, nullable=False),
)

review_sources = sa.Table(
    "review_sources",
    metadata,
    child_of("review_id", "reviews.id", primary_key=True),
    # It has no foreign key, since a source's row is replaced whenever it is read again.
    sa.Column("source_id", sa.Text, primary_key=True, index=True),
    owner(),
)

cues = sa.Table(
    "cues",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    child_of("memory_id", "memories.id"),
    owner(),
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

adopted = sa.Table(
    "adopted",
    metadata,
    owner(primary_key=True),
    sa.Column("mark", sa.Text, primary_key=True),
)

learning_settings = sa.Table(
    "learning_settings",
    metadata,
    owner(primary_key=True),
    sa.Column("paused", sa.Boolean, nullable=False),
    sa.Column("keep_runs_days", sa.Integer),
)

insights = sa.Table(
    "insights",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    owner(),
    sa.Column("kind", sa.Text, nullable=False),
    sa.Column("severity", sa.Text, nullable=False),
    sa.Column("title", sa.Text, nullable=False),
    sa.Column("message", sa.Text, nullable=False),
    sa.Column("run_id", sa.ForeignKey("runs.id", ondelete="CASCADE"), index=True),
    sa.Column("memory_id", sa.ForeignKey("memories.id", ondelete="CASCADE"), index=True),
    sa.Column("created_at", UtcDateTime, nullable=False),
    sa.Column("acknowledged_at", UtcDateTime),
    sa.Column("grid_id", sa.ForeignKey("grids.id", ondelete="CASCADE"), index=True),
    sa.Column("changes", sa.JSON(none_as_null=True)),
    sa.Index("ix_insights_owner", "owner"),
    sqlite_autoincrement=True,
)
