"""Workbooks and delimited files. DuckDB is imported only once there is one to read."""

from contextlib import suppress

from planlearn.formats.package import ARCHIVE, COMPOUND_FILE
from planlearn.formats.reading import Reading, UnreadableError, decode


def read(content: bytes, name: str) -> Reading:
    """By what it is, whatever its suffix says."""
    from planlearn.formats.sheets import grid, load, pages, workbook

    if content.startswith((ARCHIVE, COMPOUND_FILE)):
        return load.load(workbook.sheets(content), name)
    return load.load(pages.grids(content) or [grid.delimited(decode(content))], name)


def read_workbook(content: bytes, name: str) -> Reading:
    """Programs export web pages and plain text as .xls. Without a table, it is not one of those."""
    if content.startswith((ARCHIVE, COMPOUND_FILE)):
        return read(content, name)
    with suppress(UnreadableError):
        if (reading := read(content, name)).tables:
            return reading
    raise UnreadableError("it is damaged, or not a workbook")
