"""Grids and their cells. Each change has a revision, so that a view can ask for what is new."""

from collections.abc import Callable, Collection, Mapping, Sequence
from datetime import datetime
from typing import NoReturn

import sqlalchemy as sa

from planlearn.domain.budget import Usage
from planlearn.domain.cell import Cell, StoredCell
from planlearn.domain.computed import recompute
from planlearn.domain.grid import Definition, Grid, GridBudget, GridContents, GridQuestion
from planlearn.domain.review import agree
from planlearn.domain.run import Run
from planlearn.domain.stamps import now
from planlearn.errors import ConflictError, NotFoundError, UsageError
from planlearn.store import shares, spending
from planlearn.store.cell_queries import (
    ON_SHOW,
    all_cells,
    bodies_of,
    column_of,
    matching,
    row_of,
    with_keys,
)
from planlearn.store.dialect import upsert
from planlearn.store.schema import cells, grid_definitions, grids

Edit = Callable[[StoredCell], object]


# Built once, since each cell that is filled needs them twice.
_GRID = sa.bindparam("grid", type_=sa.Text)
_STATE = sa.select(grids.c.body).filter_by(owner=sa.bindparam("owner"), id=_GRID)
_SAVE = grids.update().filter_by(id=_GRID)
_CELL = sa.select(cells.c.body).filter_by(grid_id=_GRID, key=sa.bindparam("cell"))
_PUT = cells.update().filter_by(grid_id=_GRID, key=sa.bindparam("cell"))


class BusyError(ConflictError):
    def __init__(self) -> None:
        super().__init__("That grid is being filled. Wait for it, or stop it first.")


class OvertakenError(ConflictError):
    """The grid was changed, or began to be filled, while it was being laid out."""


def definition_of(db: sa.Connection, owner: str, grid_id: str) -> Definition:
    body = sa.select(grid_definitions.c.body).filter_by(owner=owner, grid_id=grid_id)
    return Definition.model_validate_json(db.scalar(body) or _missing(grid_id))


def is_own(db: sa.Connection, owner: str, grid_id: str) -> bool:
    return bool(db.scalar(sa.select(grids.c.id).filter_by(owner=owner, id=grid_id)))


def state(db: sa.Connection, owner: str, grid_id: str) -> Grid:
    """Without its counts."""
    body = db.scalar(_STATE, {"owner": owner, "grid": grid_id})
    return Grid.model_validate_json(body or _missing(grid_id))


def get(db: sa.Connection, owner: str, grid_id: str) -> Grid:
    grid = state(db, owner, grid_id)
    counts = sa.select(cells.c.status, sa.func.count()).where(cells.c.grid_id == grid_id, ON_SHOW)
    grid.counts = dict(db.execute(counts.group_by(cells.c.status)).all())
    if grid.status != "filling" and not grid.left:  # A person may have answered the last cell.
        grid.status, grid.message = "done", None
    return grid


def listing(db: sa.Connection, owner: str) -> list[Grid]:
    """Newest first."""
    ids = sa.select(grids.c.id).filter_by(owner=owner).order_by(grids.c.created_at.desc())
    return [get(db, owner, grid_id) for grid_id in db.scalars(ids).all()]


def filling(db: sa.Connection) -> list[tuple[str, Grid]]:
    """Every user's, oldest first."""
    query = sa.select(grids.c.owner, grids.c.body).filter_by(status="filling")
    rows = db.execute(query.order_by(grids.c.created_at))
    return [(row.owner, Grid.model_validate_json(row.body)) for row in rows]


def change(db: sa.Connection, owner: str, grid_id: str, /, **fields: object) -> None:
    _save(db, state(db, owner, grid_id).model_copy(update=fields))


def begin(
    db: sa.Connection,
    owner: str,
    grid_id: str,
    budget: GridBudget,
    *,
    preview: bool,
    served: bool = False,
    own_key: bool = False,
    only_column: int | None = None,
) -> None:
    grid = state(db, owner, grid_id)
    if grid.status == "filling" and grid.is_resumed:
        raise BusyError
    how = {
        "begun_at": now(),
        "budget": budget,
        "preview": preview,
        "served": served,
        "own_key": own_key,
        "only_column": only_column,
        "spent_before": grid.spent_this_month,
        "ran_out": False,
    }
    change(db, owner, grid_id, status="filling", message=None, estimate=None, spent=Usage(), **how)


def stop(
    db: sa.Connection, owner: str, grid_id: str, message: str, begun_at: datetime | None
) -> None:
    """End the filling that began then, or any. The first reason given stands."""
    grid = get(db, owner, grid_id)
    if begun_at not in (None, grid.begun_at):
        return
    if grid.status == "filling":
        grid.status, grid.message = ("stopped", message) if grid.left else ("done", None)
    halted = matching(db, grid_id, ON_SHOW & (cells.c.status == "running"))
    _put(db, owner, grid, [cell.model_copy(update={"status": "pending"}) for cell in halted])


def delete(db: sa.Connection, owner: str, grid_id: str) -> None:
    db.execute(grids.delete().filter_by(owner=owner, id=grid_id))
    shares.end(db, owner, grid_id)


def contents(db: sa.Connection, owner: str, grid_id: str, since: int) -> GridContents:
    """With the cells that changed after the revision `since`; all, if the rows did."""
    grid = get(db, owner, grid_id)
    is_whole = not grid.laid_out <= since <= grid.revision
    bodies = bodies_of(db, grid_id, ON_SHOW & (cells.c.revision > (0 if is_whole else since)))
    definition = definition_of(db, owner, grid_id) if is_whole else None
    return GridContents(
        **dict(grid),
        rows=definition.rows if definition else None,
        row_ids=definition.row_ids if definition else None,
        assigned=shares.assigned(db, grid_id) if definition else None,
        cells=list(map(Cell.model_validate_json, bodies)),
    )


def assign(
    db: sa.Connection, owner: str, grid_id: str, row_ids: Collection[str], person: str | None
) -> None:
    """Its views are then sent it whole, as they are when its rows change."""
    shares.assign(db, owner, grid_id, row_ids, person)
    revision = state(db, owner, grid_id).revision + 1
    change(db, owner, grid_id, revision=revision, laid_out=revision)


def definitions(db: sa.Connection, owner: str) -> dict[str, Definition]:
    found = db.execute(sa.select(*grid_definitions.c["grid_id", "body"]).filter_by(owner=owner))
    return {grid_id: Definition.model_validate_json(body) for grid_id, body in found}


def note_check(
    db: sa.Connection, owner: str, grid_id: str, mark: str, edits: Mapping[str, Edit], rows: bool
) -> None:
    """`rows`: whether its folder has other documents now."""
    definition = definition_of(db, owner, grid_id)
    _save_definition(db, grid_id, definition.model_copy(update={"checked": mark}))
    if (grid := state(db, owner, grid_id)).rows_changed != rows or edits:
        _edit(db, owner, grid.model_copy(update={"rows_changed": rows}), edits)


def note_export(db: sa.Connection, owner: str, grid_id: str, path: str) -> None:
    definition = definition_of(db, owner, grid_id)
    definition.exported_to = list(dict.fromkeys([*definition.exported_to, path]))
    _save_definition(db, grid_id, definition)


def note_rows_told(db: sa.Connection, owner: str, grid_id: str, rows: dict[str, str]) -> None:
    definition = definition_of(db, owner, grid_id)
    _save_definition(db, grid_id, definition.model_copy(update={"told_rows": rows}))


def cell_at(
    db: sa.Connection, owner: str, grid_id: str, row: int | str, column: int | str
) -> StoredCell:
    """Each is a position, or an id."""
    definition = definition_of(db, owner, grid_id)
    places = [
        place if isinstance(place, int) else ids.index(place) if place in ids else -1
        for place, ids in (
            (row, definition.row_ids),
            (column, [q.id for q in definition.questions]),
        )
    ]
    there = (cells.c.row_index == places[0]) & (cells.c.column_index == places[1])
    if not (found := matching(db, grid_id, there)):
        raise NotFoundError(f"The grid has no cell in row {row} and column {column}.")
    return found[0]


def set_question(db: sa.Connection, owner: str, grid_id: str, question: GridQuestion) -> None:
    """Keep what was inferred of a column."""
    grid, definition = state(db, owner, grid_id), definition_of(db, owner, grid_id)
    for column, old in enumerate(definition.questions):
        if (old.id, old.text) == (question.id, question.text):
            definition.questions[column] = grid.questions[column] = question
            retyped = {"column_type": question.type}
            its_cells = column_of(db, grid_id, column)
            _put(db, owner, grid, [cell.model_copy(update=retyped) for cell in its_cells])
    _save_definition(db, grid_id, definition)


def add_spent(db: sa.Connection, owner: str, grid_id: str, spent: Usage) -> None:
    change(db, owner, grid_id, spent=state(db, owner, grid_id).spent + spent)


def lay_out(
    db: sa.Connection,
    owner: str,
    grid_id: str,
    definition: Definition,
    seen: Grid | None,
    source_ids: list[str] | None,
    arrange: Callable[[list[StoredCell]], Sequence[StoredCell]],
) -> None:
    """Make the grid, or change what it asks. It shows the cells that `arrange` makes, given all the
    cells that it has had. Of a row that is gone, only the confirmed cells are kept."""
    grid = state(db, owner, grid_id) if is_own(db, owner, grid_id) else None
    if (grid and (grid.laid_out, grid.begun_at)) != (seen and (seen.laid_out, seen.begun_at)):
        raise OvertakenError
    before = definition_of(db, owner, grid_id) if grid else definition
    told = (before.told_rows or before.row_names) if grid else {}
    definition = definition.model_copy(
        update={"exported_to": before.exported_to, "told_rows": told}
    )
    grid = grid or Grid(id=grid_id, name=definition.name)
    grid.spent += spending.of_grid(db, grid_id)  # Its last filling may have been killed.
    known = all_cells(db, grid_id)
    shown = arrange(known)
    grid.laid_out = grid.revision = grid.revision + 1
    grid.name, grid.columns = definition.name, definition.columns
    grid.questions, grid.message, grid.estimate = definition.questions, None, None
    grid.folder = definition.name if definition.on_disk else definition.folder
    grid.memory = definition.memory
    grid.on_disk, grid.source_ids = definition.on_disk, source_ids
    grid.notes, grid.rows_changed = definition.notes, False
    grid.outdated = sum(cell.outdated for cell in shown)
    grid.status = "stopped" if any(cell.is_due for cell in shown) else "done"
    row = {"id": grid_id, "owner": owner, "created_at": grid.created_at}
    upsert(db, grids, row | _stored(grid))
    asked = {"grid_id": grid_id, "owner": owner, "body": definition.model_dump_json()}
    upsert(db, grid_definitions, asked)
    db.execute(cells.update().filter_by(grid_id=grid_id).values(row_index=None))
    rows = set(definition.row_ids)
    gone = [cell for cell in known if cell.row_id not in rows]
    kept = [cell for cell in gone if cell.confirmed]
    for cell in kept:
        cell.to_teach = True  # If its row comes back, since its review may go with its source.
    keys = [cell.key for cell in (*shown, *gone)]
    db.execute(cells.delete().filter_by(grid_id=grid_id).where(with_keys(db, keys)))
    new = [_row(owner, grid, cell) for cell in shown]
    if new := new + [_row(owner, grid, cell) | {"row_index": None} for cell in kept]:
        db.execute(cells.insert(), new)


def change_cell(
    db: sa.Connection,
    owner: str,
    grid_id: str,
    key: str,
    edit: Edit,
    run_id: str | None = None,
) -> StoredCell:
    """`edit` gets the cell as it is now, which a person may have just confirmed. The grid is
    charged for the run."""
    grid = state(db, owner, grid_id)
    if run_id:
        grid.spent += spending.of_run(db, run_id)
    if not (changed := _edit(db, owner, grid, {key: edit})):
        raise ConflictError("That cell's row has left the grid.")
    return changed[0]


def change_cells(db: sa.Connection, owner: str, grid_id: str, edits: Mapping[str, Edit]) -> None:
    """By their keys."""
    _edit(db, owner, state(db, owner, grid_id), edits)


def _edit(db: sa.Connection, owner: str, grid: Grid, edits: Mapping[str, Edit]) -> list[StoredCell]:
    bodies = (db.scalar(_CELL, {"grid": grid.id, "cell": key}) for key in edits)
    changed = [StoredCell.model_validate_json(body) for body in bodies if body]
    for cell in changed:
        grid.outdated -= cell.outdated
        edits[cell.key](cell)
        grid.outdated += cell.outdated
    _put(db, owner, grid, changed)
    return changed


def redo_column(db: sa.Connection, owner: str, grid_id: str, column: int) -> None:
    grid = state(db, owner, grid_id)
    if column >= len(grid.questions):
        raise UsageError(f"The grid has no column {column}. They count from 0.")
    again = [cell for cell in column_of(db, grid_id, column) if cell.run_id and not cell.confirmed]
    _edit(db, owner, grid, {cell.key: StoredCell.make_due for cell in again})


def note_verdict(db: sa.Connection, owner: str, run: Run) -> None:
    """A verdict on a cell's run is one on the cell, through whichever door it came."""
    where = sa.select(cells.c.grid_id, cells.c.key).filter_by(owner=owner, run_id=run.id)
    if run.feedback is None or (found := db.execute(where).first()) is None:
        return
    right, note, is_good = run.feedback.answer, run.feedback.note, run.feedback.verdict == "good"

    def judge(cell: StoredCell) -> None:
        (said := cell.model_copy()).take(run)
        agrees = cell.confirmed and agree(
            said.text if is_good else right, cell.text, cell.column_type
        )
        is_news = is_good or right or not cell.confirmed or cell.text == run.short_answer
        if cell.is_anothers(owner):
            if is_news and not agrees:
                raise ConflictError(f"{cell.whose_word} Change it in its grid.")
        elif agrees:  # The verdict came from the cell, or says the same.
            cell.confirm(owner, cell.text, note)
        elif is_good:
            cell.confirm(owner, said.text, note)
            cell.evidence, cell.plain, cell.reason = said.evidence, said.plain, said.reason
        elif right:
            cell.confirm(owner, right, note)
        elif is_news:  # Else it was corrected.
            cell.record("rejected", owner, note or "")
            cell.make_due()
        cell.outdated = cell.confirmed and said.outdated  # The run read its sources as they were.

    change_cell(db, owner, found.grid_id, found.key, judge)


def _put(db: sa.Connection, owner: str, grid: Grid, changed: Sequence[StoredCell]) -> None:
    """With the formulas that depend on them, so that no door can leave one behind."""
    if any(one.text.startswith("=") for one in grid.questions):
        new = {cell.key: cell for cell in changed}
        for line in {cell.row for cell in changed}:
            whole = [new.get(cell.key, cell) for cell in row_of(db, grid.id, line)]
            new |= {cell.key: cell for cell in recompute(whole)}
        changed = list(new.values())
    grid.revision += 1
    if grid.status == "done" and any(cell.is_due for cell in changed):
        grid.status = "stopped"
    _save(db, grid)
    for cell in changed:
        row = _row(owner, grid, cell)
        state_only = {
            name: row[name] for name in ("status", "run_id", "revision", "body", "to_teach")
        }
        db.execute(_PUT, {"grid": grid.id, "cell": cell.key, **state_only})


def _row(owner: str, grid: Grid, cell: StoredCell) -> dict[str, object]:
    return {
        "grid_id": grid.id,
        "key": cell.key,
        "owner": owner,
        "row_index": cell.row,
        "column_index": cell.column,
        "status": "pending" if cell.is_due and cell.confirmed else cell.status,
        "to_teach": cell.to_teach,
        "run_id": cell.run_id,
        "revision": grid.revision,
        "body": cell.model_dump_json(exclude_defaults=True, exclude_computed_fields=True),
    }


def _stored(grid: Grid) -> dict[str, str]:
    return {"status": grid.status, "body": grid.model_dump_json(exclude={"counts"})}


def _save(db: sa.Connection, grid: Grid) -> None:
    db.execute(_SAVE, {"grid": grid.id, **_stored(grid)})


def _save_definition(db: sa.Connection, grid_id: str, definition: Definition) -> None:
    asked = grid_definitions.update().filter_by(grid_id=grid_id)
    db.execute(asked.values(body=definition.model_dump_json()))


def _missing(grid_id: str) -> NoReturn:
    raise NotFoundError(f"There is no grid '{grid_id}'.")
