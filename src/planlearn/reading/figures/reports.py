"""Documents that have tables of figures by year, and which of them to read a year from."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from planlearn.domain.document import DocumentTable
from planlearn.domain.figure import names_part_of_a_year
from planlearn.domain.source import Entry
from planlearn.domain.stamps import now
from planlearn.library.shelf import Shelf
from planlearn.store import yearly
from planlearn.text.values import find_years

HITS = 8
TELLING_DIGITS = MOST_ECHOES = 3
FEW_ECHOES = 6
"""Where tables have less than this in common, that says little of which are the main ones."""
NO_SCALE, IN_PARTS = 0.3, 0.6
"""What is left of a table's weight if it has no scale where most do; and if it is in parts."""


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
    def is_interim(self) -> bool:
        yearly = [table.columns for table in self.tables if any(table.periods)]
        return 3 * sum(any(map(names_part_of_a_year, one)) for one in yearly) > len(yearly)

    @property
    def is_of_the_past(self) -> bool:
        """And no schedule of years to come, whose last is not the one that a person means."""
        named = find_years(f"{self.entry.first.title} {self.entry.first.source}")
        return self.year <= max([now().year, *map(int, named)])

    @cached_property
    def _tables_with(self) -> Counter[str]:
        return Counter(one for table in self.tables for one in _figures_in(table))

    def echoes(self, cell: str) -> int:
        """How many other tables have its figure, up to a few."""
        return min(max(self._tables_with[_digits(cell)] - 1, 0), MOST_ECHOES)

    @cached_property
    def weights(self) -> list[float]:
        """For each table, from 0 to 1. The others break down and discuss a main table's figures,
        so it is the one that has most in common with most of them."""
        echoes = [sum(map(self.echoes, _figures_in(table))) ** 0.5 for table in self.tables]
        has_scales = 2 * sum(bool(table.scale) for table in self.tables) > len(self.tables)
        return [
            (1 - (max(echoes) - one) / max(*echoes, FEW_ECHOES))
            * (NO_SCALE if has_scales and not table.scale else 1)
            * _wholeness(table)
            for table, one in zip(self.tables, echoes, strict=True)
        ]


async def reports_among(shelf: Shelf, entries: Sequence[Entry]) -> list[Report]:
    reports = [Report(entry, await shelf.tables(entry.id)) for entry in entries]
    return [report for report in reports if report.years]


def reports_for(reports: Sequence[Report], year: int, latest: int) -> list[Report]:
    """Those that have the year. First is the one for the `latest` year of a formula, since its
    figures are comparable with each other; then the next, and the fuller of two."""
    having = [one for one in reports if year in one.years and year <= one.year]
    return sorted(
        having,
        key=lambda one: (
            one.is_interim,
            one.year < latest,
            abs(one.year - latest),
            -len(one.tables),
        ),
    )


def latest_year(reports: Sequence[Report]) -> int | None:
    past = [(not one.is_interim, one.year) for one in reports if one.is_of_the_past]
    return max(past)[1] if past else None


async def is_about_reports(shelf: Shelf, task: str, tables: int = 1) -> bool:
    """Whether a document that comes up for the task has so many tables with years for columns."""
    counts = await shelf.store.read(yearly.documents, shelf.scope)
    if not (having := {key for key in counts if counts[key] >= tables}):
        return False
    hits = await shelf.search(task, HITS)
    return not hits or any(hit.passage.document_id in having for hit in hits)


def _wholeness(table: DocumentTable) -> float:
    """One that has several columns for a year is of quarters, or of the parts of a whole."""
    years = [year for year in table.periods if year]
    return 1 if len(set(years)) == len(years) else IN_PARTS


def _figures_in(table: DocumentTable) -> set[str]:
    every = (_digits(cell) for row in table.rows for cell in row.cells)
    return {one for one in every if len(one) >= TELLING_DIGITS}


def _digits(cell: str) -> str:
    return "".join(filter(str.isdigit, cell))
