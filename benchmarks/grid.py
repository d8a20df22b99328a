"""Five questions for twenty fictional suppliers; then one document is edited, and it runs again."""

import asyncio
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import harness, suppliers
from benchmarks.suppliers import Supplier
from planlearn.app import Workspace
from planlearn.domain.cell import Cell
from planlearn.domain.grid import Definition, GridBudget, GridContents
from planlearn.grids.grids import Grids
from planlearn.grids.on_disk import define_from_files
from planlearn.grids.questions import read_questions
from planlearn.library.sync import existing_paths
from planlearn.text.scoring import is_exact
from planlearn.text.typed import typed

EDITED = ("Alderney Packaging", "agreement-2025.md", "60 days", "100 days")


@dataclass(frozen=True)
class Judged:
    cell: Cell
    right: str

    @property
    def is_right(self) -> bool:
        if not (self.cell.text and self.right):
            return not self.right and self.cell.status == "unanswered"
        given, wanted = self.cell.typed, typed(self.right)
        if wanted.type == "text":
            return is_exact(self.cell.text, [self.right])
        return given is not None and (given.value, given.unit) == (wanted.value, wanted.unit)

    @property
    def is_confidently_wrong(self) -> bool:
        """Any value that is not the right one, with a warning or without."""
        return self.cell.text is not None and not self.is_right


async def fill(user: Workspace, chosen: list[Supplier], folder: Path) -> GridContents:
    """Rows from a table, each of which has to find its own among all the documents."""
    definition = Definition(
        name="suppliers",
        questions=read_questions(suppliers.QUESTIONS),
        columns=["supplier"],
        rows=[[supplier.name] for supplier in chosen],
        reads=[str(folder)],
    )
    grid = await define_from_files(user, definition, [folder], definition.name)
    await Grids(user).fill(grid.id, GridBudget())
    return await Grids(user).contents(grid.id)


async def main() -> None:
    arguments = harness.parser(__doc__)
    arguments.add_argument("--held-out", action="store_true", help="the six that were set aside")
    options = arguments.parse_args()
    chosen = [one for one in suppliers.SUPPLIERS if one.held_out == options.held_out]
    with TemporaryDirectory() as scratch:
        folder = existing_paths([Path(scratch)])[0] / "suppliers"
        for supplier in chosen:
            for name, text in supplier.files.items():
                suppliers.write(folder / supplier.name / name, text)
        async with harness.open_app(options, home=str(Path(scratch) / "home")) as app:
            user = app.user("grid")
            first = await fill(user, chosen, folder)
            await report(user, first, chosen)
            if not options.held_out:
                path = folder.joinpath(*EDITED[:2])
                path.write_bytes(path.read_bytes().replace(*map(str.encode, EDITED[2:])))
                report_changes(first, await fill(user, chosen, folder))


async def report(user: Workspace, grid: GridContents, chosen: list[Supplier]) -> None:
    judged = [Judged(cell, chosen[cell.row].key[cell.column]) for cell in grid.cells]
    runs = [await user.run(cell.run_id or "") for cell in grid.cells]
    for one in judged:
        if not one.is_right:
            print(f"{one.cell.task} {one.cell.shown}; not {one.right or 'unanswered'}")
            print(f"    {one.cell.note} {[quote.quote for quote in one.cell.evidence]}")
    figures = {
        "Cells": len(judged),
        "Right": sum(one.is_right for one in judged),
        "Confidently wrong": sum(one.is_confidently_wrong for one in judged),
        "With planner calls": sum(run.usage.planner_calls > 0 for run in runs),
        "Absent facts": sum(not one.right for one in judged),
        "Said to be absent": sum(not one.right and one.is_right for one in judged),
        "Tokens": grid.spent.tokens,
        "Seconds": round(grid.spent.seconds),
        "Estimated for the rest": grid.estimate,
    }
    harness.print_table(list(figures), [list(figures.values())])


def report_changes(first: GridContents, second: GridContents) -> None:
    pairs = zip(first.cells, second.cells, strict=True)
    again = [cell for before, cell in pairs if cell.run_id != before.run_id]
    rows = sorted({(second.rows or [])[cell.row][0] for cell in again})
    print(f"After an edit to {'/'.join(EDITED[:2])}: {len(again)} cells ran again, in {rows}")
    for cell in again:
        if cell.has_changed:
            print(f"    {cell.task} {cell.previous} -> {cell.shown}")


if __name__ == "__main__":
    asyncio.run(main())
