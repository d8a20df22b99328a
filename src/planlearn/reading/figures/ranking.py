"""The lines of a report that may be a figure, the likeliest first."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from planlearn.domain.figure import Line
from planlearn.library.shelf import Shelf
from planlearn.models.embedder import Vectors
from planlearn.reading.figures.cells import Cell
from planlearn.reading.figures.reports import Report
from planlearn.text.words import coverage, terms

MAIN_TABLES, A_MAIN = 10, 0.6
"""So many tables are main ones, and with that weight beyond doubt. Every line of these is
 weighed by its meaning. In the others, one must share a word."""
MOST_LINES = 300
WORDS, MAIN, TITLE, ECHO = 0.35, 0.5, 0.3, 0.03
"""Beside the cosine of its label: for shared words, its table's weight and title, and each other
table that has its figure."""


@dataclass
class Ranker:
    shelf: Shelf
    task: str
    """It may say in which table to look."""
    _vectors: dict[str, Vectors] = field(default_factory=dict)

    async def ranked(
        self,
        report: Report,
        year: int,
        wordings: Sequence[str],
        known: Sequence[Line],
        least_likeness: float = -1,
    ) -> list[Cell]:
        """A line's cell in the first column of that year."""
        wordings = [*wordings, *(line.label for line in known)]
        least = sorted(report.weights)[-MAIN_TABLES:][0]
        rough = [
            (
                WORDS * shared
                + MAIN * min(weight / A_MAIN, 1)
                + TITLE * self._is_named(table.title, known),
                cell,
            )
            for table, weight in zip(report.tables, report.weights, strict=True)
            if str(year) in table.periods
            for row in table.rows
            if (cell := Cell(report, table, row, table.periods.index(str(year)))).line.label
            if (shared := _shared(_bare(cell), wordings)) or weight >= least
            if cell.is_a_number
        ]
        rough = sorted(rough, key=lambda pair: -pair[0])[:MOST_LINES]
        await self._embed([*wordings, *(_bare(cell) for _, cell in rough)])
        scored = [
            (score + likeness + ECHO * report.echoes(cell.row.cells[cell.column]), cell)
            for score, cell in rough
            if (likeness := self._likeness(_bare(cell), wordings)) >= least_likeness
        ]
        return [cell for _, cell in sorted(scored, key=lambda pair: -pair[0])]

    def _is_named(self, title: str, known: Sequence[Line]) -> float:
        if known:
            return _shared(title, [line.table for line in known])
        return coverage(terms(title), terms(self.task)) / 2

    def _likeness(self, label: str, wordings: Sequence[str]) -> float:
        if label not in self._vectors:
            return _shared(label, wordings)
        return max(float(self._vectors[label] @ self._vectors[one]) for one in wordings)

    async def _embed(self, texts: Sequence[str]) -> None:
        new = [text for text in dict.fromkeys(texts) if text not in self._vectors]
        if new and (vectors := await self.shelf.embed(new)) is not None:
            self._vectors.update(zip(new, vectors, strict=True))


def _bare(cell: Cell) -> str:
    """Without the marks of notes, and the other sign's word: "Surplus (deficit) (a)"."""
    return re.sub(r" ?\(.*?\)", "", cell.line.label).lower()


def _shared(label: str, wordings: Sequence[str]) -> float:
    """From 0 to 1. A word that is lacking counts for more than one that is added."""
    own, each = terms(label), list(map(terms, wordings))
    return max(4 * len(own & one) / (len(own) + 3 * len(one) or 1) for one in each)
