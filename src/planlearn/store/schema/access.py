"""Who may call, and how much they have asked."""

import sqlalchemy as sa

from planlearn.store.schema.columns import UtcDateTime, child_of, metadata, owner

admissions = sa.Table(
    "admissions",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    owner(),
    sa.Column("at", UtcDateTime, nullable=False),
    sa.Index("ix_admissions_owner", "owner", "at"),
)

quotas = sa.Table(
    "quotas",
    metadata,
    owner(primary_key=True),
    sa.Column("used", sa.Integer, nullable=False),
)

tokens = sa.Table(
    "tokens",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    owner(),
    sa.Column("digest", sa.Text, nullable=False),
    sa.Column("created_at", UtcDateTime, nullable=False),
    sa.Column("signed_on_at", UtcDateTime),
    sa.UniqueConstraint("digest", name="uq_tokens_digest"),
)

sessions = sa.Table(
    "sessions",
    metadata,
    sa.Column("digest", sa.Text, primary_key=True),
    child_of("token_id", "tokens.id"),
    owner(),
    sa.Column("expires_at", UtcDateTime, nullable=False),
)
