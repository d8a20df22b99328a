"""Memory for other agents, and a recall that reads only what is new."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("memories", sa.Column("agent", sa.Text))
    uses = sa.Column("uses_elsewhere", sa.Integer, nullable=False, server_default="0")
    op.add_column("memories", uses)
    op.add_column("cues", sa.Column("priority", sa.BigInteger))
    op.execute("UPDATE cues SET anchor = NULL, priority = id WHERE anchor = ''")
    op.create_index("ix_cues_priority", "cues", ["owner", "priority"])
    op.drop_index("ix_cues_embedder", "cues")
    op.create_index("ix_cues_embedder", "cues", ["owner", "embedder", "id"])
