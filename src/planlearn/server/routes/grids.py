"""Grids: making, filling and exporting them."""

import asyncio
from functools import partial
from typing import Annotated

from fastapi import APIRouter, Depends, Path, Query, Response, UploadFile
from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from planlearn.domain.grid import (
    MAX_QUESTIONS,
    ColumnLearning,
    Grid,
    GridBudget,
    GridContents,
    GridQuestion,
)
from planlearn.grids.access import Access
from planlearn.grids.example import example_grid
from planlearn.grids.export import MEDIA_TYPES, Format
from planlearn.grids.grids import Grids
from planlearn.grids.proposals import propose
from planlearn.grids.requests import GridChange, Name, NewGrid
from planlearn.grids.reviewed import Taken, read_reviewed
from planlearn.grids.rows import Rows, read_rows, tidied
from planlearn.models.endpoint import check_key
from planlearn.server import errors
from planlearn.server.caller import MAX_NUMBER, Caller, Key, Runs, Text

router = APIRouter(prefix="/grids", tags=["grids"])

GridId = Annotated[str, Path(pattern=r"^[0-9a-f]{1,64}$")]


async def _viewer(grid_id: GridId, user: Caller) -> Access:
    return await Access.to(user, grid_id, "view")


async def _reviewer(grid_id: GridId, user: Caller) -> Access:
    return await Access.to(user, grid_id, "review")


Viewer = Annotated[Access, Depends(_viewer)]
Reviewer = Annotated[Access, Depends(_reviewer)]


class Fill(BaseModel):
    model_config = ConfigDict(extra="forbid")

    preview: bool = Field(default=False, description="Stop after the first rows and the estimate.")
    redo_column: int | None = Field(
        default=None,
        ge=0,
        lt=MAX_QUESTIONS,
        description="Do only it, again, but for confirmed cells.",
    )
    budget: GridBudget = GridBudget()
    openai_api_key: Key = Field(default=None, description="Serves this filling. Never stored.")


class Described(BaseModel):
    model_config = ConfigDict(extra="forbid")

    description: Annotated[str, Field(min_length=1, max_length=500), AfterValidator(tidied)]
    column: Name | None = Field(default=None, description="That names a table's rows.")


@router.post("", status_code=201)
async def create_grid(body: NewGrid, user: Caller) -> Grid:
    """Lay a grid out. Nothing is spent until it is filled."""
    return await Grids(user).define(await body.definition(user))


@router.post("/example", status_code=201)
async def create_example_grid(user: Caller) -> Grid:
    """Add the fictional contracts that come with planlearn, and lay out a grid on them."""
    return await example_grid(user)


@router.post("/rows")
async def read_grid_rows(file: UploadFile, _user: Caller) -> Rows:
    """The columns and rows of a CSV or XLSX file. Nothing is stored."""
    return await asyncio.to_thread(read_rows, await file.read(), tidied(file.filename or ""))


@router.post("/proposals", responses=errors.REFUSALS)
async def propose_columns(body: Described, user: Caller) -> list[GridQuestion]:
    """For a review that is described in a sentence. Nothing is stored."""
    return await propose(user, body.description, body.column)


@router.get("")
async def list_grids(user: Caller) -> list[Grid]:
    """Newest first, and then those that are shared with the caller."""
    return await Grids(user).checked()


@router.get("/{grid_id}")
async def get_grid(
    grid_id: GridId,
    user: Caller,
    since: Annotated[
        int, Query(ge=0, le=MAX_NUMBER, description="A revision. Only newer cells are sent.")
    ] = 0,
) -> GridContents:
    return await Grids(user).view(grid_id, since)


@router.get("/{grid_id}/learning")
async def get_grid_learning(grid_id: GridId, user: Caller) -> list[ColumnLearning]:
    """What each column has learned, and how often it was right before it was reviewed."""
    return (await Grids(user).learning(grid_id)).learning


@router.post("/{grid_id}/reviewed")
async def take_reviewed(grid_id: GridId, file: UploadFile, user: Caller) -> Taken:
    """Confirm the answers in a workbook, a CSV or JSON Lines. No model is called."""
    await Grids(user).get(grid_id)
    content, name = await file.read(), tidied(file.filename or "")
    return await Grids(user).take_reviewed(
        grid_id, await asyncio.to_thread(read_reviewed, content, name)
    )


@router.post("/{grid_id}/seen", status_code=204)
async def mark_changes_seen(grid_id: GridId, user: Caller) -> None:
    """Its changed cells lose their marks."""
    await Grids(user).get(grid_id)
    await Grids(user).mark_seen(grid_id)


@router.patch("/{grid_id}", responses=errors.CONFLICT)
async def change_grid(grid_id: GridId, body: GridChange, user: Caller) -> Grid:
    """Cells whose task is the same keep their answers."""
    return await Grids(user).redefine(grid_id, partial(body.applied_to, user))


@router.delete("/{grid_id}", status_code=204, responses=errors.CONFLICT)
async def delete_grid(grid_id: GridId, user: Caller) -> None:
    """Its runs stay, and so does what its questions have learned."""
    await Grids(user).delete(grid_id)


@router.post("/{grid_id}/fill", status_code=202, responses=errors.REFUSALS | errors.CONFLICT)
async def fill_grid(grid_id: GridId, body: Fill, user: Caller, scheduler: Runs) -> Grid:
    """Do the cells that are empty, that failed, or whose sources have changed.

    It counts as one run against the rate limit, and each cell that it does is one free run.
    """
    grids, key = Grids(user), body.openai_api_key
    check_key(key)
    await user.app.require_limit(body.budget, key)
    await grids.refresh(grid_id)
    admit = partial(grids.admit, grid_id, body.budget, body.preview, body.redo_column)
    if key is None:
        await admit(own_key=False)
        await scheduler.start("grid", user, grid_id)
    else:
        async with grids.claim(grid_id) as held:
            await admit(own_key=True)
            scheduler.start_with_key("grid", user, grid_id, key, held.pop_all())
    return await grids.get(grid_id)


@router.post("/{grid_id}/stop")
async def stop_grid(grid_id: GridId, user: Caller) -> Grid:
    """Finished cells are kept, and so are the finished steps of the others."""
    return await Grids(user).stop(grid_id)


@router.get(
    "/{grid_id}/export",
    response_class=Response,
    responses={200: {"content": {kind.partition(";")[0]: {} for kind in MEDIA_TYPES.values()}}},
)
async def export_grid(
    grid_id: GridId,
    user: Caller,
    format: Format = "xlsx",
    column: Annotated[Text | None, Query(description="For `ics`: a heading or an id.")] = None,
) -> Response:
    await user.outputs.note(content := await Grids(user).exported(grid_id, format, column))
    saved_as = {"Content-Disposition": f'attachment; filename="planlearn-{grid_id}.{format}"'}
    return Response(content, headers=saved_as, media_type=MEDIA_TYPES[format])
