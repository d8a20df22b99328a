"""A document's map: its sections and its tables, few enough for a model to pick from."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from planlearn.domain.document import DocumentMap, DocumentTable, MapEntry
from planlearn.domain.source import Passage
from planlearn.formats.whole_tables import tables_in
from planlearn.text.sentences import is_a_fragment
from planlearn.text.words import shorten

MAP_CHARS = 11_000
"""About 2,700 tokens."""
TITLE_CHARS = 70
ENTRY_CHARS = 10
"""For an entry's number and its page."""
RUNNING = 3
"""A line that opens more passages than this is a page's header."""
HEADING_WORTH, ROW_WORTH, TITLED_WORTH = 12_000, 700, 2
"""What speaks for an entry, in characters of plain text that it would stand for: being a heading
that the file marks or numbers, and each row of a table. A title doubles a table's."""

_OPENING_LINE = re.compile(r"(?:\A|\n\n)([^\W\d_][^\n\t|]{3,78}[^\n\t|.,;:])(?=\n(?![a-z]))")


class _Start(NamedTuple):
    at: int
    """Which passage."""
    title: str
    worth: int
    table: DocumentTable | None = None


def map_of(passages: Sequence[Passage]) -> DocumentMap:
    """A section that is left out is part of the one before it, and so is a small table."""
    if not passages:
        return DocumentMap([])
    places = {passage.id: at for at, passage in enumerate(passages)}
    tables = [_of_table(places[table.passages[0].id], table) for table in tables_in(passages)]
    opening, *sections = _sections(passages)
    chosen, room = [opening], MAP_CHARS
    for start in sorted([*sections, *tables], key=lambda start: -start.worth):
        if (room := room - len(start.title) - ENTRY_CHARS) < 0:
            break
        chosen.append(start)
    ends = dict(pairwise([*sorted(one.at for one in chosen if not one.table), len(passages)]))
    return DocumentMap(
        [
            MapEntry(title, table.passages if table else passages[at : ends[at]], table)
            for at, title, _, table in sorted(chosen, key=lambda one: (one.at, bool(one.table)))
        ]
    )


def _of_table(at: int, table: DocumentTable) -> _Start:
    """A sentence that leads into a table says less of it than its first labels do."""
    is_titled = bool(table.title) and table.title not in table.passages[0].heading
    is_titled = is_titled and not re.search(r"(?: [a-z]+){4}", table.title)
    labels = ", ".join(dict.fromkeys(row.label for row in table.rows[:6] if row.label))
    title = shorten(table.title, 2 * TITLE_CHARS) if is_titled else shorten(labels, TITLE_CHARS)
    rows = sum(any(map(str.isdigit, row.cells[-1])) for row in table.rows[:30])
    return _Start(at, title, ROW_WORTH * rows * (TITLED_WORTH if is_titled else 1), table)


def _sections(passages: Sequence[Passage]) -> Iterator[_Start]:
    """At each new heading, and at each short line that stands over a paragraph."""
    lines = [[] if one.header else _short_lines(one.text) for one in passages]
    times = Counter(line for own in lines for line in own)
    starts, heading = {0: (passages[0].heading or passages[0].title, 0)}, passages[0].heading
    for at, (passage, own) in enumerate(zip(passages, lines, strict=True)):
        if passage.heading not in ("", heading) and not _is_a_row(passage):
            above, _, last = (heading := passage.heading).rpartition(" > ")
            starts[at] = last, HEADING_WORTH // (4 if above else 1)
        elif at and (line := next((line for line in own if times[line] <= RUNNING), "")):
            starts[at] = line, 0
    for at, end in pairwise([*starts, len(passages)]):
        title, worth = starts[at]
        chars = sum(len(one.text) for one in passages[at:end] if not one.header)
        yield _Start(at, shorten(title, TITLE_CHARS), worth + chars)


def _is_a_row(passage: Passage) -> bool:
    """A table's rows may be numbered as clauses are."""
    return "\t" in passage.text[:10] and passage.text[0].isdigit() and bool(passage.header)


def _short_lines(text: str) -> list[str]:
    return [line for line in _OPENING_LINE.findall(text) if is_a_fragment(line)]
