"""All that one user can do with grids. Only what asks for `Access` reaches a shared one."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import cast

import sqlalchemy as sa

from planlearn.app import Workspace
from planlearn.app.batch import Batch, Purse
from planlearn.domain.cell import Cell, StoredCell
from planlearn.domain.grid import Definition, Grid, GridBudget, GridContents
from planlearn.domain.run import check_task
from planlearn.domain.stamps import new_id
from planlearn.errors import (
    ConflictError,
    DatabaseDownError,
    NotFoundError,
    OutOfBudgetError,
    PlanlearnError,
    QuotaError,
    UsageError,
)
from planlearn.grids import corrections, dates, export, layout, news, reviewed, teaching
from planlearn.grids.access import Access
from planlearn.grids.corrections import Place
from planlearn.grids.export import Format
from planlearn.grids.fill import Filling, OnFirstRows
from planlearn.grids.reviewed import Settled, Taken
from planlearn.grids.shelves import Shelves
from planlearn.progress import Notice
from planlearn.store import cell_queries, grid_admissions, grids, locks, spending
from planlearn.store.database import Store
from planlearn.text.words import shorten

STOPPED = "It was stopped."
PREVIEWED = "The first rows are done."
REDONE = "The column is done."
INTERRUPTED = "It was interrupted."


@dataclass(frozen=True)
class Grids:
    user: Workspace

    @property
    def _store(self) -> Store:
        return self.user.app.store

    async def define(self, definition: Definition, grid_id: str | None = None) -> Grid:
        """Make a grid, or change what one asks. Nothing is stored if the definition is wrong."""

        async def wanted() -> Definition:
            return definition

        return await self._lay_out(grid_id or new_id(), wanted)

    async def redefine(
        self, grid_id: str, change: Callable[[Definition], Awaitable[Definition]] | None = None
    ) -> Grid:
        """From what it asks now, so that nobody's change is undone."""

        async def wanted() -> Definition:
            definition = await self.definition(grid_id)
            return await change(definition) if change else definition

        return await self._lay_out(grid_id, wanted)

    async def definition(self, grid_id: str) -> Definition:
        return await self._store.read(grids.definition_of, self.user.owner, grid_id)

    async def refresh(self, grid_id: str) -> Grid:
        """Read what has changed on disk, and make due the cells that it bears on."""
        await self._check_idle(grid_id)
        await self.user.add([])
        return await self.redefine(grid_id)

    async def get(self, grid_id: str) -> Grid:
        return await self._as_it_is(await self._store.read(grids.get, self.user.owner, grid_id))

    async def find(self, named: str) -> Grid:
        """By its id, the start of that, or its name. The user's own come first."""
        own, shared = await self.newest(), await self._shared()
        every = own + shared
        found = [one for one in own if named in (one.id, one.name)]
        found = found or [one for one in shared if named in (one.id, one.name)]
        found = found or [one for one in every if named and one.id.startswith(named)]
        if len(found) > 1:
            ids = ", ".join(one.id for one in found)
            raise UsageError(f"'{shorten(named, 80)}' fits several grids. Give one's id: {ids}.")
        if not found:
            raise NotFoundError(f"There is no grid '{shorten(named, 80)}'.")
        return found[0]

    async def newest(self) -> list[Grid]:
        return [
            await self._as_it_is(one)
            for one in await self._store.read(grids.listing, self.user.owner)
        ]

    async def check(self, grid_id: str, *, on_disk: bool = True) -> None:
        """Mark the cells whose sources have changed. Nothing is spent, and no value changes."""
        if (await self.get(grid_id)).status == "filling":
            return
        if on_disk:
            await self.user.add([])
        definition = await self.definition(grid_id)
        if (shelves := await Shelves.of(self.user, definition)).mark != definition.checked:
            await layout.check(shelves, grid_id, definition)

    async def checked(self) -> list[Grid]:
        """Newest first, each with what the library has left behind. Shared ones come last."""
        for grid in await self.newest():
            await self.check(grid.id, on_disk=False)
        return await self.newest() + await self._shared()

    async def view(self, grid_id: str, since: int = 0, *, learning: bool = False) -> GridContents:
        """Checked against its sources. A guest makes no folder be read."""
        access = await Access.to(self.user, grid_id, "view")
        its = Grids(access.host)
        await its.check(grid_id, on_disk=not (since or access.is_a_guest))
        return (
            await self.learning(grid_id)
            if learning
            else access.shown(await its.contents(grid_id, since))
        )

    async def learning(self, grid_id: str) -> GridContents:
        """As it stands, with what each column has learned."""
        access = await Access.to(self.user, grid_id, "view")
        await teaching.teach(access.host)
        grid = await Grids(access.host).contents(grid_id)
        grid.learning = await teaching.learning_of(access.host, grid)
        return access.shown(grid)

    async def contents(self, grid_id: str, since: int = 0) -> GridContents:
        found = await self._store.read(grids.contents, self.user.owner, grid_id, since)
        if (await self._as_it_is(found)).status != "filling":
            for cell in (cell for cell in found.cells if cell.status == "running"):
                cell.status = "pending"
        return found

    async def fill(
        self,
        grid_id: str,
        budget: GridBudget,
        *,
        preview: bool = False,
        on_first_rows: OnFirstRows | None = None,
    ) -> Grid:
        """Fill the cells that are due, in this process."""
        await self.user.app.check_limit(budget)
        async with self.claim(grid_id):
            if (await self.get(grid_id)).left:  # Loading is not the grid's time.
                for model in (await self.user.app.models()).distinct:
                    await model.load(self.user.app.report)
            await self._store.write(grids.begin, self.user.owner, grid_id, budget, preview=preview)
            await self.carry_on(await self.get(grid_id), Batch(self.user), on_first_rows)
        return await self.get(grid_id)

    @asynccontextmanager
    async def claim(self, grid_id: str, *, shared: bool = False) -> AsyncIterator[AsyncExitStack]:
        """Held by whoever fills it. That keeps others out, and shows them whether it is alive."""
        async with AsyncExitStack() as held:
            lock = locks.executing(self._store, _lock_name(grid_id), shared=shared)
            try:
                await held.enter_async_context(lock)
            except ConflictError:
                raise grids.BusyError from None
            yield held

    async def admit(
        self,
        grid_id: str,
        budget: GridBudget,
        preview: bool,
        redo_column: int | None,
        *,
        own_key: bool,
    ) -> None:
        """Begin a server's filling, if there is anything to do and its limits allow it."""
        await self._store.write(
            grid_admissions.admit,
            self.user.owner,
            grid_id,
            self.user.app.settings.limits,
            budget,
            preview,
            redo_column,
            own_key=own_key,
        )

    async def carry_on(
        self, grid: Grid, batch: Batch, on_first_rows: OnFirstRows | None = None
    ) -> None:
        """With a filling that has begun. If this is cut short, it can be called again."""
        definition = await self.definition(grid.id)
        shelves = await Shelves.of(self.user, definition)
        batch.purse = Purse(grid.budget.for_runs(grid.spent))
        batch.on_spent = lambda spent: self._store.write(
            grids.add_spent, self.user.owner, grid.id, spent
        )

        async def end(message: str, *, ran_out: bool = False) -> None:
            await self._store.write(_end, self.user.owner, grid, message, ran_out)

        try:
            await Filling(batch, shelves, grid, definition, on_first_rows).run()
        except (DatabaseDownError, ConflictError):  # These pass, and it can then go on.
            raise
        except (OutOfBudgetError, QuotaError) as error:
            await end(str(error), ran_out=isinstance(error, OutOfBudgetError))
        except PlanlearnError as error:
            await end(str(error))
            raise
        else:
            await end(
                PREVIEWED if grid.preview else STOPPED if grid.only_column is None else REDONE
            )

    async def stop(self, grid_id: str, message: str = STOPPED) -> Grid:
        await self._store.write(grids.stop, self.user.owner, grid_id, message, None)
        return await self.get(grid_id)

    async def confirm(
        self,
        grid_id: str,
        row: Place,
        column: Place,
        text: str | None,
        note: str | None = None,
        quotes: Sequence[str] = (),
        edits: int | None = None,
        *,
        served: bool = False,
        over_own: bool = False,
    ) -> Cell:
        """A person's word for a cell's value, which may correct it. None: it is not stated.
        If `served`, a server's limits hold for the model that looks for its quote."""
        text, note = (check_task(said) if said and said.strip() else None for said in (text, note))
        access = await Access.to(self.user, grid_id, "review")
        limits = self.user.app.settings.limits if served else None
        return await corrections.confirm(
            access, (row, column), text, note, quotes, edits, limits, over_own=over_own
        )

    async def release(
        self,
        grid_id: str,
        row: Place,
        column: Place,
        *,
        restore: bool = False,
        edits: int | None = None,
    ) -> Cell:
        """Take a confirmation back."""
        access = await Access.to(self.user, grid_id, "review")
        return await corrections.release(access, (row, column), restore=restore, edits=edits)

    async def take_reviewed(self, grid_id: str, settled: Sequence[Settled]) -> Taken:
        return await reviewed.take_in(self.user, grid_id, settled)

    async def mark_seen(self, grid_id: str) -> None:
        """Its changed values are no longer news."""

        def see(cell: StoredCell) -> None:
            cell.previous = None

        cells = await self._store.read(cell_queries.shown_cells, grid_id)
        if edits := {cell.key: see for cell in cells if cell.has_changed}:
            await self._store.write(grids.change_cells, self.user.owner, grid_id, edits)

    async def redo_column(self, grid_id: str, column: int) -> None:
        """Make its cells due, but for those that a person confirmed."""
        await self._store.write(grids.redo_column, self.user.owner, grid_id, column)

    async def check_output(self, grid_id: str, path: Path) -> None:
        """Nor does it take the place of another grid's export, if that has a person's work."""
        await self.user.outputs.check(path, *(f".{kind}" for kind in export.MEDIA_TYPES))
        target = await asyncio.to_thread(lambda: str(path.resolve()) if path.exists() else None)
        known = await self._store.read(grids.definitions, self.user.owner)
        writers = [key for key, one in known.items() if target in (*one.exported_to, *one.left_out)]
        for other in [] if grid_id in writers else writers:
            if any(
                cell.confirmed for cell in await self._store.read(cell_queries.shown_cells, other)
            ):
                raise UsageError(
                    f"{path} is the export of another grid, “{known[other].name}”, which has "
                    "confirmed cells, so it stays. Give another name, or move it away."
                )

    async def save(self, grid_id: str, path: Path, column: str | None = None) -> None:
        """In the format of its suffix."""
        await self.check_output(grid_id, path)
        content = await self.exported(grid_id, cast("Format", path.suffix.lower()[1:]), column)
        await self.user.outputs.write(path, content)
        target = str(await asyncio.to_thread(path.resolve))
        with suppress(NotFoundError):  # It is another's.
            await self._store.write(grids.note_export, self.user.owner, grid_id, target)

    async def exported(self, grid_id: str, kind: Format, column: str | None = None) -> bytes:
        grid = await self.view(grid_id, learning=kind == "json")
        if kind == "ics" and (said := dates.left_out(grid, column)):
            self.user.app.report(Notice(said))
        return await asyncio.to_thread(export.export, grid, kind, column)

    async def delete(self, grid_id: str) -> None:
        """Its runs stay, and so does what its questions have learned."""
        await self._check_idle(grid_id)
        await teaching.teach(self.user)
        await self._store.write(grids.delete, self.user.owner, grid_id)
        await self._store.purge()

    async def _shared(self) -> list[Grid]:
        found = []
        for access in await Access.shared_with(self.user):
            with suppress(NotFoundError):  # It has just been deleted.
                found.append(access.shown(await Grids(access.host).get(access.grid_id)))
        return sorted(found, key=lambda one: one.created_at, reverse=True)

    async def _lay_out(self, grid_id: str, wanted: Callable[[], Awaitable[Definition]]) -> Grid:
        """Once more, each time that another's change gets in first."""
        while True:
            seen = None
            with suppress(NotFoundError):
                seen = await self._check_idle(grid_id)
            shelves = await Shelves.of(self.user, definition := await wanted())
            with suppress(grids.OvertakenError):
                await layout.lay_out(shelves, grid_id, definition, seen)
                return await self.get(grid_id)

    async def _check_idle(self, grid_id: str) -> Grid:
        if (grid := await self.get(grid_id)).status == "filling":
            raise grids.BusyError
        return grid

    async def _as_it_is(self, grid: Grid) -> Grid:
        """A command that was killed had no time to say so. A server resumes its own."""
        if grid.status == "filling" and not grid.is_resumed:
            is_alive = await asyncio.to_thread(locks.is_held, self._store, _lock_name(grid.id))
            if not is_alive:
                grid.status, grid.message = "stopped", INTERRUPTED
        return grid


def _end(db: sa.Connection, owner: str, grid: Grid, message: str, ran_out: bool) -> None:
    """With the telling of what it changed, so that no crash falls between the two."""
    grids.add_spent(db, owner, grid.id, spending.of_grid(db, grid.id))
    if grids.state(db, owner, grid.id).begun_at == grid.begun_at:
        grids.change(db, owner, grid.id, ran_out=ran_out)
        grids.stop(db, owner, grid.id, message, grid.begun_at)
        news.tell(db, owner, grid.id)


def _lock_name(grid_id: str) -> str:
    return f"grid-{grid_id}"
