"""Which of many tables a task is likeliest to be about."""

from planlearn.domain.document import DocumentTable
from planlearn.domain.table import Table
from planlearn.library.shelf import Shelf
from planlearn.tables.catalog import Catalog
from planlearn.tables.printed import NAME
from planlearn.tables.relation import Relation
from planlearn.tables.tables import Tables
from planlearn.text.words import coverage, terms

HITS = 20
BEST_HITS, FEW_TABLES = 3, 12
FOUND_BY_SEARCH = 0.3
"""What it counts that a search finds a table's rows, beside the share of words in its headings."""


async def likeliest(shelf: Shelf, catalog: Catalog, task: str, limit: int) -> list[Relation]:
    hits = await shelf.search(task, HITS) if len(catalog.wholes) > limit else []
    found = {hit.passage.source for hit in hits}

    def fit(whole: Relation) -> float:
        is_found = any(part.label.startswith(source) for part in whole.parts for source in found)
        return named_share(task, whole.table) + FOUND_BY_SEARCH * is_found

    return sorted(catalog.wholes, key=fit, reverse=True)[:limit]


async def printed_for(shelf: Shelf, tables: Tables, task: str) -> dict[str, DocumentTable]:
    """The tables of documents that the task names, or that a search for it leads to. A report
    with many is read, and not queried."""
    if names := [found[0] for found in NAME.finditer(task.lower())]:
        return await tables.in_documents(names=names)
    rows = [hit.passage for hit in await shelf.search(task, BEST_HITS) if hit.passage.header]
    found: dict[str, DocumentTable] = {}
    for source_id in dict.fromkeys(row.source_id for row in rows):
        if len(own := await tables.in_documents([source_id])) <= FEW_TABLES:
            found |= {name: one for name, one in own.items() if any(map(one.holds, rows))}
    return found


def named_share(task: str, table: Table) -> float:
    """The share of the task's words that are in the table's name, title or headings."""
    names = [table.name, table.title, *(column.name for column in table.columns if column.heading)]
    return coverage(terms(task), terms(" ".join(names)))
