"""A document's tables and its map. Both are drawn from its passages when they are asked for."""

from collections.abc import Sequence
from dataclasses import dataclass

from planlearn.domain.evidence import Evidence
from planlearn.domain.source import Passage
from planlearn.text.sentences import Span


@dataclass(frozen=True)
class TableRow:
    passage: Passage
    """Narrowed to its line. Its `header` has the table's title, note and headings."""
    section: str
    """The label that it stands under, such as "Hardware:"."""
    label: str
    """Its first cell. A sum may have none."""
    cells: list[str]
    """The others, one for each of the table's `columns`: as printed, less a footnote's mark."""

    @property
    def evidence(self) -> Evidence:
        return self.passage.cite(Span(0, len(self.passage.text)))


@dataclass(frozen=True)
class DocumentTable:
    title: str
    note: str
    """What gives its scale, as it is printed. It may make exceptions."""
    corner: str
    """The heading of the labels."""
    columns: list[str]
    """The other headings, each with those that are stacked above it."""
    periods: list[str]
    """The year that each column names, if it names just one."""
    currency: str
    scale: str
    """As "million". Empty if nothing gives one."""
    rows: list[TableRow]
    passages: Sequence[Passage]
    """All of it, across its pages."""

    @property
    def page(self) -> int:
        return self.passages[0].page

    def holds(self, passage: Passage) -> bool:
        return any(passage.id == own.id for own in self.passages)


@dataclass(frozen=True)
class MapEntry:
    title: str
    passages: Sequence[Passage]
    """A table's, or a section's up to the next section, with the tables in it."""
    table: DocumentTable | None = None

    def __str__(self) -> str:
        return f"{'Table: ' * bool(self.table)}{self.title} p{self.passages[0].page}"


@dataclass(frozen=True)
class DocumentMap:
    entries: list[MapEntry]

    def __str__(self) -> str:
        """A line for each entry, numbered from 1."""
        return "\n".join(f"{number} {entry}" for number, entry in enumerate(self.entries, start=1))
