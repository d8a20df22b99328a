"""Gives each row and question its cell, and finds the cells that must be done again."""

from collections import Counter
from contextlib import suppress
from functools import partial

from planlearn.core.errors import NotFoundError, UsageError
from planlearn.core.grid import DUE, MAX_CELLS, Definition, Grid, StoredCell
from planlearn.core.run import MAX_TASK_CHARS
from planlearn.core.text import shorten
from planlearn.grids.questions import named_by, task_for
from planlearn.grids.rows import row_for
from planlearn.grids.shelves import Shelves
from planlearn.memory.identity import digest
from planlearn.store import grids


def blank_cells(definition: Definition) -> list[StoredCell]:
    """Row by row, or an error that says what is wrong with the rows or the questions."""
    columns, questions = definition.columns, definition.questions
    if (count := len(definition.rows) * len(questions)) > MAX_CELLS:
        raise UsageError(f"That is {count:,} cells, and a grid has {MAX_CELLS:,} at most.")
    named = [named_by(question, columns) for question in questions]
    if definition.folder is None and [] in named:
        raise UsageError(
            f"“{shorten(questions[named.index([])].text, 100)}” names no column, so every row "
            f"would get the same answer. Put one in it, such as {{{columns[0]}}}."
        )
    cells, seen = [], Counter[str]()
    for row, values in enumerate(definition.rows):
        for column, question in enumerate(questions):
            task = task_for(question, columns, values)
            if len(task) > MAX_TASK_CHARS:
                raise UsageError(
                    f"Row {row + 1} makes a task of over {MAX_TASK_CHARS:,} characters."
                )
            told_by = [values[n] for n in named[column]] if definition.folder is None else values
            identity = digest(definition.known_as.get(question.heading, question.heading), told_by)
            seen[identity] += 1
            cell = StoredCell(key=f"{identity}-{seen[identity]}", row=row, column=column, task=task)
            if blank := [columns[n] for n in named[column] if not values[n]]:
                cell.status, cell.note = "unanswered", f"This row has no {blank[0]}."
            cells.append(cell)
    return cells


async def lay_out(shelves: Shelves, grid_id: str, definition: Definition) -> None:
    user = shelves.user
    if definition.folder is not None:
        definition = definition.model_copy(update={"rows": list(map(row_for, shelves.entries))})
        if not definition.rows:
            raise UsageError("There are no documents in that folder.")
        shelves = await Shelves.of(user, definition)
    with suppress(NotFoundError):
        before = await user.app.store.read(grids.definition_of, user.owner, grid_id)
        definition = definition.model_copy(update={"known_as": _known_as(before, definition)})
    wanted = blank_cells(definition)
    known = {cell.key: cell for cell in await user.app.store.read(grids.all_cells, grid_id)}
    bases = {
        cell.key: await shelves.basis(cell, known[cell.key].subjects)
        for cell in wanted
        if cell.key in known and known[cell.key].basis
    }
    arrange = partial(_arranged, wanted, bases)
    await user.app.store.write(grids.lay_out, user.owner, grid_id, definition, arrange)


def _known_as(before: Definition, now: Definition) -> dict[str, str]:
    """A column keeps its cells for as long as either its question or its heading stays."""
    names = {one.heading: one.heading for one in before.questions} | before.known_as
    kept = {one.heading: names[one.heading] for one in now.questions if one in before.questions}
    gone = {one.text: one.heading for one in before.questions if one.heading not in kept}
    for question in now.questions:
        if question.heading not in kept and question.text in gone:
            kept[question.heading] = names[gone.pop(question.text)]
    for heading in [one.heading for one in now.questions if one.heading not in kept]:
        name = names.get(heading, heading)
        while name in kept.values():  # It went with a column that was renamed.
            name += "'"
        kept[heading] = name
    return names | kept


def _arranged(
    wanted: list[StoredCell], bases: dict[str, str], grid: Grid, known: list[StoredCell]
) -> list[StoredCell]:
    by_key = {cell.key: cell for cell in known}
    cells = [by_key.get(blank.key, blank) for blank in wanted]
    for cell, blank in zip(cells, wanted, strict=True):
        cell.row, cell.column, cell.task = blank.row, blank.column, blank.task
        is_stale = bases.get(cell.key, cell.basis) != cell.basis
        if grid.status == "done":  # The changes of a filling that was stopped are still news.
            cell.previous = None
        if cell.confirmed:
            cell.outdated = is_stale
        elif blank.status == "unanswered":
            cell.status, cell.note = blank.status, blank.note
        elif cell.status == "cancelled" or (is_stale and cell.status not in DUE):
            cell.make_due()
        elif cell.status in ("failed", "running"):  # Its run goes on where it was.
            cell.status, cell.note = "pending", ""
    return cells
