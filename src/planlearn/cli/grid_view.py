"""A grid in the terminal."""

from collections.abc import Iterator, Sequence
from itertools import groupby, islice

from rich import box
from rich.console import RenderableType
from rich.table import Table

from planlearn.cli.run_view import usage_line
from planlearn.cli.terminal import Terminal, plain, table
from planlearn.domain.cell import Cell, StoredCell
from planlearn.domain.grid import Estimate, Grid, GridContents, GridQuestion
from planlearn.grids.fill import OnFirstRows
from planlearn.grids.grids import Grids
from planlearn.grids.reviewed import Taken
from planlearn.text.words import counted, shorten

ROWS_SHOWN = 40
CHANGES_SHOWN = 40
CELL_CHARS = 60
UNFINISHED_STATUS = 3


def show_first_rows(terminal: Terminal, grids: Grids, grid: Grid) -> OnFirstRows:
    async def show(cells: list[StoredCell], rest: Estimate) -> None:
        terminal.settle()
        if not (await grids.get(grid.id)).preview:  # A preview's rows are its result.
            terminal.err.print(_table(await grids.contents(grid.id), cells))
        cost = "an unknown cost" if rest.cost_usd is None else f"${rest.cost_usd:,.2f}"
        terminal.say(
            f"The other {counted(rest.cells, 'cell')} should take about "
            f"{_duration(rest.seconds)}, {rest.tokens:,} tokens and {cost}."
        )

    return show


def show_taken(terminal: Terminal, taken: Taken) -> None:
    known = f" {counted(taken.known, 'other')} had its answer already." * bool(taken.known)
    terminal.say(f"The reviewed answers confirm {counted(taken.confirmed, 'cell')}.{known}")
    for note in taken.notes:
        terminal.say(note, style="yellow")


def conclude(terminal: Terminal, before: Grid, grid: GridContents) -> int:
    """Show the grid and what changed in it, and give the exit status."""
    terminal.result(grid, _blocks(before, grid))
    terminal.say(usage_line(grid.spent), style="dim")
    if grid.left:
        go_on = "Run it without --preview" if grid.preview else "The same command goes on"
        terminal.say(f"{grid.message} {go_on} to fill the other {counted(grid.left, 'cell')}.")
    if failed := [cell for cell in grid.cells if cell.status == "failed"]:
        again = f"The same command tries the {counted(len(failed), 'failed cell')} again."
        terminal.say(f"{failed[0].note} {again}", style="red")
        return 1
    is_short = (grid.left and not grid.preview) or "partial" in grid.counts
    return UNFINISHED_STATUS if is_short else 0


def as_it_stands(grid: GridContents) -> Iterator[RenderableType]:
    yield from _rows(grid)
    yield f"\n{counted(len(grid.cells), 'cell')}: {tally(grid)}."
    yield from _warnings(grid)


def tally(grid: Grid) -> str:
    counts = [*sorted(grid.counts.items()), *[("out of date", grid.outdated)] * bool(grid.outdated)]
    return ", ".join(f"{count:,} {status}" for status, count in counts)


def _rows(grid: GridContents) -> Iterator[RenderableType]:
    ended = [cell for cell in grid.cells if cell.status != "pending"]
    yield _table(grid, ended)
    if (more := len({cell.row for cell in ended}) - ROWS_SHOWN) > 0:
        yield plain(f"and {counted(more, 'more row')}", "dim")


def _blocks(before: Grid, grid: GridContents) -> Iterator[RenderableType]:
    yield from _rows(grid)
    kept = len(grid.cells) - before.left
    ran = f"{before.left - grid.left:,} done now, {kept:,} kept"
    yield f"\n{counted(len(grid.cells), 'cell')}: {tally(grid)}. {ran}."
    changed = [cell for cell in grid.cells if cell.has_changed]
    if changed or (kept and before.left):
        yield plain(f"{counted(len(changed), 'value')} changed{':' if changed else '.'}", "bold")
    for cell in changed[:CHANGES_SHOWN]:
        yield f"  {_name(grid, cell)}: {shorten(f'{cell.previous} → {cell.shown}', 200)}"
    yield from _warnings(grid)


def _warnings(grid: GridContents) -> Iterator[RenderableType]:
    for cell in [cell for cell in grid.cells if cell.set_aside][:CHANGES_SHOWN]:
        comes_back = "It is kept, and comes back with that question."
        yield plain(f"{_name(grid, cell)}: {cell.set_aside}. {comes_back}", "yellow")
    for cell in [cell for cell in grid.cells if cell.outdated][:CHANGES_SHOWN]:
        done = "confirmed" if cell.confirmed else "out of date"
        since = f" They now say: {shorten(cell.since.shown, 200)}." if cell.since else ""
        yield plain(f"{_name(grid, cell)}: {done}, and its sources have changed.{since}", "yellow")
    if grid.rows_changed:
        yield plain("Its folder has other documents now. Fill it again.", "yellow")
    yield from learning_table(grid)


def learning_table(grid: GridContents) -> Iterator[RenderableType]:
    columns = list(zip(grid.questions, grid.learning, strict=False))
    rows = [
        (
            question.heading,
            one.reviewed,
            f"{sum(one.outcomes)} of {len(one.outcomes)}" if one.outcomes else "",
            f"{one.found.first} of {one.found.of}" if one.found and one.found.of else "",
        )
        for question, one in columns
    ]
    if any(one.reviewed or one.found for one in grid.learning):
        yield ""
        headings = ("Column", "Reviewed", "Right before review", "Clause found, unseen")
        yield from table(headings, rows, empty="")
    names = dict(zip(grid.row_ids or [], grid.rows or [], strict=True))
    for question, one in columns:
        for row_id in one.at_odds[:CHANGES_SHOWN]:
            name = f"{names[row_id][0]}, {question.heading}"
            yield plain(f"{name}: confirmed, but at odds with the other reviews.", "yellow")


def _name(grid: GridContents, cell: Cell) -> str:
    return f"{(grid.rows or [])[cell.row][0]}, {grid.questions[cell.column].heading}"


def _table(grid: GridContents, cells: Sequence[Cell]) -> Table:
    drawn = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for heading in [grid.columns[0], *map(_heading, grid.questions)]:
        drawn.add_column(plain(heading), overflow="fold")
    for row, group in islice(groupby(cells, lambda cell: cell.row), ROWS_SHOWN):
        texts = [plain("")] * len(grid.questions)
        for cell in group:
            style = "yellow" if cell.has_changed or cell.outdated else "" if cell.text else "dim"
            texts[cell.column] = plain(shorten(cell.shown, CELL_CHARS), style)
        drawn.add_row(plain((grid.rows or [])[row][0], "bold"), *texts)
    return drawn


def _heading(question: GridQuestion) -> str:
    return f"{question.heading}\n({question.type})" if question.type else question.heading


def _duration(seconds: float) -> str:
    if seconds < 90:
        return counted(max(round(seconds), 1), "second")
    return (
        counted(round(seconds / 60), "minute") if seconds < 5400 else f"{seconds / 3600:.1f} hours"
    )
