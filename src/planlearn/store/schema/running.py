"""Runs, and what each leaves behind."""

import sqlalchemy as sa

from planlearn.store.schema.columns import UtcDateTime, child_of, metadata, owner

runs = sa.Table(
    "runs",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    owner(),
    sa.Column("task", sa.Text, nullable=False),
    sa.Column("status", sa.Text, nullable=False, index=True),
    sa.Column("conversation_id", sa.Text, nullable=False, index=True),
    sa.Column("idempotency_key", sa.Text),
    sa.Column("epoch", sa.Integer, nullable=False),
    sa.Column("body", sa.Text, nullable=False),
    sa.Column("is_free", sa.Boolean, nullable=False, server_default=sa.false()),
    sa.Column("created_at", UtcDateTime, nullable=False),
    sa.Index("ix_runs_owner", "owner", "created_at"),
    sa.UniqueConstraint("owner", "idempotency_key", name="uq_runs_idempotency_key"),
)

events = sa.Table(
    "events",
    metadata,
    child_of("run_id", "runs.id", primary_key=True),
    sa.Column("seq", sa.Integer, primary_key=True),
    owner(),
    sa.Column("at", UtcDateTime, nullable=False),
    sa.Column("data", sa.JSON, nullable=False),
)

cited_texts = sa.Table(
    "cited_texts",
    metadata,
    child_of("run_id", "runs.id", primary_key=True),
    sa.Column("version", sa.Text, primary_key=True, index=True),
    owner(),
)

open_charges = sa.Table(
    "open_charges",
    metadata,
    child_of("run_id", "runs.id", primary_key=True),
    owner(),
    sa.Column("grid_id", sa.Text, nullable=False, index=True),
    sa.Column("charged", sa.JSON, nullable=False),
)
