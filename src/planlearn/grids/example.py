"""A grid on the fictional contracts that ship in the package, and what a person reads in them."""

import asyncio
import csv
from pathlib import Path
from typing import NamedTuple

from planlearn.app import Workspace
from planlearn.domain.cell import Cell
from planlearn.domain.grid import Grid, GridContents
from planlearn.domain.review import agree
from planlearn.grids.grids import Grids
from planlearn.grids.requests import NewGrid

EXAMPLE_GRID = Path(__file__).parent.parent / "example_grid"
CONTRACTS = EXAMPLE_GRID / "contracts"
NAME = "Example contracts"
QUESTIONS = [
    "Time to pay | How long does the customer have to pay an invoice?",
    "type: duration",
    "Breach report | How soon must the supplier report a data breach?",
    "type: duration",
]


class Mistake(NamedTuple):
    cell: Cell
    answer: str | None
    """What the contract says, and in which words. None if it does not say."""
    quote: str


async def example_grid(user: Workspace) -> Grid:
    """The contracts are added as uploads, so as not to depend on where planlearn is installed."""
    await user.library.upload(await asyncio.to_thread(_files), user.app.report, same_name="keep")
    definition = await NewGrid(name=NAME, folder=NAME, questions=QUESTIONS).definition(user)
    for question in definition.questions:
        question.is_plain = True
    return await Grids(user).define(definition)


def mistakes(grid: GridContents) -> list[Mistake]:
    """The cells that a person who had read the contracts would correct. No run sees that key."""
    with (EXAMPLE_GRID / "contract_answers.csv").open(encoding="utf-8", newline="") as lines:
        key = {(name, column): rest for name, column, *rest in csv.reader(lines)}
    found = []
    for cell in grid.cells:
        answer, quote = key[(grid.rows or [])[cell.row][0], grid.questions[cell.column].heading]
        is_read = cell.status in ("answered", "unanswered")
        if not (is_read and agree(cell.text, answer or None, cell.column_type)):
            found.append(Mistake(cell, answer or None, quote))
    return found


def _files() -> list[tuple[str, bytes]]:
    return [(f"{NAME}/{path.name}", path.read_bytes()) for path in sorted(CONTRACTS.glob("*.pdf"))]
