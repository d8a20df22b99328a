"""Gives each row and question its cell, and finds the cells that must be done again."""

from collections import Counter
from functools import partial
from itertools import groupby

from planlearn.domain.cell import DUE, NOTHING_READ, StoredCell
from planlearn.domain.computed import recompute
from planlearn.domain.grid import MAX_CELLS, Definition, Grid, KnownRow
from planlearn.domain.review import essence, wording_of
from planlearn.domain.run import MAX_TASK_CHARS
from planlearn.domain.stamps import new_id
from planlearn.errors import NotFoundError, UsageError
from planlearn.grids import identity
from planlearn.grids.questions import formula_for, named_by, operands_of, task_for
from planlearn.grids.rows import row_for
from planlearn.grids.shelves import Shelves
from planlearn.memory.identity import digest
from planlearn.store import cell_queries, grids
from planlearn.text.words import shorten

WITHOUT_MEMORY = "\n(without memory)"

_OF_ITS_PLACE = (
    "row",
    "column",
    "row_id",
    "column_id",
    "column_type",
    "question",
    "instructions",
    "task",
    "formula",
    "operands",
)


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
    cells = []
    for row, values in enumerate(definition.rows):
        for column, question in enumerate(questions):
            task = task_for(question, columns, values)
            if len(task) > MAX_TASK_CHARS:
                raise UsageError(
                    f"Row {row + 1} makes a task of over {MAX_TASK_CHARS:,} characters."
                )
            cell = StoredCell(
                key=new_id(),
                row=row,
                column=column,
                row_id=definition.row_ids[row] if definition.row_ids else "",
                column_id=question.id,
                column_type=question.type,
                question=essence(question.text),
                instructions=question.instructions + WITHOUT_MEMORY * (not definition.memory),
                task=task,
                formula=formula_for(question, columns, values),
                operands=operands_of(question, questions[:column], columns, values),
            )
            if blank := [columns[n] for n in named[column] if not values[n]]:
                cell.status, cell.note = "unanswered", f"This row has no {blank[0]}."
                cell.read, cell.confidence = NOTHING_READ, 1.0
            cells.append(cell)
    return cells


async def lay_out(
    shelves: Shelves, grid_id: str, definition: Definition, seen: Grid | None
) -> None:
    """`seen` is the grid as it was before `definition` was made, if there was one."""
    user = shelves.user
    if definition.folder is not None:
        definition = definition.model_copy(update={"rows": list(map(row_for, shelves.entries))})
        if not definition.rows:
            raise UsageError("There are no documents in that folder.")
        shelves = await Shelves.of(user, definition)
    try:
        before = await user.app.store.read(grids.definition_of, user.owner, grid_id)
    except NotFoundError:
        before = Definition(name="", questions=[], columns=[], rows=[])
    definition = _with_ids(definition, before, shelves)
    wanted, by_task = blank_cells(definition), definition.folder is None
    known = await user.app.store.read(cell_queries.all_cells, grid_id)
    same = identity.known_cells(wanted, known, by_task_alone=by_task)
    bases = {
        old.key: (
            await _is_stale(shelves, old, cell),
            await shelves.basis(cell, old.subjects, by_content=old.confirmed),
        )
        for cell, old in zip(wanted, same, strict=True)
        if old and old.basis
    }
    arrange = partial(_arranged, wanted, bases, by_task)
    await user.app.store.write(
        grids.lay_out, user.owner, grid_id, definition, seen, shelves.shared, arrange
    )


def _with_ids(definition: Definition, before: Definition, shelves: Shelves) -> Definition:
    questions = identity.known_questions(
        definition.questions, before.questions, before.known_questions
    )
    wordings = Counter(wording_of(one.text) for one in questions)
    for one in questions:  # As "Can {buyer} cancel?" and "Can {seller} cancel?" are.
        one.is_a_twin = wordings[wording_of(one.text)] > 1
    named = sorted({n for one in questions for n in named_by(one, definition.columns)})
    rows = identity.known_rows(
        [
            KnownRow(id="", label=digest([values[n] for n in named]), mark=digest(values))
            if definition.folder is None
            else KnownRow(id="", label=values[-1], mark=shelves.contents_of(row))
            for row, values in enumerate(definition.rows)
        ],
        before.known_rows,
    )
    ids = {row.id for row in rows} | {one.id for one in questions}
    ever = {one.id: one for one in (*before.known_questions, *before.questions)}
    known = {
        "checked": shelves.mark,
        "questions": questions,
        "row_ids": [row.id for row in rows],
        "known_rows": [*rows, *(row for row in before.known_rows if row.id not in ids)],
        "known_questions": [one for one in ever.values() if one.id not in ids],
    }
    return definition.model_copy(update=known)


async def check(shelves: Shelves, grid_id: str, definition: Definition) -> None:
    """Mark what the library has left behind since it was laid out. No value changes."""
    store, edits = shelves.user.app.store, {}
    for cell in await store.read(cell_queries.shown_cells, grid_id):
        if cell.can_be_outdated and not cell.is_held_to(changed := await shelves.changed(cell)):
            edits[cell.key] = partial(mark, cell.basis, changed)
    is_a_folder = definition.folder is not None
    has_others = is_a_folder and list(shelves.entries) != [row[-1] for row in definition.rows]
    await store.write(
        grids.note_check, shelves.user.owner, grid_id, shelves.mark, edits, has_others
    )


def mark(basis: str, changed: str | None, cell: StoredCell) -> None:
    if cell.basis == basis:  # Or it has just been confirmed.
        cell.hold_to(changed)


async def _is_stale(shelves: Shelves, old: StoredCell, now: StoredCell) -> bool:
    """Whether its sources have changed. It is asked the same, if not to the letter."""
    return await shelves.has_changed(old.model_copy(update={"row": now.row}))


def _arranged(
    wanted: list[StoredCell],
    bases: dict[str, tuple[bool, str]],
    by_task: bool,
    known: list[StoredCell],
) -> list[StoredCell]:
    same = identity.known_cells(wanted, known, by_task_alone=by_task)
    cells = [old or blank for old, blank in zip(same, wanted, strict=True)]
    shown = {cell.key for cell in cells}
    aside = {
        (one.row_id, one.column_id): one for one in known if one.confirmed and one.key not in shown
    }
    for cell, blank in zip(cells, wanted, strict=True):
        is_stale, basis = bases.get(cell.key, (False, cell.basis))
        is_told_anew = cell.instructions != blank.instructions
        for name in _OF_ITS_PLACE:
            setattr(cell, name, getattr(blank, name))
        cell.basis = cell.basis if is_stale else basis
        earlier = None if cell.confirmed else aside.get((cell.row_id, cell.column_id))
        cell.set_aside = (
            f"“{earlier.shown}” was confirmed for “{earlier.task}”" if earlier else None
        )
        cell.hold_to(basis if is_stale and cell.can_be_outdated else None)
        if cell.confirmed:
            continue
        if blank.status == "unanswered":
            cell.status, cell.note, cell.outdated = blank.status, blank.note, False
        elif cell.status == "cancelled" or is_told_anew or (is_stale and cell.status not in DUE):
            cell.make_due()
        elif cell.status in ("failed", "running"):  # Its run goes on where it was.
            cell.status, cell.note = "pending", ""
    for _, row in groupby(cells, lambda cell: cell.row):
        recompute(list(row))
    return cells
