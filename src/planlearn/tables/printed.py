"""The tables of PDF, Word and other documents. Each is typed when it is asked for, and is never
stored, so that a report with hundreds of them costs nothing until then."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import sqlalchemy as sa

from planlearn.domain.document import DocumentTable
from planlearn.domain.evidence import Evidence
from planlearn.domain.source import Scope
from planlearn.domain.table import QueryResult, Sheet, Table
from planlearn.formats.sheets.names import sql_name
from planlearn.formats.whole_tables import tables_in
from planlearn.store import passages, sheets
from planlearn.tables.relation import Part, Relation
from planlearn.text.sentences import Span

STEM_CHARS = 45
NAME = re.compile(r"\b(\w+)_table_\d+\b")
"""As in prices_pdf_table_2."""


@dataclass(frozen=True)
class PrintedTable(Relation):
    printed: DocumentTable
    parquet: bytes

    def write(self, folder: Path) -> None:
        self.parts[0].file(folder).write_bytes(self.parquet)

    def quotes(self, result: QueryResult) -> list[Evidence]:
        """The rows that the query or its result names, or else all of it."""
        said = {*result.parameters, *(cell for row in result.rows for cell in row)}
        named = [row.evidence for row in self.printed.rows if row.label and row.label in said]
        return named or [one.cite(Span(0, len(one.text))) for one in self.printed.passages]


def stems(db: sa.Connection, owner: str) -> dict[str, str]:
    """How the names of each source's tables begin, by its id."""
    found: dict[str, str] = {}
    taken = set[str]()
    for source_id, name in sheets.sources_without(db, owner):
        found[source_id] = sql_name(name[-STEM_CHARS:], "document", taken)
        taken.add(found[source_id])
    return found


def in_sources(
    db: sa.Connection, scope: Scope, source_ids: Iterable[str] = (), names: Iterable[str] = ()
) -> dict[str, DocumentTable]:
    """By name: all of those sources' tables, and the tables with those names."""
    ids, wanted = set(source_ids), set(names)
    begun = {found[1] for found in map(NAME.fullmatch, wanted) if found}
    return {
        name: table
        for source_id, stem in (stems(db, scope.owner) if ids or begun else {}).items()
        if source_id in ids or stem in begun
        for number, table in enumerate(tables_in(passages.in_tables(db, scope, source_id)), 1)
        if (name := f"{stem}_table_{number}") in wanted or source_id in ids
    }


def relations(tables: dict[str, DocumentTable], typed: Sequence[Sheet]) -> list[PrintedTable]:
    found = []
    for (name, printed), sheet in zip(tables.items(), typed, strict=True):
        first = printed.passages[0]
        table = Table(name=name, source=f"{first.source}, {first.place}", **dict(sheet.contents))
        part = Part(name, first.source, table.columns, table.rows)
        found.append(PrintedTable(table, [part], printed, sheet.parquet))
    return found
