"""A grid's rows and columns get ids. A confirmation that an edit to its question had hidden comes
back where the question asks the same, and is pointed out where it does not."""

import hashlib
import json
import secrets
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"

_grids = sa.table("grids", *map(sa.column, ("id", "body")))
_definitions = sa.table("grid_definitions", *map(sa.column, ("grid_id", "body")))
_cells = sa.table("cells", *map(sa.column, ("grid_id", "key", "row_index", "column_index", "body")))


@dataclass
class _Cell:
    body: dict[str, Any]
    is_shown: bool

    @property
    def asked(self) -> str:
        return " ".join(self.body["task"].split()).casefold().rstrip("?？؟.。!！: ")


def upgrade() -> None:
    db = op.get_bind()
    for grid_id in db.scalars(sa.select(_grids.c.id)).all():
        _upgrade(db, grid_id)


def _upgrade(db: sa.Connection, grid_id: str) -> None:
    of_grid, its_definition = _grids.c.id == grid_id, _definitions.c.grid_id == grid_id
    grid = json.loads(db.execute(sa.select(_grids.c.body).where(of_grid)).scalar_one())
    asks = json.loads(db.execute(sa.select(_definitions.c.body).where(its_definition)).scalar_one())
    stored = db.execute(sa.select(_cells).where(_cells.c.grid_id == grid_id).order_by("key"))
    cells = [_Cell(json.loads(row.body), row.row_index is not None) for row in stored]
    for question in asks["questions"]:
        question["id"] = f"c{secrets.token_hex(8)}"
    asks["row_ids"] = [f"r{secrets.token_hex(8)}" for _ in asks["rows"]]
    asks["known_rows"] = [
        {"id": row_id, "label": values[-1], "mark": ""}
        if asks.get("folder") is not None
        else {"id": row_id, "label": "", "mark": _digest(values)}
        for row_id, values in zip(asks["row_ids"], asks["rows"], strict=True)
    ]
    for cell in (cell for cell in cells if cell.is_shown):
        _place(cell, asks, cell.body["row"], cell.body["column"])
    _place_hidden(cells, asks)
    grid |= {"questions": asks["questions"], "revision": grid["revision"] + 1}
    grid["laid_out"] = grid["revision"]
    db.execute(_grids.update().where(of_grid).values(body=json.dumps(grid)))
    db.execute(_definitions.update().where(its_definition).values(body=json.dumps(asks)))
    for body, is_shown in ((cell.body, cell.is_shown) for cell in cells):
        body |= {"confidence": 1.0} if body.get("confirmed") else {}
        place = {"row_index": body["row"] if is_shown else None, "column_index": body["column"]}
        this = (_cells.c.grid_id == grid_id) & (_cells.c.key == body["key"])
        db.execute(_cells.update().where(this).values(body=json.dumps(body), **place))


def _place_hidden(cells: list[_Cell], asks: dict[str, Any]) -> None:
    """Its key is a digest of its column's first heading and its row's values."""
    is_a_folder, names = asks.get("folder") is not None, asks.pop("known_as", {})
    shown: dict[tuple[int | None, int], _Cell] = {
        (one.body["row"], one.body["column"]): one for one in cells if one.is_shown
    }
    by_task = {(one.body["row"] if is_a_folder else 0, one.asked): one for one in shown.values()}
    hidden = [cell for cell in cells if not cell.is_shown]
    headings = {*names.values(), *(one["heading"] for one in asks["questions"])}
    headings |= {cell.body["task"] for cell in hidden} if is_a_folder else set()
    rows = dict(_keys(headings, asks["rows"], is_a_folder)) if hidden else {}
    for cell in hidden:
        row = rows.get(cell.body["key"].partition("-")[0])
        twin = by_task.get((row if is_a_folder else 0, cell.asked))
        if row is not None:
            cell.body["row_id"] = asks["row_ids"][row]
        if not cell.body.get("confirmed"):
            continue
        if twin and twin.is_shown and not twin.body.get("confirmed"):
            _place(cell, asks, twin.body["row"], twin.body["column"])
            cell.is_shown, twin.is_shown = True, False
        elif (heir := shown.get((row, cell.body["column"]))) and _is_reworded(cell, heir):
            cell.body["column_id"] = heir.body["column_id"]
            said = cell.body.get("text") or "Not stated"
            heir.body["set_aside"] = f"“{said}” was confirmed for “{cell.body['task']}”"


def _is_reworded(old: _Cell, new: _Cell) -> bool:
    """Or else its column was removed, and another has moved into its place."""
    return SequenceMatcher(a=old.asked.split(), b=new.asked.split()).ratio() >= 0.75


def _keys(headings: set[str], rows: list[list[str]], whole: bool) -> Iterator[tuple[str, int]]:
    for row, values in enumerate(rows):
        for told_by in [values] if whole else [values, *([value] for value in values)]:
            yield from ((_digest(heading, told_by), row) for heading in headings)


def _place(cell: _Cell, asks: dict[str, Any], row: int, column: int) -> None:
    ids = {"row_id": asks["row_ids"][row], "column_id": asks["questions"][column]["id"]}
    cell.body |= {"row": row, "column": column, **ids}


def _digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:32]
