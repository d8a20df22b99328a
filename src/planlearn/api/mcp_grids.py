"""Grids for an MCP client."""

from typing import Annotated

from mcp.server import MCPServer
from mcp.types import ToolAnnotations
from pydantic import BaseModel, Field

from planlearn.api.ids import id_of
from planlearn.api.mcp_views import explaining
from planlearn.app import Workspace
from planlearn.domain.cell import Cell
from planlearn.domain.grid import Grid, GridBudget
from planlearn.domain.record import checked
from planlearn.grids.grids import Grids
from planlearn.grids.requests import NewGrid

ROWS_A_PAGE = 10

Named = Annotated[str, Field(description="A grid's id or name.")]


class GridPage(BaseModel):
    grid: Grid
    rows: dict[str, list[str]] = Field(description="By `row_id`.")
    cells: list[Cell]
    next_row: int | None = Field(description="Give it as `first_row` for the next page.")


def add_grid_tools(server: MCPServer[None], user: Workspace) -> None:
    grids = Grids(user)
    reads = server.tool(annotations=ToolAnnotations(read_only_hint=True, open_world_hint=False))
    adds = server.tool(annotations=ToolAnnotations(destructive_hint=False, open_world_hint=False))

    async def found(grid: str) -> str:
        return (await grids.find(id_of(grid))).id

    @reads
    @explaining
    async def list_grids() -> list[Grid]:
        """The user's grids, newest first. A grid asks the same questions for each of many rows."""
        return await grids.checked()

    @reads
    @explaining
    async def get_grid(grid: Named, first_row: Annotated[int, Field(ge=0)] = 0) -> GridPage:
        """Ten rows of a grid: each cell's answer, value, quotes and confidence."""
        whole, end = await grids.view(await found(grid)), first_row + ROWS_A_PAGE
        rows = list(zip(whole.row_ids or [], whole.rows or [], strict=True))
        return GridPage(
            grid=Grid(**dict(whole)),
            rows=dict(rows[first_row:end]),
            cells=[cell for cell in whole.cells if first_row <= cell.row < end],
            next_row=end if end < len(rows) else None,
        )

    @adds
    @explaining
    async def create_grid(grid: NewGrid) -> Grid:
        """Lay a grid out, on the library's sources. Nothing is spent until it is filled."""
        await user.prepare()
        return await grids.define(await grid.definition(user))

    @server.tool()
    @explaining
    async def fill_grid(grid: Named, preview: bool = False, max_cost: float | None = None) -> Grid:
        """Do the cells that are empty or whose sources have changed, for at most `max_cost` US
        dollars, or else 5. `preview` stops after the first rows, with an estimate of the rest."""
        limit = {} if max_cost is None else {"max_cost": max_cost}
        grid_id, budget = await found(grid), checked(GridBudget, **limit)
        await user.app.require_limit(budget)
        await grids.refresh(grid_id)
        await user.embed()
        return await grids.fill(grid_id, budget, preview=preview)

    @adds
    @explaining
    async def confirm_cell(
        grid: Named,
        row_id: str,
        column_id: str,
        text: str | None,
        note: str | None = None,
        quotes: list[str] | None = None,
        edits: int | None = None,
    ) -> Cell:
        """Pass on the user's own word for a cell's answer. Null says that it is not stated.
        To replace someone else's word, give the cell's `edits` as the user saw it."""
        return await grids.confirm(
            await found(grid), id_of(row_id), id_of(column_id), text, note, quotes or (), edits
        )
