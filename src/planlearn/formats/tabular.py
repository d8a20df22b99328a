"""Workbooks and delimited files. DuckDB is imported only once there is one to read."""

from planlearn.formats.reading import Reading, decode


def read_workbook(content: bytes, name: str) -> Reading:
    from planlearn.formats.sheets import load, workbook

    return load.load(workbook.sheets(content), name)


def read_delimited(content: bytes, name: str) -> Reading:
    from planlearn.formats.sheets import grid, load

    return load.load([grid.delimited(decode(content))], name)
