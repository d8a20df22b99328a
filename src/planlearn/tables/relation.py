"""What a name in a query stands for: one stored table, or a view of several."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from planlearn.domain.table import SOURCE_FILE, Column, ColumnType, Table
from planlearn.formats.sheets.names import literal
from planlearn.text.units import distinct_units
from planlearn.text.words import counted, shorten

_WIDER: dict[frozenset[ColumnType], ColumnType] = {
    frozenset(("integer", "decimal")): "decimal",
    frozenset(("date", "timestamp")): "timestamp",
}


@dataclass(frozen=True)
class Part:
    sheet_id: int | str
    """Or the id of a grid."""
    label: str
    """What its rows have as their source_file."""
    columns: list[Column]
    rows: int

    def file(self, folder: Path) -> Path:
        return folder / f"{self.sheet_id}.parquet"


@dataclass(frozen=True)
class Relation:
    table: Table
    parts: list[Part]

    @cached_property
    def signature(self) -> frozenset[str]:
        """The names that the file gave its columns. A table with none is like no other."""
        named = [column.name for column in self.table.columns if column.heading]
        return frozenset(named or [self.table.name])

    @property
    def columns(self) -> list[Column]:
        """A single table has a source_file too, for a query that names it."""
        return self.table.columns + [_source_file(self.parts)] * (len(self.parts) == 1)

    @property
    def offered(self) -> list[Column]:
        """What a planner is shown. Those that go with a grid's answers would swamp them."""
        is_a_grid = self.table.grid_id is not None
        return [c for c in self.columns if c.heading or c.name == SOURCE_FILE or not is_a_grid]

    def select(self, folder: Path, parts: Sequence[Part], *, with_source_file: bool = False) -> str:
        columns = self.columns if with_source_file else self.table.columns
        return " UNION ALL ".join(
            "SELECT "
            + ", ".join(f'{self._value(column, part)} AS "{column.name}"' for column in columns)
            + f" FROM read_parquet({literal(str(part.file(folder)))}, hive_partitioning = false)"
            for part in parts
        )

    def _value(self, column: Column, part: Part) -> str:
        if column.name == SOURCE_FILE:
            return literal(part.label)
        own = {other.name: other for other in part.columns}
        if column.name in own and (own[column.name].examples or len(self.parts) == 1):
            return f'"{column.name}"' + "::TEXT" * (column.type == "text")
        measured = (own.get(c.name) for c in self.table.columns if c.unit_column == column.name)
        return next((literal(other.unit) for other in measured if other and other.unit), "NULL")


def joined(name: str, members: Sequence[Relation]) -> Relation:
    parts = [part for member in members for part in member.parts]
    names = dict.fromkeys(column.name for part in parts for column in part.columns)
    merged = [_merged([c for part in parts for c in part.columns if c.name == n]) for n in names]
    added = dict.fromkeys(c.unit_column for c in merged if c.unit_column not in (None, *names))
    merged += [Column(name=unit or "", type="text", heading="") for unit in added]
    tables = [member.table for member in members]
    view = Table(
        name=name,
        source=shorten(", ".join(part.label for part in parts), 200),
        rows=sum(table.rows for table in tables),
        columns=[*merged, _source_file(parts)],
        hidden=tables[0].hidden,
        title=tables[0].title,
        parts=[table.name for table in tables],
        notes=[f"A view of {counted(len(parts), 'table')} with the same columns."],
        warnings=[f"{t.source}: {warning}" for t in tables for warning in t.warnings],
    )
    return Relation(view, parts)


def _source_file(parts: Sequence[Part]) -> Column:
    return Column(name=SOURCE_FILE, type="text", heading="", examples=[p.label for p in parts[:3]])


def _merged(columns: Sequence[Column]) -> Column:
    filled = [column for column in columns if column.examples] or columns
    merged = filled[0].model_copy()
    warnings = [column.warning for column in filled]
    if len(types := frozenset(column.type for column in filled)) > 1:
        merged.type = _WIDER.get(types, "text")
        mixed = f"{merged.name} is text here, since its type differs from file to file."
        warnings.append(mixed * (merged.type == "text"))
    merged.warning = " ".join(list(dict.fromkeys(filter(None, warnings)))[:3]) or None
    units = distinct_units(column.unit for column in filled)
    merged.unit_column = next(filter(None, (column.unit_column for column in filled)), None)
    if len(units) > 1 and not merged.unit_column:
        merged.unit_column = f"{merged.name}_unit"
    merged.unit = units.pop() if units and not merged.unit_column else ""
    return merged
