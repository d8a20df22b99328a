"""`planlearn tables` and `planlearn sql`."""

from typing import TYPE_CHECKING, Annotated

import typer

from planlearn.cli import options
from planlearn.cli.command import run_command, workspace

if TYPE_CHECKING:
    from planlearn.cli.terminal import Terminal


def tables(user: options.User = "default", as_json: options.Json = False) -> None:
    """List your tables and grids and their columns, with what was guessed or set aside."""

    async def work(terminal: "Terminal") -> None:
        from planlearn.cli.table_view import table_lines
        from planlearn.grids.grids import Grids

        async with workspace(terminal, user) as mine:
            await mine.add([])
            await Grids(mine).checked()
            found = await mine.tables.listing()
        lines = [line for table in found for line in table_lines(table)]
        empty = "There are no tables. `planlearn add PATH` reads CSV, TSV, XLSX, XLS and ODS files."
        terminal.result(found, lines[:-1] or [empty])

    run_command(work, as_json=as_json)


def sql(
    query: Annotated[str, typer.Argument(help="One SELECT statement, in DuckDB's dialect.")],
    user: options.User = "default",
    as_json: options.Json = False,
) -> None:
    """Query your tables and grids. It is read-only, and no chat model is used."""

    async def work(terminal: "Terminal") -> None:
        from planlearn.cli.table_view import result_grid
        from planlearn.formats.reading import storable
        from planlearn.grids.grids import Grids

        async with workspace(terminal, user) as mine:
            await mine.add([])
            await Grids(mine).checked()
            result = (await mine.tables.query(storable(query))).result
        terminal.result(result, [result_grid(result)])
        terminal.say(
            f"{result.extent.capitalize()}.", style="yellow" if result.truncated else "dim"
        )
        for note in result.notes:
            terminal.say(note, style="yellow")

    run_command(work, as_json=as_json)
