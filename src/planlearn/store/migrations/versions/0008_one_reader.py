"""One reader: documents get names, a `sift` step is a `lookup`, and shortcuts are retired."""

import json
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"

_runs = sa.table("runs", sa.column("id"), sa.column("body"))
_events = sa.table("events", sa.column("run_id"), sa.column("seq"), sa.column("data", sa.JSON))
_memories = sa.table(
    "memories",
    *map(sa.column, ("id", "status", "retired_because", "created_at", "expires_at", "shortcut")),
    sa.column("pattern", sa.JSON),
)


def upgrade() -> None:
    is_named = sa.Column("is_named", sa.Boolean, nullable=False, server_default=sa.false())
    op.add_column("documents", is_named)
    op.execute(
        _memories.update()
        .where(_memories.c.shortcut.is_not(None))
        .values(status="retired", retired_because="It expired.", expires_at=_memories.c.created_at)
    )
    op.drop_column("memories", "shortcut")
    op.drop_table("sightings")
    _rename_steps(_runs, _runs.c.body, _runs.c.id)
    _rename_steps(_events, _events.c.data, _events.c.run_id, _events.c.seq)
    _rename_steps(_memories, _memories.c.pattern, _memories.c.id)


def _rename_steps(
    table: sa.TableClause, column: sa.ColumnClause[Any], *key: sa.ColumnClause[Any]
) -> None:
    db = op.get_bind()
    found = sa.select(column, *key).where(sa.cast(column, sa.Text).contains('"sift"'))
    for held, *values in db.execute(found).all():
        new = json.dumps(_renamed(json.loads(held))) if isinstance(held, str) else _renamed(held)
        same = (part == value for part, value in zip(key, values, strict=True))
        db.execute(sa.update(table).where(*same).values({column.name: new}))


def _renamed(node: Any) -> Any:
    if isinstance(node, list):
        return list(map(_renamed, node))
    if not isinstance(node, dict):
        return node
    node = {name: _renamed(value) for name, value in node.items()}
    if node.get("tool") == "sift" and "args" in node:
        node["tool"] = "lookup"
    if "sift" in node.get("tool_versions", ()):
        node["tool_versions"]["lookup"] = node["tool_versions"].pop("sift")
    return node
