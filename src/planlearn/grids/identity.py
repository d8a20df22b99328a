"""Which rows, columns and cells of a grid are the same as before, whatever has moved."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Sequence
from typing import TypeVar

from planlearn.domain.cell import StoredCell
from planlearn.domain.grid import GridQuestion, KnownRow
from planlearn.domain.review import essence
from planlearn.domain.stamps import new_id

T = TypeVar("T")


def paired(new: Sequence[T], old: Sequence[T], *ways: Callable[[T], Hashable]) -> list[T | None]:
    """For each new one, the old one that it is. Each way to tell is tried on those that are left,
    and passes over an old one for which it gives None."""
    found: list[T | None] = [None] * len(new)
    for way in ways:
        taken, waiting = set(map(id, found)), defaultdict[Hashable, deque[T]](deque)
        for one in old:
            if id(one) not in taken and (sign := way(one)) is not None:
                waiting[sign].append(one)
        for place, one in enumerate(new):
            if found[place] is None and (same := waiting.get(way(one))):
                found[place] = same.popleft()
    return found


def known_rows(rows: Sequence[KnownRow], before: Sequence[KnownRow]) -> list[KnownRow]:
    """With their ids. What a row holds counts before what it is called."""
    same = paired(
        rows, before, lambda row: (row.mark, row.label), lambda row: row.mark, lambda row: row.label
    )
    return [
        row.model_copy(update={"id": old.id if old else f"r{new_id()}"})
        for row, old in zip(rows, same, strict=True)
    ]


def known_questions(
    questions: Sequence[GridQuestion], shown: Sequence[GridQuestion], ever: Sequence[GridQuestion]
) -> list[GridQuestion]:
    """With their ids, and with what was inferred of those that still ask the same. A column stays
    itself while either its words or its heading do, or if it has no heading, its place."""
    places = {one.id or id(one): n for some in (shown, questions) for n, one in enumerate(some)}
    same = paired(
        questions,
        [*shown, *(one for one in ever if one.id not in places)],
        lambda one: (one.heading, essence(one.text)),
        lambda one: essence(one.text),
        lambda one: one.heading,
        lambda one: places.get(one.id or id(one)) if one.heading == one.text else None,
    )
    return list(map(_carried_over, questions, same))


def _carried_over(question: GridQuestion, old: GridQuestion | None) -> GridQuestion:
    new = question.model_copy(update={"id": old.id if old else f"c{new_id()}"})
    if old and essence(old.text) == essence(new.text):
        new.is_plain = old.is_plain
        new.type = new.type or (None if old.type_is_set else old.type)
    return new


def known_cells(
    wanted: Sequence[StoredCell], before: Sequence[StoredCell], *, by_task_alone: bool
) -> list[StoredCell | None]:
    """A cell is only ever the same as one that was asked the same. A folder's rows are all asked
    the same, so there its row must be too."""
    new, columns = set(map(id, wanted)), {cell.column_id for cell in wanted}

    def stranded(cell: StoredCell) -> Hashable:
        """A person's word, in a column that is gone, outranks a model's in one that took over."""
        counts = id(cell) in new or (cell.confirmed and cell.column_id not in columns)
        return (cell.row_id, essence(cell.task)) if counts else None

    def in_place(cell: StoredCell) -> Hashable:
        return cell.row_id, cell.column_id, essence(cell.task)

    return paired(
        wanted,
        sorted(before, key=lambda cell: not cell.confirmed),
        lambda cell: in_place(cell) if id(cell) in new or cell.confirmed else None,
        stranded,
        in_place,
        lambda cell: (cell.row_id, essence(cell.task)),
        # A row of a folder is the same document under a new name, and so is asked the same.
        lambda cell: essence(cell.task) if by_task_alone else (cell.row_id, cell.question),
    )
