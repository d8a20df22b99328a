"""A source's earlier versions, what a grid has been charged for a run, and the last sign-on."""

import sqlalchemy as sa
from alembic import op

revision = "0019"
down_revision = "0018"


def upgrade() -> None:
    op.add_column("tokens", sa.Column("signed_on_at", sa.DateTime(timezone=True)))
    of_a_run = sa.ForeignKey("runs.id", ondelete="CASCADE")
    op.create_table(
        "open_charges",
        sa.Column("run_id", sa.Text, of_a_run, primary_key=True),
        sa.Column("owner", sa.Text, nullable=False),
        sa.Column("grid_id", sa.Text, nullable=False, index=True),
        sa.Column("charged", sa.JSON, nullable=False),
    )
    op.create_table(
        "past_versions",
        sa.Column("source_id", sa.Text, primary_key=True),
        sa.Column("version", sa.Text, primary_key=True),
        sa.Column("owner", sa.Text, nullable=False),
    )
