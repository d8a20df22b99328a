"""A document in the making, for formats whose text has to be put together."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from planlearn.domain.source import Document
from planlearn.formats.reading import Heading, sectioned, storable
from planlearn.text.figures import is_figure
from planlearn.text.sentences import Span
from planlearn.text.words import one_line

MAX_HEADING_CHARS = 150
TOP_ROWS = 4
"""Those of a table that may be its header."""


@dataclass(eq=False)
class Cell:
    """A merged cell is the same object in each place that it covers."""

    text: str = ""


@dataclass
class Draft:
    headings: list[Heading] = field(default_factory=list)
    _blocks: list[str] = field(default_factory=list)
    _length: int = 0
    tables: list[list[list[str]]] = field(default_factory=list)
    """The cells of each that has been written."""

    @property
    def text(self) -> str:
        return "\n\n".join(self._blocks)

    def paragraph(self, text: str, level: int = 0) -> None:
        """With a `level`, it is a heading, unless it is a whole clause that is only styled so."""
        level *= len(text.strip()) <= MAX_HEADING_CHARS
        text = storable(text).replace("\u200b", "").replace("\xad", "")
        if text := one_line(text) if level else text.strip("\n").rstrip():
            if level:
                span = Span(self._length, self._length + len(text))
                self.headings.append(Heading(level, text, span))
            self._blocks.append(text)
            self._length += len(text) + 2

    def table(self, grid: Sequence[Sequence[Cell]], header_rows: int = 0) -> None:
        """A line for each row, and a rule below the header where the file says which that is."""
        rows = _without_spacers([row for row in grid if any(cell.text.strip() for cell in row)])
        self.tables.append([_texts(row, index < TOP_ROWS) for index, row in enumerate(rows)])
        lines = list(map(" | ".join, self.tables[-1]))
        if 0 < header_rows < len(rows) and len(rows[0]) > 1:
            lines.insert(header_rows, " | ".join(["---"] * len(rows[0])))
        self.paragraph("\n".join(lines))

    def appendix(self, heading: str, texts: Iterable[str]) -> None:
        """What stands beside the text, such as comments, each said once."""
        if said := [text for text in map(one_line, texts) if any(map(str.isalpha, text))]:
            self.paragraph(heading, level=1)
            self.paragraph("\n\n".join(dict.fromkeys(said)))

    def title(self) -> str:
        """Its first heading, if that opens it and stands above all the others."""
        first, *others = self.headings or [Heading(0, "", Span(0, 0))]
        leads = first.span.start == 0 and all(other.level > first.level for other in others)
        return first.text if leads else ""

    def document(self, title: str) -> Document:
        return sectioned(self.text, title, self.headings)


def _without_spacers(grid: list[Sequence[Cell]]) -> list[list[Cell]]:
    """Joins columns that are there for looks: empty ones, and those for a "$" or a ")"."""
    width = max(map(len, grid), default=0)
    columns: list[list[Cell]] = []
    for column in zip(*([*row, *[Cell()] * (width - len(row))] for row in grid), strict=True):
        joined = (
            [_joined(a, b) for a, b in zip(columns[-1], column, strict=True)] if columns else []
        )
        spanned = joined and any(a is b for a, b in zip(columns[-1], column, strict=True))
        signs = joined and {cell.text.strip() for cell in columns[-1]} <= set("$€£¥") | {""}
        if (spanned or signs) and all(joined):
            columns[-1] = [cell for cell in joined if cell]
        elif any(cell.text.strip() for cell in column):
            columns.append(list(column))
    return [list(row) for row in zip(*columns, strict=True)]


def _joined(left: Cell, right: Cell) -> Cell | None:
    one, other = left.text.strip(), right.text.strip()
    if left is right or not other:
        return left
    if not one:
        return right
    return Cell(one + other) if one in ("$", "€", "£", "¥") or other in (")", "%", ")%") else None


def _texts(row: list[Cell], near_the_top: bool) -> list[str]:
    """A heading is repeated for each column that it spans. Anything else is said once."""
    texts = [one_line(cell.text) for cell in row]
    is_a_heading = near_the_top and row[0] is not row[-1] and not any(map(is_figure, texts))
    return [
        text if is_a_heading or not index or row[index] is not row[index - 1] else ""
        for index, text in enumerate(texts)
    ]
