"""Indexes: a memory's verdicts, and on SQLite the cues' words apart from their vectors."""

from alembic import op

revision = "0017"
down_revision = "0016"


def upgrade() -> None:
    op.create_index("ix_outings_confirmed", "outings", ["memory_id", "confirmed"])
    if op.get_bind().dialect.name == "sqlite":  # PostgreSQL cannot index a long text.
        op.create_index("cue_words", "cues", ["owner", "kind", "text", "memory_id"])
