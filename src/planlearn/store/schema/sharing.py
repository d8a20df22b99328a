"""What people share, and what they do with it."""

import sqlalchemy as sa

from planlearn.store.schema.columns import child_of, metadata, owner

shares = sa.Table(
    "shares",
    metadata,
    sa.Column("thing_id", sa.Text, primary_key=True),  # A grid's or a playbook's.
    sa.Column("person", sa.Text, primary_key=True, index=True),
    owner(),
    sa.Column("role", sa.Text, nullable=False),
)

assignments = sa.Table(
    "assignments",
    metadata,
    child_of("grid_id", "grids.id", primary_key=True),
    sa.Column("row_id", sa.Text, primary_key=True),
    owner(),
    sa.Column("person", sa.Text, nullable=False),
)

pooled_questions = sa.Table(
    "pooled_questions",
    metadata,
    child_of("memory_id", "memories.id", primary_key=True),
    sa.Column("playbook_id", sa.Text, primary_key=True),
    owner(),
    sa.Column("teaches", sa.Boolean, nullable=False),
)
