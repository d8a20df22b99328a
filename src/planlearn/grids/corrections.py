"""A person confirms or corrects a cell. A correction shows the column's other cells how to read."""

from contextlib import suppress

from planlearn.app import Workspace
from planlearn.domain.cell import Cell, Quote, StoredCell
from planlearn.domain.evidence import Evidence
from planlearn.domain.reading import Correction
from planlearn.domain.run import Feedback
from planlearn.domain.source import Scope
from planlearn.errors import ConflictError, NotFoundError
from planlearn.grids.shelves import Shelves
from planlearn.library.names import closeness
from planlearn.memory.wording import whole
from planlearn.store import grids
from planlearn.text.sentences import readable, sentences
from planlearn.text.values import find_dates, find_numbers, same_value
from planlearn.text.words import coverage, terms

PASSAGES_SEARCHED = 30

Place = int | str
"""A position, from 0, or an id. Only an id is sure to mean the same after rows have moved."""


async def confirm(
    user: Workspace, grid_id: str, row: Place, column: Place, text: str | None, note: str | None
) -> Cell:
    store = user.app.store
    before = await store.read(grids.cell_at, user.owner, grid_id, row, column)
    shelves = await Shelves.of(user, await store.read(grids.definition_of, user.owner, grid_id))
    basis = await shelves.basis(before, before.subjects)
    was_right = await _give_verdict(user, before, text, note)
    found = await _statement_of(text, before, shelves) if text and not was_right else None

    def edit(cell: StoredCell) -> None:
        cell.run_id, cell.basis = before.run_id, basis
        cell.confirm(text)
        if found:
            value, evidence = found
            cell.evidence = [Quote(**dict(evidence))]
            sentence = readable(evidence.quote)
            cell.correction = Correction(task=cell.task, quote=sentence, value=value, note=note)
        elif note and not was_right:
            cell.correction = Correction(task=cell.task, value=text, note=note)

    return await store.write(grids.change_cell, user.owner, grid_id, before.key, edit)


async def release(user: Workspace, grid_id: str, row: Place, column: Place) -> Cell:
    def edit(cell: StoredCell) -> None:
        if cell.confirmed:
            cell.make_due()

    cell = await user.app.store.read(grids.cell_at, user.owner, grid_id, row, column)
    return await user.app.store.write(grids.change_cell, user.owner, grid_id, cell.key, edit)


async def _give_verdict(
    user: Workspace, cell: StoredCell, text: str | None, note: str | None
) -> bool:
    """On the cell's run, so that memory learns from it. Says whether that run was right."""
    was_right = text == cell.text
    # The run may have been deleted, or have failed.
    with suppress(NotFoundError, ConflictError):
        found = cell.model_copy()
        found.take(run := await user.run(cell.run_id or ""))
        was_right = text == found.text
        verdict = Feedback(verdict="good" if was_right else "bad", answer=text, note=note)
        # Or one correction in the first rows would retire the plan that all the others need.
        misread = not was_right and [step.tool for step in run.plan.steps] == ["lookup"]
        await user.feedback(run.id, verdict, misread=misread)
    return was_right


async def _statement_of(
    text: str, cell: StoredCell, shelves: Shelves
) -> tuple[str, Evidence] | None:
    """The value as the row's sources word it, and the sentence that has it."""
    user = shelves.user
    scope = Scope.of(user.owner, shelves.readable_by(cell.row))
    await user.app.index.load(user.app.report)
    hits = await user.app.index.search(scope, f"{cell.task} {text}", PASSAGES_SEARCHED)
    found = [
        (value, hit.passage.cite(span))
        for hit in hits
        if not cell.subjects or any(closeness(name, hit.passage) for name in cell.subjects)
        for span in sentences(hit.passage.text)
        if (value := _value_in(readable(span.of(hit.passage.text)), text))
    ]
    asked = terms(cell.task)
    return max(found, key=lambda one: coverage(asked, terms(one[1].quote)), default=None)


def _value_in(sentence: str, text: str) -> str | None:
    """A person types "48600" for "€48,600"."""
    figures = (span.of(sentence) for span in find_dates(sentence) + find_numbers(sentence))
    if same := next((figure for figure in figures if same_value(figure, text)), None):
        return same
    copied = whole(text).search(sentence) if text.lower() not in ("yes", "no") else None
    return copied[0] if copied else None
