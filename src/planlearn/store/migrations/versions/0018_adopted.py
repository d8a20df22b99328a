"""What was brought over from another memory layer is recorded, so that it comes only once."""

from datetime import UTC

import sqlalchemy as sa
from alembic import op

revision = "0018"
down_revision = "0017"

_memories = sa.table(
    "memories", *map(sa.column, ("id", "owner", "kind")), sa.column("created_at", sa.DateTime)
)
_revisions = sa.table("revisions", sa.column("memory_id"), sa.column("change"))
_runs = sa.table("runs", *map(sa.column, ("id", "owner", "body", "idempotency_key")))


def upgrade() -> None:
    adopted = op.create_table(
        "adopted",
        sa.Column("owner", sa.Text, primary_key=True),
        sa.Column("mark", sa.Text, primary_key=True),
    )
    # Of a fact that is here already, only the time at which it was made there is known.
    imported = sa.select(_revisions.c.memory_id).filter_by(change="imported")
    facts = sa.select(_memories).filter_by(kind="fact").where(_memories.c.id.in_(imported))
    db, marks = op.get_bind(), set()
    for fact in db.execute(facts):
        made = fact.created_at.replace(tzinfo=fact.created_at.tzinfo or UTC)
        marks.add((fact.owner, made.astimezone(UTC).isoformat()))
    turns = sa.select(_runs.c.owner, _runs.c.id).where(_runs.c.body.regexp_match('"agent": ?"'))
    marks.update(map(tuple, db.execute(turns.filter_by(idempotency_key=None))))
    op.bulk_insert(adopted, [{"owner": owner, "mark": mark} for owner, mark in marks])
