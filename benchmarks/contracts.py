"""Ten questions for each of a folder of real contracts, after so many of `learn` were reviewed.

A cell counts as given if it has an answer other than "no". A "yes" is right only with the labelled
clause as its quote. Dates and durations are compared as values, and text must contain the key.
"""

import asyncio
import math
import random
import re
import resource
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from benchmarks import harness
from planlearn.app import Workspace
from planlearn.domain.cell import Cell
from planlearn.domain.grid import Definition, Grid, GridBudget, GridContents
from planlearn.domain.source import Scope
from planlearn.grids.grids import Grids
from planlearn.grids.on_disk import define_from_files
from planlearn.grids.questions import read_questions
from planlearn.grids.reviewed import Settled
from planlearn.grids.rows import FOLDER_COLUMNS
from planlearn.grids.shelves import Shelves
from planlearn.library.shelf import Shelf
from planlearn.text.typed import typed
from planlearn.text.values import read_numbers

SHARED_LETTERS = 40
TEXT_CHARS = 80
CHARS_A_TOKEN = 4
"""As the relay counts them."""


@dataclass(frozen=True)
class Judged:
    cell: Cell
    key: dict[str, Any]

    @property
    def is_wanted(self) -> bool:
        return self.key["answer"] not in (None, "no")

    @property
    def is_given(self) -> bool:
        return self.cell.text not in (None, "no")

    @property
    def is_right(self) -> bool:
        if not (self.is_wanted and self.is_given):
            return self.is_wanted == self.is_given
        cell, right, text = self.cell, self.key["answer"], self.cell.text or ""
        match self.key["kind"]:
            case "yes_no":
                pairs = ((one.quote, own) for one in cell.evidence for own in self.key["clauses"])
                return text == "yes" and any(overlap(*pair) for pair in pairs)
            case "date":
                return cell.value == right
            case "duration":
                given = f"{cell.value} {cell.unit}" if cell.type == "number" else ""
                same = [one.comparable() for one in read_numbers(f"{given}; {right}")]
                return bool(typed(right, "duration")) and len(same) == 2 and same[0] == same[1]
        return right.casefold() in text.casefold() and len(text) < TEXT_CHARS


def overlap(*texts: str) -> bool:
    short, long = sorted((re.sub("[^a-z]", "", text.lower()) for text in texts), key=len)
    starts = range(max(len(short) - SHARED_LETTERS, 0) + 1)
    return bool(short) and any(short[start : start + SHARED_LETTERS] in long for start in starts)


def scores(judged: Sequence[Judged]) -> tuple[float, float, float]:
    """F1, precision and recall."""
    hits = sum(one.is_right and one.is_wanted for one in judged)
    given, wanted = sum(one.is_given for one in judged), sum(one.is_wanted for one in judged)
    return 2 * hits / (given + wanted or 1), hits / (given or 1), hits / (wanted or 1)


def interval(judged: Sequence[Judged], less: Sequence[Judged] = ()) -> str:
    """Of F1, or of its gain over another filling: 95%, by drawing whole contracts again."""

    def f1(cells: Sequence[Judged], files: list[str]) -> float:
        return scores([one for file in files for one in cells if one.key["file"] == file])[0]

    files, draw = sorted({one.key["file"] for one in judged}), random.Random(0)
    samples = (draw.choices(files, k=len(files)) for _ in range(400))
    drawn = sorted(f1(judged, sample) - f1(less, sample) for sample in samples)
    return f"{f1(judged, files) - f1(less, files):.2f} ({drawn[10]:.2f} to {drawn[-11]:.2f})"


def judge(grid: GridContents, keys: Path) -> list[Judged]:
    """Some cells have no label, and some may not have been filled yet."""
    key = {(row["file"], row["column"]): row for row in harness.read_jsonl(keys)}
    places = (
        (cell, ((grid.rows or [])[cell.row][-1], grid.questions[cell.column].heading))
        for cell in grid.cells
        if cell.status != "pending"
    )
    return [Judged(cell, key[place]) for cell, place in places if place in key]


async def lay_out(user: Workspace, data: Path, split: str, limit: int | None) -> Grid:
    folder = (data / split).resolve()
    questions = (data / "questions.txt").read_text(encoding="utf-8").splitlines()
    files = sorted(folder.iterdir(), key=lambda path: path.name.casefold())
    definition = Definition(
        name=split,
        questions=read_questions(questions),
        columns=FOLDER_COLUMNS,
        rows=[],
        folder=str(folder),
        on_disk=True,
        reads=[],
        left_out=list(map(str, files[limit or len(files) :])),
    )
    return await define_from_files(user, definition, [], split)


def reviews(options: Any) -> Iterator[Settled]:
    """A flipped answer is the opposite, a blank or another contract's value, with no quote."""
    keys, draw = list(harness.read_jsonl(options.data / "learn.jsonl")), random.Random(0)
    for key in keys:
        text, quotes = key["answer"], [] if options.values_only else key["clauses"]
        if draw.random() < options.flip:
            others = [one["answer"] for one in keys if one["column"] == key["column"]]
            opposite = {"yes": "no", "no": "yes"}.get(text)
            text, quotes = opposite or (None if text else draw.choice([*filter(None, others)])), []
        yield Settled({"": key["file"]}, key["column"], text, quotes)


async def fill(options: Any) -> tuple[GridContents, int]:
    """From an empty memory. Gives the documents' own length in tokens, too."""
    home = f"contracts-{re.sub(r'[^a-zA-Z0-9]+', '-', options.model)}"
    async with harness.open_app(options, home) as app:
        user = app.user("default")
        await user.erase(library=options.fresh)
        if options.reviewed:
            learned = await lay_out(user, options.data, "learn", options.reviewed)
            await Grids(user).take_reviewed(learned.id, list(reviews(options)))
        grid = await lay_out(user, options.data, options.split, options.limit)
        await Grids(user).fill(grid.id, GridBudget())
        shelves = await Shelves.of(user, await Grids(user).definition(grid.id))
        shelf = Shelf(app.store, app.index, Scope.of(user.owner, shelves.readable()))
        chars = sum(one.chars for one in await shelf.entries(await shelf.document_ids(10**4)))
        return await Grids(user).contents(grid.id), chars // CHARS_A_TOKEN


async def main() -> None:
    arguments = harness.parser(__doc__)
    arguments.add_argument("--data", type=Path, required=True, help="has SPLIT/ and SPLIT.jsonl")
    arguments.add_argument("--split", default="tune")
    arguments.add_argument("--limit", type=int, help="only the first contracts, by name")
    arguments.add_argument("--reviewed", type=int, default=0, help="the first contracts of learn")
    arguments.add_argument("--values-only", action="store_true", help="review with no quotes")
    arguments.add_argument("--flip", type=float, default=0, help="the share of reviews made wrong")
    arguments.add_argument("--grid", type=Path, help="score this JSON export, and fill nothing")
    arguments.add_argument("--save", type=Path, help="write the filled grid here, as JSON")
    arguments.add_argument("--against", type=Path, help="give the gain over this saved grid")
    arguments.add_argument("--errors", action="store_true", help="list the wrong cells")
    options = arguments.parse_args()
    if options.grid:
        grid, own_tokens = GridContents.model_validate_json(options.grid.read_bytes()), 0
    else:
        grid, own_tokens = await fill(options)
    if options.save:
        options.save.write_text(grid.model_dump_json(), encoding="utf-8")
    keys = options.data / f"{options.split}.jsonl"
    judged = [one for one in judge(grid, keys) if one.cell.row < (options.limit or math.inf)]
    for one in [one for one in judged if not one.is_right] * options.errors:
        cell = one.cell
        print(f"{cell.row} {cell.task} {cell.shown} ({cell.confidence}), not {one.key['answer']}")
        print(f"    {cell.note} {[quote.quote[:200] for quote in cell.evidence]}")
    report(grid, judged, own_tokens)
    if options.against:
        other = GridContents.model_validate_json(options.against.read_bytes())
        print(f"Gain in F1, with its 95% interval: {interval(judged, judge(other, keys))}")


def report(grid: GridContents, judged: Sequence[Judged], own_tokens: int) -> None:
    def line(name: str, some: Sequence[Judged]) -> list[object]:
        right = sum(one.is_right for one in some) / (len(some) or 1)
        return [name, len(some), *(f"{share:.2f}" for share in (right, *scores(some)))]

    lines = [
        line(question.heading, [one for one in judged if one.cell.column == column])
        for column, question in enumerate(grid.questions)
    ]
    harness.print_table(
        ["Column", "Cells", "Right", "F1", "Precision", "Recall"], [*lines, line("All", judged)]
    )
    doubtful = sorted(judged, key=lambda one: one.cell.confidence or 0)[: len(judged) // 4]
    errors = [sum(not one.is_right for one in some) for some in (doubtful, judged)]
    print(f"F1, with its 95% interval: {interval(judged)}")
    print(f"Right if all were blank: {sum(not one.is_wanted for one in judged) / len(judged):.2f}")
    print(f"Errors in the least sure quarter: {errors[0]} of {errors[1]}")
    print(f"Tokens in its last filling: {grid.spent.tokens:,}, for {len(grid.cells)} cells")
    print(f"Cells that no model read: {sum(not (c.read and c.read.pages) for c in grid.cells)}")
    if own_tokens:
        print(f"The documents' own: {own_tokens:,}, or {grid.spent.tokens / own_tokens:.2f} times")
        print(f"Peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 10**6:.1f} GB")


if __name__ == "__main__":
    asyncio.run(main())
