"""The one place that lets a person into another's grid, and says what of it they see.

All else takes a user's own workspace, in which another's grid or document does not exist. So code
that does not ask here is its owner's alone.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self, TypeVar

from planlearn.app import Workspace
from planlearn.domain.cell import Cell, StoredCell
from planlearn.domain.grid import Grid, GridContents
from planlearn.domain.sharing import ROLES, Role
from planlearn.errors import ForbiddenError, NotFoundError
from planlearn.grids.shelves import Shelves
from planlearn.library.originals import Originals
from planlearn.library.shelf import Shelf
from planlearn.store import cell_queries, documents, grids, shares, sources
from planlearn.store.documents import Held

G = TypeVar("G", bound=Grid)

OPEN_FIELDS = (
    *("id", "name", "status", "columns", "questions", "folder", "memory", "counts", "outdated"),
    *("rows_changed", "revision", "laid_out", "begun_at", "created_at"),
    *("rows", "row_ids", "assigned", "cells", "learning"),
)
"""Of a grid. Any other is sent to a guest as its default, and so is any that is added."""
WITHHELD = "Its run left a note, which only the grid's owner sees."


@dataclass(frozen=True)
class Access:
    """A person's way into one grid."""

    host: Workspace
    """Its owner's."""
    grid_id: str
    person: str
    role: Role

    @classmethod
    async def to(cls, user: Workspace, grid_id: str, need: Role) -> Self:
        if await user.app.store.read(grids.is_own, user.owner, grid_id):
            return cls(user, grid_id, user.owner, "own")
        found = next((one for one in await cls.shared_with(user) if one.grid_id == grid_id), None)
        if found is None:
            raise NotFoundError(f"There is no grid '{grid_id}'.")
        if ROLES.index(found.role) < ROLES.index(need):
            raise ForbiddenError(f"{found.host.owner} has shared that grid with you only to view.")
        return found

    @classmethod
    async def shared_with(cls, user: Workspace) -> list[Self]:
        granted = await user.app.store.read(shares.granted_grids, user.owner)
        return [
            cls(user.app.user(one.shared_by or ""), grid_id, user.owner, one.role)
            for grid_id, one in granted.items()
        ]

    @property
    def is_a_guest(self) -> bool:
        return self.role != "own"

    async def state(self) -> Grid:
        return await self.host.app.store.read(grids.state, self.host.owner, self.grid_id)

    async def shelves(self) -> Shelves:
        definition = await self.host.app.store.read(
            grids.definition_of, self.host.owner, self.grid_id
        )
        return await Shelves.of(self.host, definition)

    async def documents(self, cells: Sequence[StoredCell] | None = None) -> list[Held]:
        """Those behind its cells: the files of a folder's rows, and any other that one of `cells`
        quotes. Without `cells`, that any does."""
        if cells is None:
            cells = await self.host.app.store.read(cell_queries.shown_cells, self.grid_id)
        return await self._held((await self.shelves()).own_of_all(), cells)

    async def shelf(self, shelves: Shelves, row: int) -> Shelf:
        """Where this person may look for a row's quotes. A search of more would tell a guest what
        it holds, and a quote from it would open it."""
        if not self.is_a_guest:
            return shelves.shelf(row)
        cells = await self.host.app.store.read(cell_queries.row_of, self.grid_id, row)
        return shelves.shelf(row).among(
            one.id for one in await self._held(shelves.own_of(row), cells)
        )

    def shown(self, grid: G) -> G:
        if not self.is_a_guest:
            return grid
        known = {name: value for name, value in grid if name in OPEN_FIELDS}
        seen = type(grid).model_validate(known | {"shared_by": self.host.owner, "role": self.role})
        if isinstance(seen, GridContents):
            _hide_runs(grid, seen.cells)
            for column in seen.learning:
                column.memory_id, column.guideline, column.redo = None, "", None
        return seen

    async def shown_cells(self, cells: list[Cell]) -> list[Cell]:
        if self.is_a_guest:
            _hide_runs(await self.state(), cells)
        return cells

    async def _held(self, own: Sequence[str], cells: Iterable[StoredCell]) -> list[Held]:
        return await self.host.app.store.read(documents.held, self.host.owner, own, _quoted(cells))


async def originals(user: Workspace, version: str) -> Originals:
    """The library in which a user may open a text: theirs, or that of a grid which it is behind.
    A guest opens no version that has been replaced, since that may have been to redact it."""
    store = user.app.store
    is_own = await store.read(sources.has_text, user.owner, version)
    for access in [] if is_own else await Access.shared_with(user):
        if await store.read(sources.has_text, access.host.owner, version):
            cells = await store.read(cell_queries.cells_with, access.grid_id, version)
            held = await access.documents(cells)
            if any(one.version == version for one in held):
                return Originals(store, access.host.owner, [one.id for one in held if one.is_whole])
    return Originals(store, user.owner)


def _quoted(cells: Iterable[StoredCell]) -> set[str]:
    return {one.version for cell in cells for one in cell.all_quotes}


def _hide_runs(grid: Grid, cells: Iterable[Cell]) -> None:
    """What a run says of its search can name any source that it may read, and why it failed, a
    path. Only a folder's rows may have read nothing that their guests cannot open."""
    for cell in cells:
        cell.run_id = None
        if grid.source_ids != [] or cell.status not in ("answered", "unanswered"):
            cell.note = WITHHELD if cell.note and cell.status != "unanswered" else ""
            cell.reason = cell.reason if cell.evidence else ""
