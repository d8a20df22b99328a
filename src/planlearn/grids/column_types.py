"""Works out each new column's type, and whether it needs a plan, before its first cell."""

from contextlib import suppress

from planlearn.app.batch import Batch
from planlearn.domain.grid import GridQuestion
from planlearn.domain.source import Scope
from planlearn.errors import UnusableReplyError
from planlearn.grids.shelves import Shelves
from planlearn.reading.columns import classify
from planlearn.reading.figures.reports import is_about_reports
from planlearn.store import grids
from planlearn.tables.tables import Tables
from planlearn.text.words import shorten

TABLES_NAMED = 10


async def with_its_type(
    batch: Batch, shelves: Shelves, grid_id: str, question: GridQuestion
) -> GridQuestion:
    if question.type is not None and question.is_plain is not None:
        return question
    user, others = batch.user, await _tables_and_tools(shelves)
    known = question.model_copy(update={"type": question.type or "text", "is_plain": False})
    async with batch.model() as model:
        with suppress(UnusableReplyError):  # Then a planner sees to it.
            kind, known.is_plain = await classify(model, question.text, others)
            known.type = question.type or kind
    if known.is_plain and known.type in ("number", "money"):
        known.is_plain = not await _rows_are_reports(shelves, question)
    await user.app.store.write(grids.set_question, user.owner, grid_id, known)
    return known


async def _rows_are_reports(shelves: Shelves, question: GridQuestion) -> bool:
    """Then an amount is planned once, as a formula, and read from each row's tables."""
    rows = shelves.first_rows(question)
    return all([await is_about_reports(shelves.shelf(row), task) for row, task in rows])


async def _tables_and_tools(shelves: Shelves) -> list[str]:
    user = shelves.user
    catalog = await Tables(user.app.store, Scope.of(user.owner, shelves.readable())).catalog()
    tables = (
        shorten(f"{one.table.name} ({', '.join(column.name for column in one.columns)})", 200)
        for one in catalog.everything[:TABLES_NAMED]
    )
    return [*tables, *user.app.toolbox.names, *(tool.own.name for tool in user.functions)]
