"""A statement is known by its words, a preference that is not a standing one says so, and a run
that waits to save its answer has the file's name."""

import hashlib
import json

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"

_memories = sa.table(
    "memories",
    *map(sa.column, ("id", "owner", "kind", "identity", "text", "applies_when", "agent")),
)
_cues = sa.table("cues", sa.column("memory_id"), sa.column("priority"))
_runs = sa.table("runs", *map(sa.column, ("id", "status", "body")))


def upgrade() -> None:
    standing = sa.select(_cues.c.memory_id).where(_cues.c.priority.is_not(None))
    op.execute(
        _memories.update()
        .where(_memories.c.kind == "preference", _memories.c.applies_when.is_(None))
        .where(_memories.c.id.not_in(standing))
        .values(applies_when="Its subject comes up")
    )
    _know_by_words()
    _name_files()


def _know_by_words() -> None:
    """Of two that then have one identity, the second keeps its own."""
    db = op.get_bind()
    rows = db.execute(sa.select(_memories).where(_memories.c.kind != "pattern")).all()
    taken = {(row.owner, row.kind, row.identity) for row in rows}
    for row in rows:
        said = " ".join(row.text.split()).rstrip(".!。 ").casefold()
        parts = [
            said,
            row.applies_when if row.kind == "lesson" else None,
            *[row.agent] * bool(row.agent),
        ]
        identity = hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:32]
        if (row.owner, row.kind, identity) not in taken:
            taken.add((row.owner, row.kind, identity))
            db.execute(_memories.update().where(_memories.c.id == row.id).values(identity=identity))


def _name_files() -> None:
    db = op.get_bind()
    for row in db.execute(sa.select(_runs).where(_runs.c.status == "waiting")).all():
        run = json.loads(row.body)
        if (request := run.get("waiting_for") or {}).get("step_id") == "save":
            body = json.dumps(run | {"save_as": request["arguments"]["name"]})
            db.execute(_runs.update().where(_runs.c.id == row.id).values(body=body))
