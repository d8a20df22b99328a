"""Fills the cells that are due: the first rows one by one, and then the rest side by side."""

import asyncio
from collections import defaultdict
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from itertools import groupby

from planlearn.app.batch import Batch
from planlearn.domain.budget import Usage
from planlearn.domain.cell import DUE, Answered, StoredCell
from planlearn.domain.grid import CELL_RUN, FIRST_ROWS, Definition, Estimate, Grid
from planlearn.domain.reading import Assignment, Question, Reading
from planlearn.domain.run import Run, RunOptions
from planlearn.domain.stamps import now
from planlearn.errors import NotFoundError, OutOfBudgetError
from planlearn.grids import teaching
from planlearn.grids.column_types import with_its_type
from planlearn.grids.shelves import Shelves, subjects_of
from planlearn.progress import Progress
from planlearn.store import cell_queries, grids

STOP_POLL_SECONDS = 0.5

OnFirstRows = Callable[[list[StoredCell], Estimate], Awaitable[None]]


@dataclass
class Filling:
    batch: Batch
    shelves: Shelves
    grid: Grid
    definition: Definition
    on_first_rows: OnFirstRows | None = None
    _reads_rows: bool = False
    """The model answers all of a row's plain columns in one call."""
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
            await self.batch.each(self._together(due), self._fill_cells)

    async def _due(self) -> list[StoredCell]:
        user, questions = self.batch.user, self.definition.questions
        await teaching.teach(user)
        due = await user.app.store.read(cell_queries.due_cells, self.grid.id, self.grid.only_column)
        due = [cell for cell in due if not cell.operands]  # Those follow from the others.
        for column in sorted({cell.column for cell in due}):
            questions[column] = await with_its_type(
                self.batch, self.shelves, self.grid.id, questions[column]
            )
            if self.definition.memory:
                await teaching.prepare(self.batch, questions[column])
        if due:
            async with self.batch.model() as reader:
                self._reads_rows = reader.model.profile.reads_documents
        self._total = self._done + len(due)
        return due

    def _together(self, due: Sequence[StoredCell]) -> list[list[StoredCell]]:
        """The cells that are read at once: a row's plain ones that are about the same name."""
        groups = defaultdict[object, list[StoredCell]](list)
        for cell in due:
            asked = self._assignment(cell)
            is_shared = self._reads_rows and asked.is_plain and not asked.formula
            groups[(cell.row, asked.about) if is_shared else cell.key].append(cell)
        return list(groups.values())

    async def _each(self, row: list[StoredCell]) -> list[StoredCell]:
        filled = []

        async def keep(cells: list[StoredCell]) -> None:
            filled.extend(await self._fill_cells(cells))

        await self.batch.each(self._together(row), keep)
        return sorted(filled, key=lambda cell: cell.column)

    async def _fill_cells(self, due: Sequence[StoredCell]) -> list[StoredCell]:
        """The first one's run reads for them all, and each of the others' takes its part of that.
        The first cell is written last, so a filling that was cut short finds that run again."""
        begun = [await self._begin(cell) for cell in due]
        waiting = [new for old, new in zip(due, begun, strict=True) if _is_running(new, old)]
        filled = [cell for cell in begun if cell not in waiting]
        while waiting:
            first, *others = waiting
            beside = [self._assignment(cell).question for cell in others]
            run, waiting = await self._run(first, beside=beside), []
            for cell, question in zip(others, beside, strict=True):
                if given := _read_beside(run, question):
                    filled.append(await self._end(cell, await self._run(cell, given=given)))
                else:
                    waiting.append(cell)
            filled.append(await self._end(first, run))
        self._done += len(due)
        self.batch.user.app.report(Progress("Filling cells", self._done, self._total))
        return filled

    def _assignment(self, cell: StoredCell) -> Assignment:
        column = self.definition.questions[cell.column]
        return Assignment(
            question=column.asked(cell.task),
            is_plain=bool(column.is_plain),
            formula=cell.formula,
            about=self.shelves.about(cell),
            own_sources=self.shelves.own_of(cell.row),
        )

    async def _begin(self, due: StoredCell) -> StoredCell:
        def begin(cell: StoredCell) -> None:
            if cell.status in DUE and cell.round == due.round:
                cell.status = "running"

        return await self._change(due, begin)

    async def _run(self, due: StoredCell, **shared: object) -> Run:
        options = RunOptions(
            source_ids=self.shelves.readable_by(due.row),
            web=self.definition.web,
            memory=self.definition.memory,
            strategy="single",
            own_key=self.grid.own_key,
            cell=self._assignment(due).model_copy(update=shared),
        )
        # A run that began before its task or its sources changed is not taken up again.
        sources = self.shelves.readable_mark(due)
        key = f"{CELL_RUN}{self.grid.id}/{due.key}/{due.round}/{sources}"
        return await self.batch.run(key, due.task, options)

    async def _end(self, due: StoredCell, run: Run) -> StoredCell:
        subjects = subjects_of(run)
        basis = await self.shelves.basis(due, subjects)

        anew = await self.shelves.basis(due, due.subjects, by_content=True) if due.confirmed else ""

        def end(cell: StoredCell) -> None:
            if _is_running(cell, due) and cell.confirmed:
                (said := cell.model_copy()).take(run)
                cell.since = Answered(shown=said.shown, text=said.text, evidence=said.evidence)
                cell.since.has_failed = said.status not in ("answered", "unanswered")
                cell.read_anew = "" if cell.since.has_failed else anew
            elif _is_running(cell, due):
                cell.take(run)
                cell.subjects, cell.basis, cell.outdated = subjects, basis, False

        return await self._change(due, end, run.id)

    async def _change(
        self, cell: StoredCell, edit: Callable[[StoredCell], None], run_id: str | None = None
    ) -> StoredCell:
        user = self.batch.user
        return await user.app.store.write(
            grids.change_cell, user.owner, self.grid.id, cell.key, edit, run_id
        )


def _is_running(cell: StoredCell, due: StoredCell) -> bool:
    """Or else a person has confirmed it, or made it due anew, meanwhile."""
    is_wanted = cell.is_due if cell.confirmed and due.confirmed else cell.status == "running"
    return is_wanted and cell.round == due.round


def _read_beside(run: Run, question: Question) -> Reading | None:
    asked = run.options.cell.beside if run.options.cell else []
    readings = [reading for step in run.plan.steps for reading in step.readings[1:]]
    return next((one for to, one in zip(asked, readings, strict=False) if to == question), None)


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
