"""Workbooks and delimited files. DuckDB is imported only once there is one to read."""

from planlearn.library.readers.reading import Reading, decode


def read_workbook(content: bytes, name: str) -> Reading:
    from planlearn.library.tables.loading import load, workbook

    return load.load(workbook.sheets(content), name)


def read_delimited(content: bytes, name: str) -> Reading:
    from planlearn.library.tables.loading import grid, load

    return load.load([grid.delimited(decode(content))], name)
