"""The grids that are kept current, and what has yet to reach their webhooks."""

import sqlalchemy as sa

from planlearn.store.schema.columns import UtcDateTime, child_of, metadata, owner

watches = sa.Table(
    "watches",
    metadata,
    child_of("grid_id", "grids.id", primary_key=True),
    owner(),
    sa.Column("body", sa.Text, nullable=False),
)

deliveries = sa.Table(
    "deliveries",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    child_of("insight_id", "insights.id"),
    child_of("grid_id", "watches.grid_id"),
    owner(),
    sa.Column("tries", sa.Integer, nullable=False),
    sa.Column("due_at", UtcDateTime, nullable=False),
)
