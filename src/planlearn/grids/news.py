"""Says what has changed in a grid: rows, values, and what the sources say of confirmed cells."""

from collections import Counter
from collections.abc import Sequence

import sqlalchemy as sa

from planlearn.domain.cell import Answered, Cell, Quote, StoredCell
from planlearn.domain.grid import Definition
from planlearn.domain.insight import Change, ChangeKind, QuotedValue
from planlearn.domain.review import agree
from planlearn.memory.identity import digest
from planlearn.store import cell_queries, grids, watches
from planlearn.text.typed import typed
from planlearn.text.words import counted, shorten

CHANGES_KEPT = 100
NAME_CHARS, VALUE_CHARS, QUOTE_CHARS = 100, 300, 600
_COUNTED_AS: dict[ChangeKind, str] = {
    "contradicted": "contradicted confirmation",
    "changed": "changed value",
    "new_row": "new row",
    "gone_row": "removed row",
}


def tell(db: sa.Connection, owner: str, grid_id: str) -> None:
    """All that is new since the last time. A row or a cell that has yet to be filled waits."""
    definition = grids.definition_of(db, owner, grid_id)
    past = cell_queries.with_a_past(db, grid_id)
    ended = [one for one in past if one.status in ("answered", "unanswered") and not one.is_due]
    changes = list(filter(None, (_change(cell, definition) for cell in ended)))
    if edits := {cell.key: _note_told for cell in ended if cell.was or cell.told != _now(cell)}:
        grids.change_cells(db, owner, grid_id, edits)

    rows, told = definition.row_names, definition.told_rows or definition.row_names
    unfilled = {cell.row_id for cell in cell_queries.due_cells(db, grid_id)} - told.keys()
    changes += [
        _row("new_row", rows[id_]) for id_ in rows if id_ not in told and id_ not in unfilled
    ]
    changes += [_row("gone_row", told[id_]) for id_ in told if id_ not in rows]
    if (known := {id_: rows[id_] for id_ in rows if id_ not in unfilled}) != told:
        grids.note_rows_told(db, owner, grid_id, known)

    if counts := Counter(change.kind for change in changes):
        said = ", ".join(counted(counts[k], noun) for k, noun in _COUNTED_AS.items() if counts[k])
        changes.sort(key=lambda change: change.kind != "contradicted")
        watches.announce(db, owner, grid_id, "grid_changed", f"{said}.", changes[:CHANGES_KEPT])


def _change(cell: StoredCell, definition: Definition) -> Change | None:
    kind: ChangeKind
    before: Answered | Cell
    after: Answered | Cell
    if cell.confirmed:
        if not cell.since or _now(cell) == cell.told:
            return None
        kind, before, after = "contradicted", cell, cell.since
        if cell.since.has_failed or agree(before.text, after.text, cell.column_type):
            return None
    elif cell.was and not (cell.was.shown and _says_the_same(cell.was, cell)):
        kind, before, after = "changed", cell.was, cell
    else:
        return None
    return Change(
        kind=kind,
        row=shorten(definition.rows[cell.row][0], NAME_CHARS),
        column=shorten(definition.questions[cell.column].heading, NAME_CHARS),
        before=_quoted(before, after.evidence) if before.shown else None,
        after=_quoted(after, before.evidence),
    )


def _says_the_same(was: Answered, cell: Cell) -> bool:
    """As "90 days" does beside "ninety days"."""
    value = was.text and typed(was.text, cell.column_type)
    return was.text == cell.text or bool(value and value == cell.typed)


def _quoted(said: Answered | Cell, others: Sequence[Quote]) -> QuotedValue:
    """With a quote that the other side lacks, if it has one: an amendment, and not its clause."""
    shared, value = {one.quote for one in others}, shorten(said.shown, VALUE_CHARS)
    if not (quote := min(said.evidence, key=lambda one: one.quote in shared, default=None)):
        return QuotedValue(value=value)
    place = quote.model_dump(include={"source", "locator", "version"})
    return QuotedValue(value=value, quote=shorten(quote.quote, QUOTE_CHARS), **place)


def _row(kind: ChangeKind, name: str) -> Change:
    return Change(kind=kind, row=shorten(name, NAME_CHARS))


def _now(cell: StoredCell) -> str:
    """Names a person's word and what the sources say beside it, so that it is told once."""
    return digest(cell.text, cell.since.text) if cell.since and not cell.since.has_failed else ""


def _note_told(cell: StoredCell) -> None:
    cell.was, cell.told = None, _now(cell)
