"""Fills the cells that are due: the first rows one by one, and then the rest side by side."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from planlearn.core.budget import Usage
from planlearn.core.errors import NotFoundError, OutOfBudgetError
from planlearn.core.grid import CELL_RUN, DUE, FIRST_ROWS, Definition, Estimate, Grid, StoredCell
from planlearn.core.progress import Progress
from planlearn.core.run import Correction, RunOptions
from planlearn.core.stamps import now
from planlearn.evals.batch import Batch
from planlearn.grids.shelves import Shelves, subjects_of
from planlearn.store import grids

STOP_POLL_SECONDS = 0.5
CORRECTIONS_SHOWN = 3

OnFirstRows = Callable[[list[StoredCell], Estimate], Awaitable[None]]


@dataclass
class Filling:
    batch: Batch
    shelves: Shelves
    grid: Grid
    definition: Definition
    on_first_rows: OnFirstRows | None = None
    _corrections: dict[int, list[Correction]] = field(default_factory=dict)
    _done: int = 0
    _total: int = 0

    async def run(self) -> None:
        """Until it is done, or someone stops it, even from another process."""
        work, limit = asyncio.create_task(self._fill()), self.grid.budget.max_seconds
        gone = (now() - self.grid.begun_at).total_seconds()
        try:
            async with asyncio.timeout(limit and limit - gone):
                while not work.done() and await self._is_wanted():
                    await asyncio.wait([work], timeout=STOP_POLL_SECONDS)
        except TimeoutError:
            raise OutOfBudgetError("The time ran out.") from None
        finally:
            work.cancel()
            await asyncio.wait([work])
        if not work.cancelled():
            work.result()

    async def _is_wanted(self) -> bool:
        user = self.batch.user
        try:
            grid = await user.app.store.read(grids.state, user.owner, self.grid.id)
        except NotFoundError:
            return False
        return grid.status == "filling" and grid.begun_at == self.grid.begun_at

    async def _fill(self) -> None:
        user, due = self.batch.user, await self._due()
        rows = [list(cells) for _, cells in groupby(due, lambda cell: cell.row)]
        tried = [cell for row in rows[:FIRST_ROWS] for cell in await self._each(row)]
        if left := len(due) - len(tried):
            rest = estimate(tried, left, await self.batch.at_once())
            await user.app.store.write(grids.change, user.owner, self.grid.id, estimate=rest)
            if self.on_first_rows:
                await self.on_first_rows(tried, rest)
        del due, rows
        # A person may make more cells due meanwhile.
        while not self.grid.preview and (due := await self._due()):
            await self.batch.each(due, self._fill_cell)

    async def _due(self) -> list[StoredCell]:
        store = self.batch.user.app.store
        due = await store.read(grids.due_cells, self.grid.id)
        for column in {cell.column for cell in due}:
            cells = await store.read(grids.column_of, self.grid.id, column)
            corrections = [cell.correction for cell in cells if cell.correction]
            self._corrections[column] = corrections[-CORRECTIONS_SHOWN:]
        self._total = self._done + len(due)
        return due

    async def _each(self, row: list[StoredCell]) -> list[StoredCell]:
        filled = []

        async def keep(cell: StoredCell) -> None:
            filled.append(await self._fill_cell(cell))

        await self.batch.each(row, keep)
        return sorted(filled, key=lambda cell: cell.column)

    async def _fill_cell(self, due: StoredCell) -> StoredCell:
        def begin(cell: StoredCell) -> None:
            if cell.status in DUE and cell.round == due.round:
                cell.status = "running"

        cell = await self._change(due, begin)
        if cell.status == "running" and cell.round == due.round:
            cell = await self._answer(cell)
        self._done += 1
        self.batch.user.app.report(Progress("Filling cells", self._done, self._total))
        return cell

    async def _answer(self, due: StoredCell) -> StoredCell:
        options = RunOptions(
            source_ids=self.shelves.readable_by(due.row),
            web=self.definition.web,
            strategy="single",
            own_key=self.grid.own_key,
            corrections=self._corrections[due.column],
        )
        # A run that began before its task or its sources changed is not taken up again.
        sources = await self.shelves.basis(due, None)
        key = f"{CELL_RUN}{self.grid.id}/{due.key}/{due.round}/{sources}"
        run = await self.batch.run(key, due.task, options)
        subjects = subjects_of(run)
        basis = await self.shelves.basis(due, subjects)

        def end(cell: StoredCell) -> None:
            if cell.status == "running" and cell.round == due.round:
                cell.take(run)
                cell.subjects, cell.basis = subjects, basis

        # A failed run is taken up again, and counted when it ends.
        return await self._change(due, end, None if run.status == "failed" else run.usage)

    async def _change(
        self, cell: StoredCell, edit: Callable[[StoredCell], None], spent: Usage | None = None
    ) -> StoredCell:
        user = self.batch.user
        return await user.app.store.write(
            grids.change_cell, user.owner, self.grid.id, cell.key, edit, spent
        )


def estimate(tried: Sequence[StoredCell], cells: int, at_once: int) -> Estimate:
    """The first row paid for planning, which the rest will not, so it counts only if alone."""
    typical = [cell for cell in tried if cell.row != tried[0].row] or tried
    spent, scale = sum((cell.usage for cell in typical), Usage()), cells / len(typical)
    return Estimate(
        cells=cells,
        seconds=round(spent.seconds * scale / min(at_once, cells), 1),
        tokens=round(spent.tokens * scale),
        cost_usd=spent.cost_usd and spent.cost_usd * scale,
    )
