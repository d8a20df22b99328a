"""A person reviews cells: confirms, corrects or flags them, or takes that back."""

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from pydantic import BaseModel

from planlearn.app import Workspace
from planlearn.app.batch import Batch
from planlearn.config.limits import Limits
from planlearn.domain.cell import Cell, Quote, StoredCell
from planlearn.domain.review import agree
from planlearn.domain.run import Feedback
from planlearn.errors import (
    ConflictError,
    ModelError,
    NotFoundError,
    QuotaError,
    RateLimitError,
    UsageError,
)
from planlearn.grids import layout
from planlearn.grids.access import Access
from planlearn.grids.shelves import Shelves
from planlearn.grids.teaching import teach
from planlearn.library.shelf import Shelf
from planlearn.reading import grounds
from planlearn.store import admissions, cell_queries, grids
from planlearn.text.sentences import Span
from planlearn.text.words import shorten

NEAREST = 3
SOURCES_CHANGED = "Its sources have changed since you saw it. Look at it again."
_YES_OR_NO = dict.fromkeys(("yes", "y", "true"), "yes") | dict.fromkeys(("no", "n", "false"), "no")

Place = int | str
"""A position, from 0, or an id. Only an id is sure to mean the same after rows have moved."""


class Seen(BaseModel):
    row_id: str
    column_id: str
    text: str | None


async def confirm(
    access: Access,
    place: tuple[Place, Place],
    text: str | None,
    note: str | None,
    quotes: Sequence[str],
    edits: int | None,
    limits: Limits | None,
    *,
    over_own: bool,
) -> Cell:
    """`edits` are those that the person had seen, if that is known. With `over_own`, they need not
    have seen a word of their own. `limits` are a server's."""
    before, shelves = await _cell_at(access, place), await access.shelves()
    if (changed := await shelves.changed(before)) and not before.is_held_to(changed):
        await _change(access, before, partial(layout.mark, before.basis, changed))
        raise ConflictError(SOURCES_CHANGED)
    places = await quoted_in(await access.shelf(shelves, before.row), shelves, before, quotes)
    for quote, found in zip(quotes, places, strict=True):
        if len(found) != 1:
            many = f"in {len(found)} places. Pick more of its sentence"
            where = many if found else "not in that row's documents"
            raise UsageError(f"“{shorten(quote, 80)}” is {where}.")
    picked = [found[0] for found in places if text]
    basis = await shelves.basis(before, before.subjects, by_content=True)
    text = as_its_column_has(text, before)

    def edit(cell: StoredCell) -> None:
        if cell.outdated_at > (before.edits if edits is None else edits):
            raise ConflictError(SOURCES_CHANGED)
        if cell.is_news(text, note, picked) and (cell.is_anothers(access.person) or not over_own):
            _check_seen(cell, access.person, edits)
        cell.confirm(access.person, text, note, picked)
        cell.basis = basis

    cell = await _change(access, before, edit)
    if not access.is_a_guest:  # Runs, and the plans that they teach, are their owner's.
        await _give_verdict(access.host, cell)
    if text and not cell.evidence:
        cell = await _with_its_clause(access, shelves, cell, text, limits)
    await teach(access.host)
    return await _shown(access, cell)


async def confirm_as_seen(access: Access, seen: Sequence[Seen]) -> list[Cell]:
    """Those that still say what the person saw."""
    wanted, done = {(one.row_id, one.column_id): one.text for one in seen}, list[Cell]()

    def edit(cell: StoredCell) -> None:
        is_open = cell.status in ("answered", "unanswered") and not (
            cell.confirmed or cell.outdated
        )
        if is_open and cell.text == wanted[cell.row_id, cell.column_id]:
            cell.confirm(access.person, cell.text)
            done.append(cell)

    user, grid_id = access.host, access.grid_id
    cells = await user.app.store.read(cell_queries.shown_cells, grid_id)
    edits = {cell.key: edit for cell in cells if (cell.row_id, cell.column_id) in wanted}
    await user.app.store.write(grids.change_cells, user.owner, grid_id, edits)
    await teach(user)
    return await access.shown_cells(done)


async def flag(access: Access, place: tuple[Place, Place], flagged: bool) -> Cell:
    def edit(cell: StoredCell) -> None:
        cell.flagged = flagged

    return await _shown(access, await _change(access, await _cell_at(access, place), edit))


async def nearest(access: Access, place: tuple[Place, Place]) -> list[Quote]:
    """The passages of its row's documents that come nearest to a cell's question."""
    cell = await _cell_at(access, place)
    shelf = await _own_shelf(access, await access.shelves(), cell)
    heading = (await access.state()).questions[cell.column].heading
    found = await shelf.search(f"{heading} {cell.task}", NEAREST)
    return [Quote(**dict(hit.passage.cite(Span(0, len(hit.passage.text))))) for hit in found]


async def release(
    access: Access, place: tuple[Place, Place], *, restore: bool, edits: int | None
) -> Cell:
    """To `restore` is to put the model's answer back, if its run is still there."""
    cell, run = await _cell_at(access, place), None
    with suppress(NotFoundError):
        run = await access.host.run(cell.run_id) if restore and cell.run_id else None

    as_filled = cell.model_copy(update={"basis": cell.filled_from, "confirmed": False})
    changed = await (await access.shelves()).changed(as_filled)

    def edit(cell: StoredCell) -> None:
        if not cell.confirmed:
            return
        _check_seen(cell, access.person, edits)
        cell.record("withdrew", access.person)
        if run and cell.guessed:
            cell.unconfirm()
            cell.take(run)
            cell.basis = cell.filled_from
            cell.hold_to(changed)
        else:
            cell.make_due()

    cell = await _change(access, cell, edit)
    await teach(access.host)
    return await _shown(access, cell)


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


async def quoted_in(
    shelf: Shelf, shelves: Shelves, cell: Cell, quotes: Sequence[str]
) -> list[list[Quote]]:
    """For each quote, the sentences of its row's documents that have it."""
    if not quotes:
        return []
    found = await grounds.picked(shelf, await shelves.behind(cell), quotes)
    return [[Quote(**dict(one)) for one in some] for some in found]


def _check_seen(cell: StoredCell, person: str, edits: int | None) -> None:
    """Only someone who has seen another's word may replace it."""
    if cell.confirmed and edits != cell.edits and (edits is not None or cell.is_anothers(person)):
        again = f"Send its `edits`, {cell.edits}," if edits is None else "Do it again"
        raise ConflictError(f"{cell.whose_word} {again} to replace that.")


async def _cell_at(access: Access, place: tuple[Place, Place]) -> StoredCell:
    host = access.host
    return await host.app.store.read(grids.cell_at, host.owner, access.grid_id, *place)


async def _change(access: Access, cell: StoredCell, edit: grids.Edit) -> StoredCell:
    host = access.host
    return await host.app.store.write(grids.change_cell, host.owner, access.grid_id, cell.key, edit)


async def _shown(access: Access, cell: Cell) -> Cell:
    return (await access.shown_cells([cell]))[0]


async def _give_verdict(user: Workspace, cell: StoredCell) -> None:
    """On its run, for the record of that run's plan. A note stays with its column."""
    with suppress(NotFoundError, ConflictError):  # The run may have been deleted, or have failed.
        run = await user.run(cell.run_id or "")
        (said := cell.model_copy()).take(run)
        was_right = agree(said.text, cell.text, cell.column_type)
        verdict = Feedback(verdict="good" if was_right else "bad", answer=cell.text)
        await user.feedback(run.id, verdict)


async def _own_shelf(access: Access, shelves: Shelves, cell: Cell) -> Shelf:
    await shelves.user.app.index.load(shelves.user.app.report)
    shelf, sources = await access.shelf(shelves, cell.row), await shelves.behind(cell)
    return shelf.of_sources(sources) if sources else shelf


async def _with_its_clause(
    access: Access, shelves: Shelves, cell: StoredCell, text: str, limits: Limits | None
) -> StoredCell:
    """If the model finds one that bears it out. The correction is stored already."""
    shelf = await _own_shelf(access, shelves, cell)
    asked, found = (await access.state()).questions[cell.column].asked(cell.task), None
    if having := await grounds.sentences_with(shelf, asked, text):
        with suppress(ModelError, QuotaError, RateLimitError):
            if limits:
                await access.host.app.store.write(admissions.admit_call, access.person, limits)
            async with Batch(access.host).model() as model:
                found = await grounds.bearing_out(model, asked, text, having)

    def edit(cell: StoredCell) -> None:
        if found and cell.confirmed and cell.text == text and not cell.evidence:
            cell.evidence, cell.to_teach = [Quote(**dict(found))], True

    return await _change(access, cell, edit)
