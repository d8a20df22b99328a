"""A run says whether it is one of the free ones. Those so far stay counted in `quotas`."""

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"


def upgrade() -> None:
    op.add_column(
        "runs", sa.Column("is_free", sa.Boolean, nullable=False, server_default=sa.false())
    )
