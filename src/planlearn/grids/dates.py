"""A grid's dates as a calendar file: an all-day event for each, with its clause."""

from datetime import date

from icalendar import TRANSP, Calendar, Event

from planlearn.domain.cell import Cell
from planlearn.domain.grid import GridContents
from planlearn.domain.stamps import now
from planlearn.errors import UsageError
from planlearn.text.words import shorten


def as_calendar(grid: GridContents, column: str | None) -> bytes:
    """Of all its columns of dates, or of one, by its heading or its id."""
    dated = {at: one for at, one in enumerate(grid.questions) if one.type == "date"}
    chosen = [at for at, one in dated.items() if column in (None, one.id, one.heading)]
    if not chosen:
        named = f" “{shorten(column, 80)}”" if column else ""
        others = ", ".join(f"“{one.heading}”" for one in dated.values())
        hint = f"It has {others}." if others else "Give one the type `date`, and fill it."
        raise UsageError(f"The grid has no column of dates{named}. {hint}")
    calendar = Calendar.new(name=grid.name, prodid="-//planlearn//Grid//EN")
    for cell in grid.cells:
        if cell.column in chosen and cell.type == "date":
            calendar.add_component(_event(grid, cell))
    return bytes(calendar.to_ical())


def _event(grid: GridContents, cell: Cell) -> Event:
    """Its id stays, so that a calendar which takes the file again moves the event."""
    name = f"{(grid.rows or [])[cell.row][0]}: {grid.questions[cell.column].heading}"
    quotes = (f"“{one.quote}” ({one.source}, {one.locator})" for one in cell.evidence)
    standing = "Confirmed." if cell.confirmed else "Nobody has confirmed it."
    return Event.new(
        uid=f"{grid.id}-{cell.row_id}-{cell.column_id}@planlearn",
        stamp=now(),
        sequence=grid.revision,
        start=date.fromisoformat(str(cell.value)),
        summary=name + " [out of date]" * cell.outdated,
        description="\n\n".join([cell.shown, *quotes, standing]),
        transparency=TRANSP.TRANSPARENT,
    )
