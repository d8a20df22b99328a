"""The files inside a file, read as one. One that cannot be read costs only itself."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from planlearn.domain.source import Document
from planlearn.domain.table import Sheet
from planlearn.formats.reading import Reading, as_unreadable

NAMED = 5

ReadFile = Callable[[str, bytes], Reading]
"""Reads a file, given its name and its bytes."""


@dataclass
class Bundle:
    documents: list[Document] = field(default_factory=list)
    _tables: list[Sheet] = field(default_factory=list)
    _problems: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))

    def add(self, place: str, read: Callable[[], Reading]) -> list[Document]:
        """Gives what was read. `place` goes before each of its locators."""
        try:
            reading = read()
        except Exception as error:
            self._problems[f"left out, as {as_unreadable(error)}"].append(place)
            return []
        if reading.left_out:
            self._problems[f"read in part, as {reading.left_out}"].append(place)
        self.documents += [_placed(document, place) for document in reading.documents]
        for table in reading.tables:
            table.contents.member = f"{place}/{table.contents.member}".rstrip("/")
        self._tables += reading.tables
        return reading.documents

    def reading(self) -> Reading:
        problems = [
            f"{_listed(places)} {'are' if places[1:] else 'is'} {problem}"
            for problem, places in self._problems.items()
        ]
        return Reading(self.documents, _listed(problems, "; ", 4 * NAMED) or None, self._tables)


def _listed(items: list[str], between: str = ", ", most: int = NAMED) -> str:
    return between.join(items[:most]) + f" and {len(items) - most:,} more" * (len(items) > most)


def _placed(document: Document, place: str) -> Document:
    parts = [
        replace(part, locator=", ".join(filter(None, (place, part.locator))))
        for part in document.parts
    ]
    return replace(document, parts=parts)
