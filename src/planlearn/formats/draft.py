"""A document in the making, for formats whose text has to be put together."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from planlearn.domain.source import Document
from planlearn.formats.headers import MAX_HEADER_ROWS
from planlearn.formats.reading import Heading, sectioned, storable
from planlearn.text.figures import is_figure
from planlearn.text.sentences import Span
from planlearn.text.words import one_line


@dataclass(eq=False)
class Cell:
    """A merged cell is the same object in each place that it covers."""

    text: str = ""


@dataclass
class Draft:
    headings: list[Heading] = field(default_factory=list)
    _blocks: list[str] = field(default_factory=list)
    _length: int = 0

    @property
    def text(self) -> str:
        return "\n\n".join(self._blocks)

    def paragraph(self, text: str, level: int = 0) -> None:
        """With a `level`, it is a heading."""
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
        lines = [_line(row, index < MAX_HEADER_ROWS) for index, row in enumerate(rows)]
        if 0 < header_rows < len(rows) and len(rows[0]) > 1:
            lines.insert(header_rows, " | ".join(["---"] * len(rows[0])))
        self.paragraph("\n".join(lines))

    def document(self, title: str) -> Document:
        return sectioned(self.text, title, self.headings)


def placed(document: Document, place: str) -> Document:
    """The document as a piece of a larger file, with that `place` before each locator."""
    parts = [
        replace(part, locator=", ".join(filter(None, (place, part.locator))))
        for part in document.parts
    ]
    return replace(document, parts=parts)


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


def _line(row: list[Cell], near_the_top: bool) -> str:
    """A heading is repeated for each column that it spans. Anything else is said once."""
    texts = [one_line(cell.text) for cell in row]
    is_a_heading = near_the_top and row[0] is not row[-1] and not any(map(is_figure, texts))
    return " | ".join(
        text if is_a_heading or not index or row[index] is not row[index - 1] else ""
        for index, text in enumerate(texts)
    )
