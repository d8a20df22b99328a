"""Tables and the results of queries in the terminal."""

from collections.abc import Iterator

from rich import box
from rich.table import Table as Grid
from rich.text import Text

from planlearn.cli.terminal import plain
from planlearn.domain.table import QueryResult, Table, written
from planlearn.text.words import counted, shorten


def table_lines(table: Table) -> Iterator[Text]:
    place = ", ".join(filter(None, (table.source, table.sheet and f"sheet {table.sheet}")))
    yield (
        plain(table.name, "bold")
        + plain(f"  {counted(table.rows, 'row')} from ")
        + plain(place, "cyan")
    )
    yield from [plain(f"  {table.title}", "italic")] * bool(table.title)
    width = max(len(column.name) for column in table.columns)
    for column in table.columns:
        unit = column.unit or (f"by {column.unit_column}" if column.unit_column else "")
        yield plain(f"  {column.name:<{width}}  ") + plain(f"{column.type} {unit}".strip(), "dim")
    yield from (plain(f"  - {note}", "dim") for note in table.notes)
    warnings = [*table.warnings, *filter(None, (column.warning for column in table.columns))]
    yield from (plain(f"  ! {warning}", "yellow") for warning in warnings)
    yield plain("")


def documents_line(names: list[str]) -> Text:
    return plain(
        f"There are tables in {counted(len(names), 'document')}: {shorten(', '.join(names), 300)}. "
        "`planlearn tables NAME` lists those of one."
    )


def result_grid(result: QueryResult) -> Grid:
    grid = Grid(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for position, heading in enumerate(result.headings):
        is_numeric = result.is_numeric(position)
        grid.add_column(plain(heading), justify="right" if is_numeric else "left", overflow="fold")
    for row in result.rows:
        grid.add_row(*(plain(written(cell)) for cell in row))
    return grid
