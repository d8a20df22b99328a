"""A model that can read documents is shown whole tables, and points at a cell for each figure."""

from collections.abc import Iterable, Mapping, Sequence

from pydantic import BaseModel

from planlearn.domain.document import DocumentTable
from planlearn.domain.figure import Line, Stated, Wanted
from planlearn.models import prompts
from planlearn.models.metered import MeteredModel
from planlearn.reading.contents import picked
from planlearn.reading.figures.cells import Cell, Nature
from planlearn.reading.figures.ranking import Ranker
from planlearn.reading.figures.reports import Report
from planlearn.reading.figures.scales import stated
from planlearn.text.values import find_years, read_date
from planlearn.text.words import estimate_tokens, in_turns, one_line

TABLES_A_FIGURE = 3
TOKENS, TOKENS_A_FIGURE = 5000, 80
"""Of tables in one call, but for each figure's likeliest; and of the reply."""

_Table = tuple[Report, DocumentTable]


class Pointer(BaseModel):
    figure: int
    table: int
    row: int
    column: int
    kind: Nature = "total"
    confidence: float = 0.7


class Pointers(BaseModel):
    cells: list[Pointer]


async def read(
    model: MeteredModel,
    ranker: Ranker,
    wanted: Mapping[Wanted, Sequence[Report]],
    known: Mapping[str, Sequence[Line]],
) -> dict[Wanted, Stated | None]:
    """From the tables whose lines are likeliest; and what those lack, from the map."""
    likeliest = []
    for one, reports in wanted.items():
        if reports and one.year:
            cells = await ranker.ranked(reports[0], one.year, [one.words], known[one.words])
            likeliest.append(
                _distinct((cell.report, cell.table) for cell in cells)[:TABLES_A_FIGURE]
            )
    shown = _fitting(model, in_turns(likeliest), len(wanted))
    found = await _pointed_at(model, ranker.task, list(wanted), shown, known)
    if lacking := [one for one in wanted if not found.get(one) and wanted[one]]:
        report = wanted[lacking[0]][0]
        parts = await picked(model, ranker.shelf, [report.entry], list(map(str, lacking)))
        seen = {id(table) for _, table in shown}
        others = [
            (report, table)
            for passage in parts
            for table in report.tables
            if id(table) not in seen and table.holds(passage)
        ]
        others = _fitting(model, others, len(lacking))
        found |= await _pointed_at(model, ranker.task, lacking, others, known)
    return dict.fromkeys(wanted) | found


def _distinct(tables: Iterable[_Table]) -> list[_Table]:
    return list({id(table): (report, table) for report, table in tables}.values())


def _fitting(model: MeteredModel, tables: Iterable[_Table], figures: int) -> list[_Table]:
    bare = prompts.render("by_table", tables=[], wanted=[], known={}, task="")
    room, kept, spent = model.room(bare, 2 * TOKENS_A_FIGURE * (figures + 2)), list[_Table](), 0
    for place, one in enumerate(_distinct(tables)):
        cost = estimate_tokens(_written(one[1]))
        if spent + cost <= (room if place < figures else min(room, TOKENS)):
            kept.append(one)
            spent += cost
    return kept


def _written(table: DocumentTable) -> str:
    headings = (f"({n}) {one_line(name)}" for n, name in enumerate(table.columns, start=1))
    lines, section = [f"{table.title} {table.note}", " | ".join([table.corner, *headings])], ""
    for number, row in enumerate(table.rows, start=1):
        lines += [row.section] * (row.section not in ("", section))
        lines.append(" | ".join([f"{number}. {row.label}", *row.cells]))
        section = row.section
    return "\n".join(lines).replace("</table", "< /table")


async def _pointed_at(
    model: MeteredModel,
    task: str,
    wanted: Sequence[Wanted],
    tables: Sequence[_Table],
    known: Mapping[str, Sequence[Line]],
) -> dict[Wanted, Stated | None]:
    def cell_of(pointer: Pointer) -> Cell:
        places = (pointer.figure, pointer.table, pointer.row, pointer.column)
        try:
            one, (report, table) = wanted[pointer.figure - 1], tables[pointer.table - 1]
            cell = Cell(report, table, table.rows[pointer.row - 1], pointer.column - 1)
            if min(places) > 0 and cell.is_a_number and _may_be_of(cell, one.year or 0):
                return cell
        except IndexError:
            pass
        raise ValueError(f"the cell for figure {pointer.figure} is no number of that year")

    if not tables:
        return {}
    written = [(report.entry.first.source, _written(table)) for report, table in tables]
    messages = prompts.render("by_table", tables=written, wanted=wanted, known=known, task=task)
    said = await model.ask(
        messages,
        Pointers,
        TOKENS_A_FIGURE * (len(wanted) + 1),
        check=lambda reply: list(map(cell_of, reply.cells)),
    )
    return {
        wanted[one.figure - 1]: await stated(
            model, cell_of(one), one.kind, min(max(one.confidence, 0), 1)
        )
        for one in said.value.cells
    }


def _may_be_of(cell: Cell, year: int) -> bool:
    """A financial year may be named for the one in which it begins, if the column has its day."""
    heading = cell.table.columns[cell.column]
    years, day = find_years(heading), read_date(heading)
    ends_after = day is not None and day.year == year + 1 and day.month < 4 and day.day > 1
    return not years or str(year) in years or ends_after
