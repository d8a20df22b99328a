"""With no chat model: how often a question's ranker puts the labelled clause first, by the number
of reviewed contracts; and how long it takes to fit one that has 1,000 reviews."""

import asyncio
import time
from argparse import Namespace
from pathlib import Path

from benchmarks import contracts, harness
from planlearn.app import Workspace
from planlearn.domain.grid import Grid
from planlearn.domain.source import Scope
from planlearn.domain.stamps import new_id
from planlearn.grids.grids import Grids
from planlearn.grids.shelves import Shelves
from planlearn.grids.teaching import tutor_of
from planlearn.library.shelf import Shelf
from planlearn.memory import questions
from planlearn.reading.documents import Subject
from planlearn.reading.learned.advice import advise
from planlearn.reading.ranking import best_clauses
from planlearn.store import reviews

SIZES = (0, 5, 10, 20, 40)
MANY = 1000


async def share_first(user: Workspace, grid: Grid, keys: list[dict]) -> str:
    definition = await Grids(user).definition(grid.id)
    shelves, hits = await Shelves.of(user, definition), []
    rows = {values[-1]: row for row, values in enumerate(definition.rows)}
    for key in keys:
        if key["file"] in rows and key["answer"] not in (None, "no"):
            own = Scope.of(user.owner, shelves.own_of(rows[key["file"]]))
            shelf = Shelf(user.app.store, user.app.index, own)
            entries = await shelf.entries(await shelf.document_ids(1))
            subject = Subject(shelf, own=entries, is_complete=True)
            (column,) = (one for one in grid.questions if one.heading == key["column"])
            column.type = key["kind"]
            await user.app.store.write(questions.memory_of, user.owner, column)
            advice = await advise(tutor_of(user), subject, column.asked(column.text), "")
            first, *_ = advice.clauses or await best_clauses(subject, advice.question, "")
            hits.append(any(contracts.overlap(first.passage.text, one) for one in key["clauses"]))
    return f"{sum(hits) / len(hits):.2f} of {len(hits)}"


async def refit_seconds(user: Workspace, grid: Grid) -> float:
    """The reviews are copies of the real ones, each as if of another task."""
    memory = await tutor_of(user).question(grid.questions[-1].text)
    real = await user.app.store.read(reviews.of_question, memory.id)
    copies = [
        real[n % len(real)].model_copy(update={"id": new_id(), "cell": f"{n}", "contents": []})
        for n in range(MANY - len(real))
    ]
    older = [one.model_copy(update={"row": one.cell, "at": real[0].at}) for one in copies]
    await user.app.store.write(reviews.add, user.owner, memory.id, older)
    started = time.process_time()
    lesson = await user.app.lessons.fit(user.owner, memory)
    assert (len(lesson.studied), len(lesson.outcomes)) == (MANY, len(real))
    return time.process_time() - started


async def main() -> None:
    arguments = harness.parser(__doc__)
    arguments.add_argument("--data", type=Path, required=True, help="as for benchmarks.contracts")
    arguments.add_argument("--split", default="tune")
    arguments.add_argument("--limit", type=int)
    options = arguments.parse_args()
    keys, table = list(harness.read_jsonl(options.data / f"{options.split}.jsonl")), []
    arms = [(20, True, 0.0), (20, False, 0.1), *((size, False, 0.0) for size in SIZES)]
    async with harness.open_app(options, "ranker") as app:
        user = app.user("default")
        await app.index.load(app.report)
        for size, values_only, flip in arms:
            await user.erase()
            if size:
                how = Namespace(data=options.data, values_only=values_only, flip=flip)
                learned = await contracts.lay_out(user, options.data, "learn", size)
                await Grids(user).take_reviewed(learned.id, list(contracts.reviews(how)))
            grid = await contracts.lay_out(user, options.data, options.split, options.limit)
            table.append([size, not values_only, flip, await share_first(user, grid, keys)])
        harness.print_table(["Reviewed", "With quotes", "Flipped", "The clause is first"], table)
        print(f"Fitting with {MANY:,} reviews: {await refit_seconds(user, grid):.1f} CPU seconds")


if __name__ == "__main__":
    asyncio.run(main())
