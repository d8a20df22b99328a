"""A person reviews cells: confirms, corrects or flags them, or takes that back."""

import re
from collections.abc import Sequence
from contextlib import suppress

from pydantic import BaseModel

from planlearn.app import Workspace
from planlearn.app.batch import Batch
from planlearn.domain.cell import Cell, Quote, StoredCell
from planlearn.domain.review import agree
from planlearn.domain.run import Feedback
from planlearn.errors import ConflictError, ModelError, NotFoundError, UsageError
from planlearn.grids.shelves import Shelves
from planlearn.grids.teaching import teach
from planlearn.library.shelf import Shelf
from planlearn.reading import grounds
from planlearn.store import grids
from planlearn.text.sentences import Span
from planlearn.text.words import shorten

NEAREST = 3
_YES_OR_NO = dict.fromkeys(("yes", "y", "true"), "yes") | dict.fromkeys(("no", "n", "false"), "no")

Place = int | str
"""A position, from 0, or an id. Only an id is sure to mean the same after rows have moved."""


class Seen(BaseModel):
    row_id: str
    column_id: str
    text: str | None


async def confirm(
    user: Workspace,
    grid_id: str,
    place: tuple[Place, Place],
    text: str | None,
    note: str | None,
    quotes: Sequence[str],
    edits: int | None,
) -> Cell:
    """`edits` are those that the person had seen, if that is known."""
    store = user.app.store
    before = await store.read(grids.cell_at, user.owner, grid_id, *place)
    definition = await store.read(grids.definition_of, user.owner, grid_id)
    shelves = await Shelves.of(user, definition)
    places = await quoted_in(shelves, before, quotes)
    for quote, found in zip(quotes, places, strict=True):
        if len(found) != 1:
            many = f"in {len(found)} places. Pick more of its sentence"
            where = many if found else "not in that row's documents"
            raise UsageError(f"“{shorten(quote, 80)}” is {where}.")
    picked = [found[0] for found in places]
    basis = await shelves.basis(before, before.subjects, by_content=True)
    text = as_its_column_has(text, before)

    def edit(cell: StoredCell) -> None:
        if cell.text != text:
            _check_seen(cell, edits)
        cell.confirm(text, note)
        cell.basis, cell.evidence = basis, (picked if text else []) or cell.evidence

    cell = await store.write(grids.change_cell, user.owner, grid_id, before.key, edit)
    await _give_verdict(user, cell)
    if text and not cell.evidence:
        cell = await _with_its_clause(shelves, grid_id, cell, text)
    await teach(user)
    return cell


async def confirm_as_seen(user: Workspace, grid_id: str, seen: Sequence[Seen]) -> list[Cell]:
    """Those that still say what the person saw."""
    wanted, done = {(one.row_id, one.column_id): one.text for one in seen}, list[Cell]()

    def edit(cell: StoredCell) -> None:
        is_open = cell.status in ("answered", "unanswered") and not (
            cell.confirmed or cell.outdated
        )
        if is_open and cell.text == wanted[cell.row_id, cell.column_id]:
            cell.confirm(cell.text)
            done.append(cell)

    cells = await user.app.store.read(grids.shown_cells, grid_id)
    edits = {cell.key: edit for cell in cells if (cell.row_id, cell.column_id) in wanted}
    await user.app.store.write(grids.change_cells, user.owner, grid_id, edits)
    await teach(user)
    return done


async def flag(user: Workspace, grid_id: str, place: tuple[Place, Place], flagged: bool) -> Cell:
    def edit(cell: StoredCell) -> None:
        cell.flagged = flagged

    cell = await user.app.store.read(grids.cell_at, user.owner, grid_id, *place)
    return await user.app.store.write(grids.change_cell, user.owner, grid_id, cell.key, edit)


async def nearest(user: Workspace, grid_id: str, place: tuple[Place, Place]) -> list[Quote]:
    """The passages of its row's documents that come nearest to a cell's question."""
    cell = await user.app.store.read(grids.cell_at, user.owner, grid_id, *place)
    definition = await user.app.store.read(grids.definition_of, user.owner, grid_id)
    shelf = await _own_shelf(await Shelves.of(user, definition), cell)
    found = await shelf.search(f"{definition.questions[cell.column].heading} {cell.task}", NEAREST)
    return [Quote(**dict(hit.passage.cite(Span(0, len(hit.passage.text))))) for hit in found]


async def release(
    user: Workspace, grid_id: str, place: tuple[Place, Place], *, restore: bool, edits: int | None
) -> Cell:
    """To `restore` is to put the model's answer back, if its run is still there."""
    cell, run = await user.app.store.read(grids.cell_at, user.owner, grid_id, *place), None
    with suppress(NotFoundError):
        run = await user.run(cell.run_id) if restore and cell.run_id else None

    definition = await user.app.store.read(grids.definition_of, user.owner, grid_id)
    as_filled = cell.model_copy(update={"basis": cell.filled_from, "confirmed": False})
    is_stale = await (await Shelves.of(user, definition)).has_changed(as_filled)

    def edit(cell: StoredCell) -> None:
        _check_seen(cell, edits)
        if cell.confirmed and run and cell.guessed:
            cell.unconfirm()
            cell.take(run)
            cell.basis, cell.outdated = cell.filled_from, is_stale
        elif cell.confirmed:
            cell.make_due()

    cell = await user.app.store.write(grids.change_cell, user.owner, grid_id, cell.key, edit)
    await teach(user)
    return cell


def as_its_column_has(text: str | None, cell: Cell) -> str | None:
    """A sheet's "Y" or TRUE is a yes, and a bare figure has the unit that the cell shows."""
    if text and cell.column_type in (None, "yes_no"):
        return _YES_OR_NO.get(text.lower(), text)
    is_bare = text and re.fullmatch(r"-?[\d.,]+", text)
    if not (is_bare and cell.typed and (unit := cell.typed.unit)):
        return text
    is_a_sign = not unit.isalpha() and unit != "%"
    plural = "s" * (unit.islower() and text != "1")
    return f"{unit}{text}" if is_a_sign else f"{text} {unit}{plural}".replace(" %", "%")


async def quoted_in(shelves: Shelves, cell: Cell, quotes: Sequence[str]) -> list[list[Quote]]:
    """For each quote, the sentences of its row's documents that have it."""
    if not quotes:
        return []
    found = await grounds.picked(shelves.shelf(cell.row), await shelves.behind(cell), quotes)
    return [[Quote(**dict(one)) for one in some] for some in found]


def _check_seen(cell: Cell, edits: int | None) -> None:
    if cell.confirmed and edits not in (None, cell.edits):
        said = shorten(cell.shown, 80)
        raise ConflictError(f"Meanwhile it was set to “{said}”. Do it again to replace that.")


async def _give_verdict(user: Workspace, cell: StoredCell) -> None:
    """On its run, for the record of that run's plan. A note stays with its column."""
    with suppress(NotFoundError, ConflictError):  # The run may have been deleted, or have failed.
        run = await user.run(cell.run_id or "")
        (said := cell.model_copy()).take(run)
        was_right = agree(said.text, cell.text, cell.column_type)
        verdict = Feedback(verdict="good" if was_right else "bad", answer=cell.text)
        await user.feedback(run.id, verdict)


async def _own_shelf(shelves: Shelves, cell: Cell) -> Shelf:
    await shelves.user.app.index.load(shelves.user.app.report)
    shelf, sources = shelves.shelf(cell.row), await shelves.behind(cell)
    return shelf.of_sources(sources) if sources else shelf


async def _with_its_clause(
    shelves: Shelves, grid_id: str, cell: StoredCell, text: str
) -> StoredCell:
    """If the model finds one that bears it out. The correction is stored already."""
    user, shelf = shelves.user, await _own_shelf(shelves, cell)
    question = (await user.app.store.read(grids.state, user.owner, grid_id)).questions[cell.column]
    asked, found = question.asked(cell.task), None
    if having := await grounds.sentences_with(shelf, asked, text):
        with suppress(ModelError):
            async with Batch(user).model() as model:
                found = await grounds.bearing_out(model, asked, text, having)

    def edit(cell: StoredCell) -> None:
        if found and cell.confirmed and cell.text == text and not cell.evidence:
            cell.evidence, cell.to_teach = [Quote(**dict(found))], True

    return await user.app.store.write(grids.change_cell, user.owner, grid_id, cell.key, edit)
