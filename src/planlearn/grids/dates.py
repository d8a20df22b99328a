"""A grid's dates as a calendar file: an all-day event for each, with its clause."""

from datetime import date

from icalendar import STATUS, TRANSP, Calendar, Event

from planlearn.domain.cell import NOT_THERE, Cell
from planlearn.domain.grid import GridContents
from planlearn.domain.stamps import now
from planlearn.errors import UsageError
from planlearn.text.typed import typed
from planlearn.text.words import counted, shorten

NAMED = 5


def as_calendar(grid: GridContents, column: str | None) -> bytes:
    """Of all its columns of dates, or of one, by its heading or its id."""
    calendar = Calendar.new(
        name=grid.name, description=left_out(grid, column), prodid="-//planlearn//Grid//EN"
    )
    for cell in _settled(grid, column):
        if cell.type == "date":
            calendar.add_component(_event(grid, cell, date.fromisoformat(str(cell.value))))
        elif day := _earlier_day(cell):
            (withdrawn := _event(grid, cell, day)).status = STATUS.CANCELLED
            calendar.add_component(withdrawn)
    return bytes(calendar.to_ical())


def left_out(grid: GridContents, column: str | None) -> str | None:
    """Names the answers that are no whole date."""
    if not (odd := [one for one in _settled(grid, column) if one.text and one.type != "date"]):
        return None
    named = [f"{_name(grid, one)} (“{shorten(one.shown, 60)}”)" for one in odd[:NAMED]]
    listed = "; ".join(named + ["…"] * (len(odd) > NAMED))
    return f"The calendar leaves out {counted(len(odd), 'answer')} with no whole date: {listed}."


def _settled(grid: GridContents, column: str | None) -> list[Cell]:
    dated = {at: one for at, one in enumerate(grid.questions) if one.type == "date"}
    chosen = [at for at, one in dated.items() if column in (None, one.id, one.heading)]
    if not chosen:
        named = f" “{shorten(column, 80)}”" if column else ""
        others = ", ".join(f"“{one.heading}”" for one in dated.values())
        hint = f"It has {others}." if others else "Give one the type `date`, and fill it."
        raise UsageError(f"The grid has no column of dates{named}. {hint}")
    ended = ("answered", "unanswered")
    return [cell for cell in grid.cells if cell.column in chosen and cell.status in ended]


def _earlier_day(cell: Cell) -> date | None:
    """Of an event that a calendar may have for it. Any day cancels that, where it is not known."""
    earlier = [one for one in cell.history if one.value not in (cell.shown, *NOT_THERE)]
    for one in reversed(earlier):
        if (read := typed(one.value or "", "date")) and read.type == "date":
            return date.fromisoformat(str(read.value))
    return (earlier[-1].at or now()).date() if earlier else None


def _name(grid: GridContents, cell: Cell) -> str:
    return f"{(grid.rows or [])[cell.row][0]}: {grid.questions[cell.column].heading}"


def _event(grid: GridContents, cell: Cell, day: date) -> Event:
    """Its id stays, so that a calendar which takes the file again moves or cancels the event."""
    quotes = (f"“{one.quote}” ({one.source}, {one.locator})" for one in cell.evidence)
    standing = "Confirmed." if cell.confirmed else "Nobody has confirmed it."
    return Event.new(
        uid=f"{grid.id}-{cell.row_id}-{cell.column_id}@planlearn",
        stamp=now(),
        sequence=grid.revision,
        start=day,
        summary=_name(grid, cell) + " [out of date]" * cell.outdated,
        description="\n\n".join([cell.shown, *quotes, standing]),
        transparency=TRANSP.TRANSPARENT,
    )
