"""A query over the run's tables. It cites the query, and a grid's quotes or a document's rows."""

import asyncio
import hashlib

from pydantic.json_schema import SkipJsonSchema

from planlearn.domain.evidence import Evidence
from planlearn.domain.plan import Claim, Outcome
from planlearn.domain.table import QueryResult, Table
from planlearn.steps.tool import Context, Miss, Tool
from planlearn.tables.catalog import Catalog
from planlearn.tables.limits import QueryError
from planlearn.tables.tables import Tables
from planlearn.text.words import shorten

MAX_ROWS = 200
ROWS_SAID = 12
ROWS_QUOTED = 25
MAX_CHARS = 100_000


class Sql(Tool):
    """Runs one DuckDB SELECT on the tables, for any fact, count, sum or ranking that they hold.
    Never put a value from the task or an earlier result in `sql`: write $1, $2 there, and copy the
    values as the task spells them into `parameters`. `column = $1` also matches near spellings.
    in_period(date_column, $1) takes "March 2025", "March", "Q1 2025", "2025" or a day, and so do
    period_start($1) and period_end($1). rowid is the order in the file. `finds` says in a few words
    what the result is."""

    name = "sql"
    finds: str
    sql: str
    parameters: list[str]
    shapes: SkipJsonSchema[dict[str, str]] = {}
    """The columns that each table had when this was planned. Code fills it in."""
    ignored: SkipJsonSchema[list[str]] = []
    """Words of the task that did not become a part of the query."""

    def label(self) -> str:
        return shorten(self.finds or self.sql, 200)

    def check(self) -> str:
        return "a row, from names and periods that the table has"

    async def run(self, context: Context) -> Outcome | Miss:
        tables = Tables(context.shelf.store, context.shelf.scope)
        try:
            catalog = await tables.catalog()
            catalog.include(
                printed := await tables.typed(await tables.in_documents((), self.shapes))
            )
            sql, read = await asyncio.to_thread(self._aimed, catalog)
            answered = await tables.query(sql, self.parameters, MAX_ROWS)
        except QueryError as error:
            return Miss(str(error))
        result = answered.result
        if answered.absent or all(cell is None for row in result.rows for cell in row):
            return Miss(" ".join(["No row matches.", *result.notes]))
        items = result.lines()
        if sum(map(len, items)) > MAX_CHARS:
            return Miss("The result is too long. Select fewer rows or columns.")
        said = "; ".join(items[:ROWS_SAID])
        if len(items) > ROWS_SAID:
            said += f"; … ({result.extent})"
        quotes = [quote for one in printed for quote in one.quotes(result)][:ROWS_QUOTED]
        evidence = [_cited(result, read, said), *quotes]
        asked = self.label() if self.label().endswith("?") else f"{self.label().rstrip('.')}:"
        finding = Claim(text=f"{asked} {said}", evidence=evidence)
        rows = [claim for cells in answered.behind for claim in cells.claims(finding.evidence)]
        notes = [*result.notes, *[f"Only {result.extent} were kept."] * result.truncated]
        if len(rows) > ROWS_QUOTED:
            notes.append(f"Quotes are given for the first {ROWS_QUOTED} of {len(rows):,} rows.")
        if self.ignored:
            notes.append(f"The query takes no account of these words: {', '.join(self.ignored)}.")
        findings = [finding, *rows[:ROWS_QUOTED]]
        return Outcome(result=said, items=items * (len(items) > 1), findings=findings, notes=notes)

    def _aimed(self, catalog: Catalog) -> tuple[str, list[Table]]:
        """The query on the tables that have those columns now, whatever they are called."""
        from planlearn.tables.statement import Select

        now = {catalog.shape(whole): whole.table for whole in catalog.wholes}
        if gone := [name for name, shape in self.shapes.items() if shape not in now]:
            raise QueryError(
                f"The columns of {gone[0]} have changed, or it is not among the sources."
            )
        read = {name: now[shape] for name, shape in self.shapes.items()}
        names = {name: table.name for name, table in read.items()}
        return Select(self.sql).renaming(names), list(read.values())


def _cited(result: QueryResult, read: list[Table], said: str) -> Evidence:
    quote = f"{result.query} → {said}"
    return Evidence(
        source=shorten(", ".join(table.source for table in read), 200),
        title=", ".join(table.name for table in read),
        locator=", ".join([*(f"sheet {table.sheet}" for table in read if table.sheet), "query"]),
        quote=quote,
        version=hashlib.sha256(quote.encode()).hexdigest()[:24],
        start=0,
        end=len(quote),
        table=result,
    )
