"""Some ratios for each of some filings, as a grid whose first row a person has reviewed.

The key is JSON: `questions` by heading, and `answers` by file and then by heading. To have another
model plan, run it with that model and `--first-row`, and then again without.
"""

import asyncio
import json
from pathlib import Path
from typing import Any

from benchmarks import harness
from benchmarks.filings import HALVES, half_of, verdict
from planlearn.app import Workspace
from planlearn.domain.grid import Definition, GridBudget, GridContents
from planlearn.grids.grids import Grids
from planlearn.grids.questions import read_questions
from planlearn.grids.rows import FOLDER_COLUMNS


async def filled(user: Workspace, key: Any, docs: Path, files: list[str]) -> GridContents:
    await user.add([docs / file for file in files])
    definition = Definition(
        name="ratios",
        questions=read_questions(f"{name} | {text}" for name, text in key["questions"].items()),
        columns=FOLDER_COLUMNS,
        rows=[],
        folder=str(docs),
        on_disk=True,
        reads=[],
        left_out=[one.path for one in await user.library.sources() if one.source not in files],
    )
    grids = Grids(user)
    grid = await grids.define(definition, next((one.id for one in await grids.newest()), None))
    await grids.fill(grid.id, GridBudget())
    return await grids.contents(grid.id)


async def main() -> None:
    arguments = harness.parser(__doc__)
    arguments.add_argument("--data", type=Path, required=True, help="has docs/")
    arguments.add_argument("--key", type=Path, required=True)
    arguments.add_argument("--first-row", action="store_true", help="fill and review only that")
    arguments.add_argument("--half", choices=HALVES, help="default: both")
    options = arguments.parse_args()
    key, docs = json.loads(options.key.read_bytes()), (options.data / "docs").resolve()
    first, *others = key["answers"]
    async with harness.open_app(options, "ratios") as app:
        user = app.user("default")
        if options.fresh:
            await user.erase()
        if not await Grids(user).newest():
            grid = await filled(user, key, docs, [first])
            for cell, right in zip(grid.cells, key["answers"][first].values(), strict=True):
                said = verdict(cell.text, right, "")
                print(f"The first row: {cell.shown} is {said}. {cell.reason or cell.note}")
                text = cell.text if said == "right" else right
                await Grids(user).confirm(grid.id, 0, cell.column, text)
        if options.first_row:
            return
        files = [one for one in others if options.half in (None, half_of(one, options.data))]
        grid = await filled(user, key, docs, [first, *files])
        judged, planned = {half: list[str]() for half in HALVES}, 0
        for cell in (cell for cell in grid.cells if not cell.confirmed):
            file, heading = (grid.rows or [])[cell.row][-1], grid.questions[cell.column].heading
            said = verdict(cell.text, right := key["answers"][file][heading], "")
            judged[half_of(file, options.data)].append(said)
            planned += (await user.run(cell.run_id or "")).usage.planner_calls
            if said != "right":
                print(f"{file}, {heading}: {cell.shown}, not {right}. {cell.reason or cell.note}")
    kinds = ("right", "wrong", "unanswered")
    lines = [[half, *map(some.count, kinds)] for half, some in judged.items()]
    harness.print_table(["Half", "Right", "Wrong", "Could not tell"], lines)
    print(f"Planner calls after the first row: {planned}")


if __name__ == "__main__":
    asyncio.run(main())
