"""The lines of a report that may be a figure, the likeliest first."""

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
WORDS, MAIN, TITLE = 0.25, 0.5, 0.3
"""Beside the cosine of its label: for shared words, its table's weight, and its table's title."""


@dataclass
class Ranker:
    shelf: Shelf
    task: str
    """It may say in which table to look."""
    _vectors: dict[str, Vectors] = field(default_factory=dict)

    async def ranked(
        self, report: Report, year: int, wordings: Sequence[str], known: Sequence[Line]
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
            if (shared := _shared(cell.line.label, wordings)) or weight >= least
            if cell.is_a_number
        ]
        rough = sorted(rough, key=lambda pair: -pair[0])[:MOST_LINES]
        await self._embed([*wordings, *(cell.line.label for _, cell in rough)])
        rough.sort(key=lambda pair: -pair[0] - self._likeness(pair[1].line.label, wordings))
        return [cell for _, cell in rough]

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


def _shared(label: str, wordings: Sequence[str]) -> float:
    own = terms(label)
    return max(2 * len(own & terms(one)) / (len(own) + len(terms(one)) or 1) for one in wordings)
