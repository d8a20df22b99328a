"""Documents that have tables of figures by year, and which of them to read a year from."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from planlearn.domain.document import DocumentTable
from planlearn.domain.source import Entry
from planlearn.library.shelf import Shelf
from planlearn.store import yearly

HITS = 8
TELLING_DIGITS = 3
NO_SCALE = 0.3
"""What is left of a table's weight if most have a scale, and it has none that was found."""


@dataclass(frozen=True)
class Report:
    entry: Entry
    tables: list[DocumentTable]
    """Those without years too."""

    @cached_property
    def years(self) -> set[int]:
        return {int(year) for table in self.tables for year in table.periods if year}

    @cached_property
    def year(self) -> int:
        """The last of most of its tables. A few look further ahead."""
        lasts = Counter(max(table.periods) for table in self.tables if any(table.periods))
        return int(lasts.most_common(1)[0][0])

    @cached_property
    def weights(self) -> list[float]:
        """For each table, from 0 to 1. The others break down and discuss a main table's figures,
        so it is the one that has most in common with most of them."""
        figures = [
            {
                digits
                for row in table.rows
                for cell in row.cells
                if len(digits := "".join(filter(str.isdigit, cell))) >= TELLING_DIGITS
            }
            for table in self.tables
        ]
        tables_with = Counter(one for some in figures for one in some)
        echoes = [sum(min(tables_with[one] - 1, 3) for one in some) ** 0.5 for some in figures]
        has_scales = 2 * sum(bool(table.scale) for table in self.tables) > len(self.tables)
        return [
            one / (max(echoes) or 1) * (NO_SCALE if has_scales and not table.scale else 1)
            for table, one in zip(self.tables, echoes, strict=True)
        ]

    def place_of(self, table: DocumentTable) -> str:
        """The line of its title that tells it from the others. One may be the company's name."""
        lines = Counter(line for one in self.tables for line in one.title.split(" · "))
        return min(reversed(table.title.split(" · ")), key=lines.__getitem__)


async def reports_among(shelf: Shelf, entries: Sequence[Entry]) -> list[Report]:
    reports = [Report(entry, await shelf.tables(entry.id)) for entry in entries]
    return [report for report in reports if report.years]


def reports_for(reports: Sequence[Report], year: int, latest: int) -> list[Report]:
    """Those that have the year. First is the one for the `latest` year of a formula, since its
    figures are comparable with each other; then the next, and the fuller of two."""
    having = [one for one in reports if year in one.years and year <= one.year]
    return sorted(
        having, key=lambda one: (one.year < latest, abs(one.year - latest), -len(one.tables))
    )


async def is_about_reports(shelf: Shelf, task: str) -> bool:
    """Whether a document that comes up for the task has a table with years for its columns."""
    if not (having := await shelf.store.read(yearly.documents, shelf.scope)):
        return False
    hits = await shelf.search(task, HITS)
    return not hits or any(hit.passage.document_id in having for hit in hits)
