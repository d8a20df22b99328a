"""Reviewed answers teach their question. So will the cells that were confirmed before."""

import json

import sqlalchemy as sa
from alembic import op

revision = "0013"
down_revision = "0012"

_cells = sa.table("cells", *map(sa.column, ("grid_id", "key", "body", "to_teach")))


def upgrade() -> None:
    op.add_column("memories", sa.Column("teaching", sa.JSON(none_as_null=True)))
    of_a_memory = sa.ForeignKey("memories.id", ondelete="CASCADE")
    op.create_table(
        "reviews",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("memory_id", sa.Text, of_a_memory, nullable=False, index=True),
        sa.Column("owner", sa.Text, nullable=False),
        sa.Column("cell", sa.Text, nullable=False, index=True),
        sa.Column("was_right", sa.Boolean),
        sa.Column("at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("body", sa.Text, nullable=False),
    )
    of_a_review = sa.ForeignKey("reviews.id", ondelete="CASCADE")
    op.create_table(
        "review_sources",
        sa.Column("review_id", sa.Text, of_a_review, primary_key=True),
        sa.Column("source_id", sa.Text, primary_key=True, index=True),
        sa.Column("owner", sa.Text, nullable=False),
    )
    op.add_column(
        "cells", sa.Column("to_teach", sa.Boolean, nullable=False, server_default=sa.false())
    )
    op.create_index("ix_cells_to_teach", "cells", ["owner", "to_teach"])
    op.create_table(
        "playbooks",
        sa.Column("owner", sa.Text, primary_key=True),
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("body", sa.Text, nullable=False),
    )
    _mark_confirmed()


def _mark_confirmed() -> None:
    db = op.get_bind()
    for row in db.execute(sa.select(_cells).where(_cells.c.body.like('%"confirmed"%'))).all():
        if (cell := json.loads(row.body)).get("confirmed"):
            note = (cell.pop("correction", None) or {}).get("note") or ""
            body = json.dumps(cell | {"to_teach": True, "review_note": note})
            this = _cells.update().filter_by(grid_id=row.grid_id, key=row.key)
            db.execute(this.values(body=body, to_teach=True))
