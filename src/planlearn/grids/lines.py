"""Which line of a report a person has confirmed each input of a formula to be."""

from contextlib import suppress

from planlearn.domain.cell import Cell
from planlearn.domain.figure import Line
from planlearn.errors import NotFoundError
from planlearn.grids.shelves import Shelves
from planlearn.reading.figures.cells import line_of


async def confirmed_lines(shelves: Shelves, cell: Cell, sources: list[str]) -> dict[str, Line]:
    """Those that it still quotes. A line that the person picked is for the one input that has none,
    or else for the one whose line they left out."""
    taken = dict[str, str]()
    with suppress(NotFoundError):
        run = await shelves.user.run(cell.run_id or "")
        taken = {
            w: line
            for step in run.plan.steps
            for one in step.readings
            for w, line in one.lines.items()
        }
    if not (taken and cell.evidence):
        return {}
    shelf = shelves.shelf(cell.row).of_sources(sources)
    quoted = {
        row.evidence.quote: line_of(table, row)
        for document in await shelf.document_ids(len(sources))
        for table in await shelf.tables(document)
        for row in table.rows
        if any(
            one.version == row.passage.version
            and one.start < row.evidence.end
            and row.evidence.start < one.end
            for one in cell.evidence
        )
    }
    lines = {words: quoted[quote] for words, quote in taken.items() if quote in quoted}
    picked = [line for quote, line in quoted.items() if quote not in taken.values()]
    lacking = [words for words in taken if not taken[words]] or list(taken.keys() - lines.keys())
    return lines | ({lacking[0]: picked[0]} if len(lacking) == len(picked) == 1 else {})
