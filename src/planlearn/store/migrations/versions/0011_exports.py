"""Exports are recorded. Any grid so far may have been written as a CSV, known by its headings."""

import csv
import hashlib
import io
import json

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"

_grids = sa.table("grids", sa.column("owner"), sa.column("body"))


def upgrade() -> None:
    exports = op.create_table(
        "exports",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("owner", sa.Text, nullable=False),
        sa.Column("digest", sa.Text),
        sa.Column("headings", sa.Text),
        sa.Column("place", sa.Text),
    )
    op.create_index("ix_exports_owner", "exports", ["owner"])
    db = op.get_bind()
    for owner, body in db.execute(sa.select(_grids)).all():
        grid, line = json.loads(body), io.StringIO()
        csv.writer(line).writerow(grid["columns"] + [one["heading"] for one in grid["questions"]])
        headings = line.getvalue().encode("utf-8-sig").partition(b"\n")[0].rstrip()
        db.execute(
            exports.insert().values(owner=owner, headings=hashlib.sha256(headings).hexdigest())
        )
