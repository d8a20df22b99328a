"""Grids and playbooks can be shared. A cell's history begins with what is known of it."""

import json
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0015"
down_revision = "0014"

_cells = sa.table("cells", *map(sa.column, ("grid_id", "key", "owner", "run_id", "body")))
_runs = sa.table("runs", sa.column("id"), sa.column("body"))
_BLANKS = {"not_found": "Not found", "unverified": "Not verified"}


def upgrade() -> None:
    op.create_table(
        "shares",
        sa.Column("thing_id", sa.Text, primary_key=True),
        sa.Column("person", sa.Text, primary_key=True, index=True),
        sa.Column("owner", sa.Text, nullable=False),
        sa.Column("role", sa.Text, nullable=False),
    )
    of_a_grid = sa.ForeignKey("grids.id", ondelete="CASCADE")
    op.create_table(
        "assignments",
        sa.Column("grid_id", sa.Text, of_a_grid, primary_key=True),
        sa.Column("row_id", sa.Text, primary_key=True),
        sa.Column("owner", sa.Text, nullable=False),
        sa.Column("person", sa.Text, nullable=False),
    )
    of_a_memory = sa.ForeignKey("memories.id", ondelete="CASCADE")
    op.create_table(
        "pooled_questions",
        sa.Column("memory_id", sa.Text, of_a_memory, primary_key=True),
        sa.Column("playbook_id", sa.Text, primary_key=True),
        sa.Column("owner", sa.Text, nullable=False),
        sa.Column("teaches", sa.Boolean, nullable=False),
    )
    db = op.get_bind()
    for row in db.execute(sa.select(_cells)).all():
        run = db.scalar(sa.select(_runs.c.body).filter_by(id=row.run_id)) if row.run_id else None
        cell = json.loads(row.body)
        if cell.get("status") in ("answered", "unanswered"):
            body = json.dumps(
                cell | _history(cell, json.loads(run or "{}"), row.owner), ensure_ascii=False
            )
            db.execute(
                _cells.update().filter_by(grid_id=row.grid_id, key=row.key).values(body=body)
            )


def _history(cell: dict[str, Any], run: dict[str, Any], owner: str) -> dict[str, Any]:
    shown = cell.get("text") or _BLANKS.get(cell.get("missing", ""), "Not stated")
    filled = {"did": "filled", "by": run.get("model", ""), "at": run.get("created_at")}
    guessed = cell.get("guessed") or {}
    quotes = [*cell.get("evidence", []), *guessed.get("evidence", [])]
    marks = (one.get(field) for one in quotes for field in ("source", "version"))
    known = {"read_from": list(dict.fromkeys(filter(None, marks)))}
    if not cell.get("confirmed"):
        return known | {"history": [filled | {"value": shown}] if cell.get("run_id") else []}
    before = guessed.get("shown") or cell.get("corrected_from")
    said = {
        "did": "corrected" if before not in (None, shown) else "confirmed",
        "by": owner,
        "value": shown,
        "note": cell.get("review_note", ""),
        "at": cell.get("confirmed_at"),
    }
    first = [filled | {"value": guessed["shown"]}] if guessed else []
    return known | {"confirmed_by": owner, "history": [*first, said]}
