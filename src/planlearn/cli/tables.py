"""`planlearn tables` and `planlearn sql`."""

from typing import TYPE_CHECKING, Annotated

import typer

from planlearn.cli.command import command
from planlearn.cli.terminal import Terminal

if TYPE_CHECKING:
    from planlearn.app import Workspace


@command()
async def tables(
    mine: "Workspace",
    terminal: Terminal,
    source: Annotated[
        str | None, typer.Argument(help="A document's name or id, to list the tables in it.")
    ] = None,
) -> None:
    """List your tables and grids and their columns, with what was guessed or set aside."""
    from planlearn.cli.table_view import documents_line, table_lines
    from planlearn.grids.grids import Grids

    await mine.add([])
    if source:
        printed = await mine.tables.in_documents(await mine.library.named([source]))
        found, others = [one.table for one in await mine.tables.typed(printed)], []
    else:
        await Grids(mine).checked()
        found, others = await mine.tables.listing(), await mine.tables.documents_with_tables()
    lines = [line for table in found for line in table_lines(table)]
    empty = "There are no tables. `planlearn add PATH` reads CSV, TSV, XLSX, XLS and ODS files."
    if source:
        empty = "No table was found in its text. `planlearn tables` lists those of spreadsheets."
    terminal.result(found, [*lines, documents_line(others)] if others else lines[:-1] or [empty])


@command()
async def sql(
    mine: "Workspace",
    terminal: Terminal,
    query: Annotated[str, typer.Argument(help="One SELECT statement, in DuckDB's dialect.")],
) -> None:
    """Query your tables and grids. It is read-only, and no chat model is used."""
    from planlearn.cli.table_view import result_grid
    from planlearn.formats.reading import storable
    from planlearn.grids.grids import Grids

    await mine.add([])
    await Grids(mine).checked()
    result = (await mine.tables.query(storable(query))).result
    terminal.result(result, [result_grid(result)])
    terminal.say(f"{result.extent.capitalize()}.", style="yellow" if result.truncated else "dim")
    for note in result.notes:
        terminal.say(note, style="yellow")
