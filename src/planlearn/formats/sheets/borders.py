"""Where one table of a sheet ends and another begins: below it, or beside it."""

import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby, pairwise

from planlearn.formats.sheets.grid import Row, row_of
from planlearn.formats.sheets.header import Kind, kind_of, looks_like_data
from planlearn.text.units import scale_in

MAX_TITLE_ROWS = 5
ROWS_COMPARED = 50

_PAGE = re.compile(r"(?i)\b(?:page|seite) \d|continued|cont'd")


class Stack:
    """Gives each table's rows in turn, without blank ones. Read a table to its end first.

    It reads ahead only after a blank row or a title, so a long file can still be skimmed.
    """

    def __init__(self, rows: Iterable[Row]) -> None:
        self._rows, self._ahead = iter(rows), deque[Row]()

    def __iter__(self) -> Iterator[Iterator[Row]]:
        while self._peek(0):
            yield self._table()

    def _peek(self, index: int) -> Row | None:
        while len(self._ahead) <= index and (row := next(self._rows, None)):
            self._ahead.append(row)
        return self._ahead[index] if index < len(self._ahead) else None

    def _table(self) -> Iterator[Row]:
        top: list[Row] = []
        corners, blanks = set[str](), 0
        while row := self._peek(0):
            if not row.filled:
                blanks += 1
                self._ahead.popleft()
                continue
            may_start = blanks or row.filled == 1 or row.cells[0] in corners
            if top and may_start and self._starts_another(top, blanks):
                return
            if len(top) < ROWS_COMPARED:
                top.append(row)
                corners = corners or {row.cells[0]} - {""} if row.filled > 1 else corners
            blanks = 0
            yield self._ahead.popleft()

    def _starts_another(self, top: list[Row], blanks: int) -> bool:
        """Whether what comes is some titles, a header, and a row of data."""
        full = [row for row in top if row.filled > 1]
        if len(full) < 2:
            return False
        titles, at = list[Row](), 0
        while (names := self._peek(at)) and names.filled < 2 and at < 2 * MAX_TITLE_ROWS:
            if names.filled:
                titles.append(names)
            elif titles and not blanks:  # A footnote, straight below the rows.
                return False
            at += 1
        if (
            not names
            or not _are_names(names)
            or not (data := self._peek(at + 1))
            or data.filled < 2
        ):
            return False
        if _filled(names) in map(_filled, full[:3]):  # It may only be the next page.
            known = {row.text for row in top if row.filled == 1}
            is_new = any(row.text not in known and not _PAGE.search(row.text) for row in titles)
            return is_new or (blanks > 1 and not titles)
        if (blanks < 2 and not titles and looks_like_data(names, full)) or _is_a_preamble(
            top, names
        ):
            return False
        if _is_over_figures(names, full[-1]):
            return True
        has_another_width = _are_names(full[-1]) and names.filled != full[0].filled
        return bool(blanks or titles) and (_is_over_figures(names, data) or has_another_width)


def _is_over_figures(names: Row, row: Row) -> bool:
    pairs = zip(names.cells, _kinds(row), strict=False)
    return any(name and kind in ("number", "date") for name, kind in pairs)


def _kinds(row: Row) -> list[Kind]:
    return ["number" if kind == "year" else kind for kind in map(kind_of, row.cells)]


def _filled(row: Row) -> list[str]:
    return list(filter(None, row.cells))


def _are_names(row: Row) -> bool:
    """Words, or years that follow each other."""
    cells = _filled(row)
    years = [int(cell) for cell in cells if kind_of(cell) == "year"]
    in_turn = len(years) != 1 and all(abs(a - b) == 1 for a, b in pairwise(years))
    return len(cells) > 1 and in_turn and all(kind_of(cell) in ("text", "year") for cell in cells)


def _is_a_preamble(top: list[Row], names: Row) -> bool:
    """Labels and their values, such as an account and the day of an export."""
    pairs = [_filled(row) for row in top if row.filled > 1]
    if any(len(pair) > 2 for pair in pairs) or len(top) == ROWS_COMPARED:
        return False
    values = [kind_of(value) for _, value in pairs]
    is_a_table = values[0] == "text" and (
        set(values[1:]) <= {"number", "year", "blank"} or values[1:3] == ["date", "date"]
    )
    is_a_form = pairs[0][0].endswith(":") or any(scale_in(value) for _, value in pairs[1:])
    return is_a_form or (not is_a_table and names.filled > 2)


def side_by_side(rows: Sequence[Row]) -> list[Sequence[Row]]:
    """Cut at empty columns, if each side has its own labels and figures. Else they are spacers."""
    width = max(len(row.cells) for row in rows)
    used = {at for row in rows for at, cell in enumerate(row.cells) if cell}
    runs = [list(run) for is_used, run in groupby(range(width), used.__contains__) if is_used]
    if len(runs) < 2 or min(map(len, runs)) < 2:
        return [rows]
    sides = [[row_of(row.number, row.cells[run[0] : run[-1] + 1]) for row in rows] for run in runs]
    lasts = [[row for row in side if row.filled > 1][-1:] for side in sides]
    kinds = [_kinds(row) for row in chain(*lasts)]
    stand_alone = all(own[0] in ("text", "date") and "number" in own[1:] for own in kinds)
    return list(sides) if stand_alone and len(kinds) == len(sides) else [rows]
