"""The demo's three steps. It plays the reviewer from an answer key, and says what came out."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from rich.console import RenderableType

from planlearn.app import Workspace
from planlearn.cli.run_view import usage_line
from planlearn.cli.terminal import Terminal, plain, table
from planlearn.domain.cell import Cell
from planlearn.domain.grid import GridBudget, GridContents
from planlearn.domain.run import Run
from planlearn.errors import PlanlearnError
from planlearn.grids.example import CONTRACTS, Mistake, example_grid, mistakes
from planlearn.grids.grids import Grids
from planlearn.text.words import one_line


@dataclass
class Tour:
    user: Workspace
    terminal: Terminal
    _runs: dict[str, Run] = field(default_factory=dict)

    async def give(self) -> None:
        self._step("1. The same questions for each of four fictional contracts")
        grid = await example_grid(self.user)
        for question in grid.questions:
            self.terminal.say(f"{question.heading}: {question.text}")
        filled = await self._fill(grid.id)
        wrong = mistakes(filled)
        self._show(*_cells(filled), _right(filled.cells, wrong) + " agree with the answer key.")
        if wrong:
            filled = await self._correct_one(filled, wrong)
        else:
            self._show("This model left nothing to correct.")
        self.terminal.result({"runs": list(self._runs.values()), "grid": filled}, [])
        self.terminal.say(f"\nThe contracts are in {CONTRACTS}")
        self.terminal.say("To review them beside their pages: `planlearn serve`")

    async def _correct_one(self, before: GridContents, wrong: Sequence[Mistake]) -> GridContents:
        """The first mistake of the column that has most."""
        grids, by_column = Grids(self.user), Counter(one.cell.column for one in wrong)
        cell, answer, quote = max(wrong, key=lambda one: by_column[one.cell.column])
        heading = before.questions[cell.column].heading
        self._step(f"2. One correction: {_name(before, cell)}, {heading}")
        quotes = [quote] if quote else []
        corrected = await grids.confirm(before.id, cell.row, cell.column, answer, quotes=quotes)
        self._show(*_quoted("The model", cell), *_quoted("The reviewer", corrected))

        self._step(f"3. The rest of “{heading}” again, with what that taught")
        await grids.redo_column(before.id, cell.column)
        after = await self._fill(before.id)
        others = [one for one in after.cells if one.column == cell.column and not one.confirmed]
        was, now = _right(others, wrong), _right(others, mistakes(after))
        said = f"Right in the contracts that nobody corrected: {was} before, {now} now."
        self._show(*_cells(after), plain(said, "bold"))
        return after

    async def _fill(self, grid_id: str) -> GridContents:
        grids = Grids(self.user)
        await self.user.embed()
        await grids.fill(grid_id, GridBudget())
        grid = await grids.contents(grid_id)
        failed = [cell.note for cell in grid.cells if cell.status == "failed"]
        if failed or grid.left:
            raise PlanlearnError(failed[0] if failed else grid.message)
        for run_id in filter(None, (cell.run_id for cell in grid.cells)):
            self._runs[run_id] = await self.user.run(run_id)
        self.terminal.settle()
        self.terminal.say(usage_line(grid.spent), style="dim")
        return grid

    def _step(self, title: str) -> None:
        self.terminal.say(f"\n{title}", style="bold magenta")

    def _show(self, *blocks: RenderableType) -> None:
        if not self.terminal.as_json:
            self.terminal.result(None, blocks)


def _cells(grid: GridContents) -> list[RenderableType]:
    wrong = [one.cell for one in mistakes(grid)]

    def marked(cell: Cell) -> str:
        was = f", was {cell.previous}" * cell.has_changed + ", corrected" * cell.confirmed
        return f"{'✗' if cell in wrong else '✓'} {cell.shown}{was}"

    rows = [
        [name, *(marked(cell) for cell in grid.cells if cell.row == row)]
        for row, (name, _) in enumerate(grid.rows or [])
    ]
    return ["", *table(["Contract", *(one.heading for one in grid.questions)], rows, empty=""), ""]


def _quoted(who: str, cell: Cell) -> Iterator[RenderableType]:
    yield f"{who}: {cell.shown}"
    for one in cell.evidence:
        yield plain(f"  “{one_line(one.quote)}” ", "dim") + plain(one.locator, "cyan")


def _right(cells: Sequence[Cell], wrong: Sequence[Mistake]) -> str:
    places = {(cell.row, cell.column) for cell in cells}
    right = places - {(one.cell.row, one.cell.column) for one in wrong}
    return f"{len(right)} of {len(places)}"


def _name(grid: GridContents, cell: Cell) -> str:
    return (grid.rows or [])[cell.row][0]
