"""The cells that a query of a grid rests on: their quotes, and how far to trust them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from planlearn.domain.cell import Cell
from planlearn.domain.evidence import Evidence
from planlearn.domain.plan import Claim
from planlearn.domain.table import Column
from planlearn.tables.grid_table import STATUS, TEXT, UNIT, GridTable, status_of
from planlearn.text.words import counted, shorten

if TYPE_CHECKING:
    from planlearn.tables.reach import Reach

ROWS_NAMED = 5


@dataclass(frozen=True)
class CellsBehind:
    of: GridTable
    reach: "Reach"

    def claims(self, query: Sequence[Evidence]) -> Iterator[Claim]:
        """One for each row. Where its cells have no quote, it cites the query."""
        grid, places = self.of.grid, list(self._columns())
        for row in self.reach.rows if places else []:
            cells = [grid.cell(row, place) for place in places]
            said = "; ".join(
                f"{grid.questions[cell.column].heading}: {cell.shown} ({status_of(cell)})"
                for cell in cells
            )
            quotes = [Evidence(**dict(one)) for cell in cells for one in cell.evidence]
            yield Claim(text=f"{self._name(row)}. {said}", evidence=quotes or list(query))

    def notes(self) -> Iterator[str]:
        """A wrong cell can keep a row out as well as let one in, so both are counted."""
        columns, rows = self._columns(), set(self.reach.rows)
        cells = [cell for cell in self.of.grid.cells if cell.column in columns]
        if used := [cell for cell in cells if cell.row in rows]:
            yield f"This rests on {_trust(used, f'of {self.of.table.source}')}."
        if others := [cell for cell in cells if cell.row not in rows]:
            yield f"Rows were left out on {_trust(others, 'of the grid')}."
        for place, column in columns.items():
            yield from self._without_value(column, [one for one in cells if one.column == place])

    def _columns(self) -> dict[int, Column]:
        """The questions that the query names, by their places."""
        asked = (column for column in self.of.table.columns if column.question)
        return {
            place: column
            for place, column in enumerate(asked)
            if self.reach.columns & {column.name + ending for ending in ("", TEXT, STATUS, UNIT)}
        }

    def _without_value(self, column: Column, cells: Sequence[Cell]) -> Iterator[str]:
        kinds = defaultdict[str, list[str]](list)
        for cell in (cell for cell in cells if self.of.values[column.name][cell.row] is None):
            name = self._name(cell.row)
            if cell.text:
                kinds["has an answer that cannot be compared"].append(
                    f"{name} (“{shorten(cell.text, 60)}”)"
                )
            else:
                kinds[f"is “{cell.shown}”"].append(name)
        for kind, names in kinds.items():
            listed = ", ".join(names[:ROWS_NAMED]) + ", …" * (len(names) > ROWS_NAMED)
            rows = counted(len(names), "row")
            yield f"{column.heading} {kind} in {rows}, with no value: {listed}."

    def _name(self, row: int) -> str:
        return shorten((self.of.grid.rows or [])[row][0], 80)


def _trust(cells: Sequence[Cell], whose: str) -> str:
    unconfirmed = sum(not cell.confirmed for cell in cells)
    said = f"{unconfirmed:,} that nobody has confirmed" if unconfirmed else "all confirmed"
    if outdated := sum(cell.outdated for cell in cells):
        said += f", {outdated:,} out of date"
    return f"{counted(len(cells), 'cell')} {whose}: {said}"
