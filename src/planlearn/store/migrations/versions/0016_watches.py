"""Watched grids, insights about grids, and what has yet to reach a webhook."""

import sqlalchemy as sa
from alembic import op

revision = "0016"
down_revision = "0015"


def upgrade() -> None:
    _widen_insights()
    of_a_grid = sa.ForeignKey("grids.id", ondelete="CASCADE")
    op.create_table(
        "watches",
        sa.Column("grid_id", sa.Text, of_a_grid, primary_key=True),
        sa.Column("owner", sa.Text, nullable=False),
        sa.Column("body", sa.Text, nullable=False),
    )
    of_an_insight = sa.ForeignKey("insights.id", ondelete="CASCADE")
    of_a_watch = sa.ForeignKey("watches.grid_id", ondelete="CASCADE")
    op.create_table(
        "deliveries",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("insight_id", sa.Integer, of_an_insight, nullable=False, index=True),
        sa.Column("grid_id", sa.Text, of_a_watch, nullable=False, index=True),
        sa.Column("owner", sa.Text, nullable=False),
        sa.Column("tries", sa.Integer, nullable=False),
        sa.Column("due_at", sa.DateTime(timezone=True), nullable=False),
    )


def _widen_insights() -> None:
    """SQLite gets a copy of the table, which must go on counting where the old one was."""
    db, of_insights = op.get_bind(), "sqlite_sequence WHERE name = 'insights'"
    last = db.dialect.name == "sqlite" and db.scalar(sa.text(f"SELECT seq FROM {of_insights}"))
    with op.batch_alter_table("insights", table_kwargs={"sqlite_autoincrement": True}) as insights:
        of_a_grid = sa.ForeignKey("grids.id", name="insights_grid_id_fkey", ondelete="CASCADE")
        insights.add_column(sa.Column("grid_id", sa.Text, of_a_grid))
        insights.add_column(sa.Column("changes", sa.JSON(none_as_null=True)))
    op.create_index("ix_insights_grid_id", "insights", ["grid_id"])
    if last:
        op.execute(f"DELETE FROM {of_insights}")
        op.execute(f"INSERT INTO sqlite_sequence VALUES ('insights', {last})")
