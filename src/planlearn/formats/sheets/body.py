"""Tells the rows of data from notes and repeated headers, and marks those that may be totals."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from planlearn.formats.sheets import totals
from planlearn.formats.sheets.grid import Lines, Records, Row
from planlearn.formats.sheets.header import Header, kind_of
from planlearn.text.words import shorten

ROWS_NAMED = 5
RAGGED = "with more cells than the header"

_NOTE = re.compile(r"[*#`†]|\w+:|(?:source|notes?)\b", re.IGNORECASE)


def _is_a_title(row: Row) -> bool:
    return row.filled == 1 and bool(totals.words_in(row))


class Body:
    """Gives the rows of data, and remembers why it passed over the others."""

    def __init__(self, header: Header) -> None:
        self._header = header
        self._width = max(len(header.headings), len(header.kinds))
        self._repeats = [row.cells for row in header.lines]
        self.suspects: list[totals.Suspect] = []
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
            if row.cells in self._repeats:
                self.set_aside["as a repeated header"] += [*filter(_is_a_title, held), row]
                held = [one for one in held if not _is_a_title(one)]
            elif suspect := totals.suspect(row, self._header):
                yield from self._kept(held, at_the_end=False)
                held = []
                self.suspects.append(suspect)
                yield row
            elif len(row.cells) > self._width and any(row.cells[self._width :]):
                self.set_aside[RAGGED].append(row)
            elif row.filled < self._header.usual and self._may_be_footer(row):
                held.append(row)
            else:
                if held:
                    yield from self._kept(held, at_the_end=False)
                    held = []
                yield row
        yield from self._kept(held, at_the_end=True)

    def skimming(self, rows: Iterable[Row], records: Records) -> Iterator[Row | Lines]:
        """As `rows`, which come from `records`, but many times as fast on a long file."""
        plain = self._certain_data(records.separator)
        for row in self.rows(rows):
            yield row
            if row.number + 1 == records.number:  # No row has been read ahead.
                yield records.skim(plain)

    def _certain_data(self, separator: str) -> re.Pattern[str]:
        """Lines that `rows` would keep at once: as wide as the header, too full to be a footer,
        and with neither a total's label nor the first heading."""
        mark = re.escape(separator)
        odd = r"\x00-\x1f\x85\u2028\u2029\u200b\ufeff\u037e"  # The last becomes a semicolon.
        cell = (
            rf'''(?!"?\s?[ ]*+(?i:{totals.WORD})\b)(?:"(?:[^"{odd}]++|"")*+"|[^"{mark}{odd}]*+)'''
        )
        filled = rf'''(?="?[ ]*+[^\s"{mark}]){cell}'''
        usual = [at for at, kind in enumerate(self._header.kinds) if at and kind != "blank"]
        wanted = {0, *usual[: max(self._header.usual // 3, 1)]}
        headings = [
            r"\s".join(map(re.escape, cells[0].split())) + rf'[^\S{mark}]*["{mark}\r\n]'
            for cells in self._repeats
            if cells[0]
        ]
        ends_in_total = rf"""(?:(?<=")[^"\n]*|[^{mark}\n]*)total"""
        label = "|".join([ends_in_total, *headings])
        line = mark.join(filled if at in wanted else cell for at in range(self._width))
        return re.compile(rf'(?:(?!"?[ ]*+(?i:{label})){line}\r?\n)*+')

    def _kept(self, held: list[Row], *, at_the_end: bool) -> Iterator[Row]:
        for row in held:
            if not totals.words_in(row):
                self.suspects += [totals.Suspect(row, least=2)] * at_the_end
                yield row
            elif self._is_note(row, at_the_end=at_the_end):
                self.set_aside["as a note"].append(row)
            else:
                yield row

    def _may_be_footer(self, row: Row) -> bool:
        if row.filled > max(self._header.usual // 3, 1):
            return not row.cells[0] and not totals.words_in(row)
        return len({kind_of(cell) == "text" for cell in row.cells if cell}) == 1

    def _is_note(self, row: Row, *, at_the_end: bool) -> bool:
        pairs = zip(row.cells, self._header.kinds, strict=False)
        misplaced = any(kind_of(cell) == "text" != usual for cell, usual in pairs)
        is_bare_line = len(row.cells) == 1 and self._width > 2
        typed = set(self._header.kinds) - {"text", "blank"}
        is_footer = at_the_end and (
            bool(_NOTE.match(totals.words_in(row)[0])) or (self._header.usual > 2 and bool(typed))
        )
        return misplaced or is_bare_line or is_footer

    def notes(self) -> dict[str, str]:
        """What was set aside, in a sentence for each reason."""
        return {
            reason: f"Set aside {reason}: row{'s' * (len(rows) > 1)} "
            + ", ".join(f"{row.number} (“{shorten(row.text, 40)}”)" for row in rows[:ROWS_NAMED])
            + f" and {len(rows) - ROWS_NAMED:,} more" * (len(rows) > ROWS_NAMED)
            + "."
            for reason, rows in self.set_aside.items()
        }
