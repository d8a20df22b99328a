"""Tells the rows of data from totals, notes and repeated headers."""

import re
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator

from planlearn.core.text import shorten
from planlearn.library.tables.loading.figures import read_figure
from planlearn.library.tables.loading.grid import Lines, Records, Row
from planlearn.library.tables.loading.header import Header, kind_of

ROWS_NAMED = 5
MAX_ROWS_SUMMED = 5000
RAGGED = "with more cells than the header"

_WORD = r"(?:grand |sub[- ]?)?total[se]?|totaal|sum(?:me)?|gesamt(?:summe)?|合計|合计|итого"
_TOTAL = re.compile(rf"(?:{_WORD})\b ?(?:\(.*\))?:?", re.IGNORECASE)
_TOTAL_OF = re.compile(rf"(?:{_WORD})\b.*|.* (?:sub)?total:?", re.IGNORECASE)
_NOTE = re.compile(r"[*#`†]|\w+:|(?:source|notes?)\b", re.IGNORECASE)


class Body:
    """Gives the rows of data, and remembers why it passed over the others."""

    def __init__(self, header: Header) -> None:
        self._header = header
        self._width = max(len(header.headings), len(header.kinds))
        self._repeats = [row.cells for row in header.lines]
        self._since_total: deque[Row] = deque(maxlen=MAX_ROWS_SUMMED)
        self.set_aside: dict[str, list[Row]] = defaultdict(list)
        if header.above:
            self.set_aside["above the header"] = header.above

    @property
    def width(self) -> int:
        return self._width

    def rows(self, rows: Iterable[Row]) -> Iterator[Row]:
        """`rows` are those below the header that are not blank."""
        held: list[Row] = []  # They are data if more follows, and else may be a footer.
        for row in rows:
            label = row.cells[0] or next(filter(None, row.cells))
            if row.cells in self._repeats:
                self.set_aside["as a repeated header"].append(row)
            elif _TOTAL_OF.fullmatch(label) and self._is_total(row):
                self.set_aside["as a total"].append(row)
                self._since_total.clear()
            elif len(row.cells) > self._width and any(row.cells[self._width :]):
                self.set_aside[RAGGED].append(row)
            elif row.filled < self._header.usual and self._may_be_footer(row):
                held.append(row)
            else:
                if held:
                    yield from self._kept(held, at_the_end=False)
                    held = []
                self._since_total.append(row)
                yield row
        yield from self._kept(held, at_the_end=True)

    def skimming(self, rows: Iterable[Row], records: Records) -> Iterator[Row | Lines]:
        """As `rows`, which come from `records`, but many times as fast on a long file."""
        plain = self._certain_data(records.separator)
        for row in self.rows(rows):
            yield row
            # So far from a total, none can be added up any more, and so no row need be parsed.
            if len(self._since_total) == MAX_ROWS_SUMMED and row.number + 1 == records.number:
                yield records.skim(plain)

    def _certain_data(self, separator: str) -> re.Pattern[str]:
        """Lines that `rows` would keep at once: as wide as the header, too full to be a footer,
        and starting with neither a total's label nor a heading."""
        mark = re.escape(separator)
        odd = r"\x00-\x1f\x85\u2028\u2029\u200b\ufeff"
        cell = rf'''(?:"(?:[^"{odd}]++|"")*+"|[^"{mark}{odd}]*+)'''
        filled = rf'''(?="?[ ]*+[^\s"{mark}]){cell}'''
        usual = [at for at, kind in enumerate(self._header.kinds) if at and kind != "blank"]
        wanted = {0, *usual[: max(self._header.usual // 3, 1)]}
        headings = [re.escape(cells[0]) for cells in self._repeats if cells[0]]
        ends_in_total = rf"""(?:(?<=")[^"\n]*|[^{mark}\n]*)total"""
        label = "|".join([_WORD, ends_in_total, *headings])
        line = mark.join(filled if at in wanted else cell for at in range(self._width))
        return re.compile(rf'(?:(?!"?[ ]*+(?i:{label})){line}\r?\n)*+')

    def _kept(self, held: list[Row], *, at_the_end: bool) -> Iterator[Row]:
        for row in held:
            if not self._words(row):
                is_total = at_the_end and len(self._since_total) > 1 and self._adds_up(row)
                reason = "as a total" * is_total
            else:
                reason = "as a note" * self._is_note(row, at_the_end=at_the_end)
            if reason:
                self.set_aside[reason].append(row)
            else:
                self._since_total.append(row)
                yield row

    def _words(self, row: Row) -> list[str]:
        return [cell for cell in row.cells if kind_of(cell) in ("text", "date")]

    def _may_be_footer(self, row: Row) -> bool:
        if row.filled > max(self._header.usual // 3, 1):
            return not row.cells[0] and not self._words(row)
        return len({kind_of(cell) == "text" for cell in row.cells if cell}) == 1

    def _is_note(self, row: Row, *, at_the_end: bool) -> bool:
        pairs = zip(row.cells, self._header.kinds, strict=False)
        misplaced = any(kind_of(cell) == "text" != usual for cell, usual in pairs)
        is_bare_line = len(row.cells) == 1 and self._width > 2
        typed = set(self._header.kinds) - {"text", "blank"}
        is_footer = at_the_end and (
            bool(_NOTE.match(self._words(row)[0])) or (self._header.usual > 2 and bool(typed))
        )
        return misplaced or is_bare_line or is_footer

    def _is_total(self, row: Row) -> bool:
        """ "Total" with only numbers is one. "Total Energies" has to add up as well."""
        words = self._words(row)
        if len(words) == row.filled:
            return False
        if all(map(_TOTAL.fullmatch, words)):
            return True
        labels = sum(kind in ("text", "date") for kind in self._header.kinds)
        is_bare = len(words) == 1 and labels > 2
        return is_bare or (
            (len(words) < labels or len(self._since_total) > 1) and self._adds_up(row)
        )

    def _adds_up(self, row: Row) -> bool:
        for position, cell in enumerate(row.cells):
            if (total := read_figure(cell)) and total.amount("."):
                above = (
                    "".join(other.cells[position : position + 1]) for other in self._since_total
                )
                parts = list(filter(None, map(read_figure, above)))
                if any(sum(p.amount(mark) for p in parts) == total.amount(mark) for mark in ".,"):
                    return True
        return False

    def notes(self) -> dict[str, str]:
        """What was set aside, in a sentence for each reason."""
        return {
            reason: f"Set aside {reason}: row{'s' * (len(rows) > 1)} "
            + ", ".join(f"{row.number} (“{shorten(row.text, 40)}”)" for row in rows[:ROWS_NAMED])
            + f" and {len(rows) - ROWS_NAMED:,} more" * (len(rows) > ROWS_NAMED)
            + "."
            for reason, rows in self.set_aside.items()
        }
