"""Tables for a model that writes its own SQL: what it is shown, and what is made of its queries."""

import re
import textwrap
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from planlearn.agent.planning.relevance import likeliest, named_share, printed_for
from planlearn.domain.plan import REFERENCE, Args, Plan
from planlearn.domain.table import SOURCE_FILE, Column, Table
from planlearn.library.shelf import Shelf
from planlearn.steps.sql import Sql
from planlearn.tables.catalog import Catalog
from planlearn.tables.limits import QueryError
from planlearn.tables.printed import PrintedTable
from planlearn.tables.survey import Survey, survey
from planlearn.tables.tables import Tables
from planlearn.text.words import estimate_tokens, shorten, terms, words

if TYPE_CHECKING:
    from planlearn.tables.statement import Select

TABLES_SHOWN = 8
EXAMPLES, NAMED_CELLS, CELL_CHARS = 3, 2, 50
A_GRID = (
    "a grid of answers that were read from the documents. Use it to list, count or rank its rows, "
    "and lookup for a question about one of them. Give a length of time with its unit, as in "
    '"3 weeks". An answer that is not stated is null. Beside each answer, NAME_text has its words, '
    "and NAME_status is confirmed, unconfirmed, out of date or not filled"
)

Cells = dict[str, list[str]]
"""By column."""

_TYPED_LITERAL = re.compile(
    r"((?:[<>=]|\bBETWEEN|\bAND)\s*)(?:DATE|TIMESTAMP)\s*(?=')", re.IGNORECASE
)


@dataclass(frozen=True)
class Schemas:
    catalog: Catalog
    task: str
    lines: list[str]
    """One for each table that the planner is shown."""
    columns: dict[str, list[str]]
    """Of those tables."""

    def prepared(self, args: Args) -> Args:
        """An sql step with its values as parameters, and tied to the columns of its tables.

        Raises ValueError, in words for the planner.
        """
        from planlearn.tables.statement import Select

        step = Sql.model_validate(args)
        try:
            statement = Select(_TYPED_LITERAL.sub(r"\1", step.sql))
        except QueryError as error:
            raise ValueError(str(error)) from None
        shapes = {whole.table.name: self.catalog.shape(whole) for whole in self.catalog.wholes}
        if not statement.table_names or not shapes.keys() >= set(statement.table_names):
            raise ValueError(f"a query reads one or more of {shorten(', '.join(shapes), 160)}")
        if statement.parameters != {str(n + 1) for n in range(len(step.parameters))}:
            raise ValueError("a query needs one parameter for each of its $1, $2 and so on")
        self._refuse_one_row(statement)
        changes = []
        for condition in statement.conditions:
            is_text = condition.value.get("literal", {}).get("kind") == "STRING"
            is_asked = condition.column and condition.literal in words(self.task)
            if condition.literal and (is_text or is_asked):
                step.parameters.append(condition.literal)
                changes.append((condition.value, f"${len(step.parameters)}"))
        step.sql = statement.replacing(changes)
        if REFERENCE.search(step.sql):
            raise ValueError("an earlier result goes in parameters, and $1 in the query")
        step.ignored = []
        step.shapes = {name: shapes[name] for name in statement.table_names}
        return step.model_dump()

    def _refuse_one_row(self, statement: "Select") -> None:
        """What is asked of one contract is read in the contract, and not in a grid's cell."""
        for table in (whole.table for whole in self.catalog.wholes):
            if table.grid_id and statement.table_names == [table.name]:
                named = [one for one in statement.conditions if one.column in table.naming]
                if [one.test for one in named] in (["="], ["like"]):
                    raise ValueError(f"{table.name} is for many rows; for one, use lookup")


async def schemas(
    shelf: Shelf, task: str, tokens: int, *, quoting: bool, narrow: bool = False
) -> Schemas:
    """Unless `quoting`, they have the names of tables and columns, and no title or cell.
    To be `narrow` is to leave out the tables printed in documents and, if there are documents to
    read, those with no word of the task."""
    tables, lines = Tables(shelf.store, shelf.scope), list[str]()
    catalog = await tables.catalog()
    likely = await likeliest(shelf, catalog, task, TABLES_SHOWN)
    printed = list[PrintedTable]()
    with suppress(QueryError):  # The document can still be read.
        printed = [] if narrow else await tables.typed(await printed_for(shelf, tables, task))
    catalog.include(printed)
    opened, columns = await tables.opened([*likely, *printed]), dict[str, list[str]]()
    named: dict[str, Survey] = {}
    if opened and quoting:
        with suppress(QueryError):  # A table may be too large to look through.
            named = await tables.work_on(opened, partial(survey, task=task))
    must_be_named = narrow and opened and await shelf.has_other_sources(catalog.source_ids)
    for name, whole in opened.items():
        cells = _sharing_words(named.get(name, Survey()), task)
        if must_be_named and not (named_share(task, whole.table) or any(cells.values())):
            continue
        # A small model takes a file's name for the answer to what no column has.
        offered = [one for one in whole.offered if not (narrow and one.name == SOURCE_FILE)]
        lines.append(shorten(_described(whole.table, offered, cells, quoting), 2 * tokens))
        columns[name] = [column.name for column in offered]
        if (tokens := tokens - estimate_tokens(lines[-1])) < 100:
            break
    return Schemas(catalog, task, lines, columns)


def borrows_cells(plan: Plan, task: str) -> bool:
    """Whether a query has a parameter that is not in the user's words, and so is from a table."""
    steps = [Sql.model_validate(step.args) for step in plan.top_steps if step.tool == Sql.name]
    given = REFERENCE.sub("", " ".join(text for step in steps for text in step.parameters))
    return any(term.isalpha() for term in terms(given) - terms(task))


def _sharing_words(found: Survey, task: str) -> Cells:
    asked = terms(task)
    return {name: [one for one in own if terms(one) & asked] for name, own in found.cells.items()}


def _described(table: Table, offered: list[Column], cells: Cells, quoting: bool) -> str:
    title = f" “{table.title}”" * bool(table.title and quoting)
    columns = "; ".join(_column(one, cells.get(one.name, []), quoting) for one in offered)
    kind = f", {A_GRID}" if table.grid_id else ""
    return f"{table.name}{title}, {table.rows:,} rows{kind}: {columns}"


def _start(cell: str) -> str:
    """Whole words with no mark of a cut, so that a query which copies them still matches."""
    return textwrap.shorten(cell, CELL_CHARS, placeholder="") or cell[:CELL_CHARS]


def _column(column: Column, named: list[str], quoting: bool) -> str:
    """The cells that have words of the task come first among its examples."""
    unit = column.unit or (
        f"in the unit that {column.unit_column} gives" if column.unit_column else ""
    )
    shown = list(dict.fromkeys([*named[:NAMED_CELLS], *column.examples]))[:EXAMPLES]
    examples = f"({', '.join(repr(_start(cell)) for cell in shown)})"
    examples *= column.type == "text" or column.is_date
    asked = f"“{shorten(column.question, 160)}”" * (column.question not in ("", column.heading))
    return " ".join(filter(None, (column.name, column.type, unit, asked, examples * quoting)))
