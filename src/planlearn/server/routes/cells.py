"""Reviewing a grid's cells."""

from typing import Annotated

from fastapi import APIRouter, Body, Path, Query
from pydantic import BaseModel, ConfigDict, Field

from planlearn.domain.cell import Cell, Quote
from planlearn.domain.grid import MAX_CELLS
from planlearn.grids import corrections
from planlearn.grids.grids import Grids
from planlearn.grids.requests import Exact, Line
from planlearn.server import errors
from planlearn.server.caller import Caller
from planlearn.server.routes.grids import GridId, Reviewer, Viewer
from planlearn.text.typed import values_in
from planlearn.text.words import one_line

router = APIRouter(prefix="/grids", tags=["grids"])

Place = Annotated[
    str,
    Path(
        pattern=r"^(?:[0-9]{1,5}|[rc][0-9a-f]{1,64})$",
        description="A cell's `row_id` or `column_id`, or else a position from 0.",
    ),
]


class Confirmation(BaseModel):
    model_config = ConfigDict(extra="forbid")

    text: Line | None = Field(description="The right answer. Null: the sources do not state it.")
    note: Line | None = Field(default=None, description="Why, for the column's other cells.")
    quotes: list[Exact] = Field(
        default=[],
        max_length=10,
        description="The passages that say so, as the person picked them.",
    )
    edits: int | None = Field(
        default=None,
        description="The cell's, as it was seen. It is needed to replace another's word.",
    )


@router.put("/{grid_id}/cells/{row}/{column}", responses=errors.CONFLICT)
async def confirm_cell(
    grid_id: GridId, row: Place, column: Place, body: Confirmation, user: Caller
) -> Cell:
    """Confirm or correct a cell. No filling overwrites it after that."""
    return await Grids(user).confirm(
        grid_id,
        *_places(row, column),
        body.text or None,
        body.note or None,
        body.quotes,
        body.edits,
        served=True,
    )


@router.delete("/{grid_id}/cells/{row}/{column}", responses=errors.CONFLICT)
async def release_cell(
    grid_id: GridId,
    row: Place,
    column: Place,
    user: Caller,
    restore: Annotated[bool, Query(description="Put the model's answer back.")] = False,
    edits: Annotated[int | None, Query(description="The cell's, as it was seen.")] = None,
) -> Cell:
    """Take a confirmation back. Without `restore`, the next filling does the cell again."""
    return await Grids(user).release(grid_id, *_places(row, column), restore=restore, edits=edits)


@router.post("/{grid_id}/confirmations")
async def confirm_cells(
    access: Reviewer, cells: Annotated[list[corrections.Seen], Body(max_length=MAX_CELLS)]
) -> list[Cell]:
    """Confirm those that still have that text. Gives those."""
    return await corrections.confirm_as_seen(access, cells)


@router.put("/{grid_id}/cells/{row}/{column}/flag")
async def flag_cell(
    access: Reviewer, row: Place, column: Place, flagged: Annotated[bool, Body(embed=True)]
) -> Cell:
    """Mark it for another look. Confirming it takes the mark off."""
    return await corrections.flag(access, _places(row, column), flagged)


@router.get("/{grid_id}/cells/{row}/{column}/nearest")
async def get_nearest(access: Viewer, row: Place, column: Place) -> list[Quote]:
    """The passages of its row's documents that come nearest to its question."""
    return await corrections.nearest(access, _places(row, column))


@router.post("/{grid_id}/columns/{column}/values")
async def read_values(
    access: Reviewer, column: Place, quote: Annotated[Exact, Body(embed=True)]
) -> list[str]:
    """The values of a column's type that a picked passage has. Nothing is stored."""
    questions = enumerate((await access.state()).questions)
    kinds = [one.type for place, one in questions if column in (one.id, str(place)) and one.type]
    return [value for kind in kinds for value in dict.fromkeys(values_in(one_line(quote), kind))]


def _places(row: str, column: str) -> tuple[int | str, int | str]:
    return int(row) if row.isdigit() else row, int(column) if column.isdigit() else column
