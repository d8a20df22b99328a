"""Names an owner's tables, and joins up those that have the same columns."""

import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import PurePath

from planlearn.domain.grid import Grid
from planlearn.domain.table import Table
from planlearn.formats.sheets.names import sql_name
from planlearn.store.sheets import StoredSheet
from planlearn.tables.grid_table import outlined
from planlearn.tables.relation import Part, Relation, joined
from planlearn.text.values import MONTH
from planlearn.text.words import shorten

MIN_LIKENESS = 0.6
"""With this share of their columns in common, two tables may be one export that has changed."""

_VARIES = re.compile(rf"[qv]?\d+|{MONTH}|copy|")

Kind = tuple[str, ...]
"""What keeps a table apart from others with its columns. Most have nothing."""


@dataclass
class Catalog:
    tables: list[Relation] = field(default_factory=list)
    """One for each sheet, and an outline of each grid."""
    wholes: list[Relation] = field(default_factory=list)
    """What the agent sees: each view, each table that is in none, and each grid with answers."""
    source_ids: set[str] = field(default_factory=set)
    kinds: dict[str, Kind] = field(default_factory=dict)
    """That of each whole, by its name."""

    @property
    def everything(self) -> list[Relation]:
        return self.tables + [whole for whole in self.wholes if whole.table.parts]

    def include(self, relations: Sequence[Relation]) -> None:
        """Tables of documents. None stands for another, whatever columns they share."""
        self.wholes += relations
        self.kinds |= {one.table.name: (one.table.name, one.table.title) for one in relations}

    def resembling(self, whole: Relation) -> list[Relation]:
        own = whole.signature
        return [
            other
            for other in self.wholes
            if other is not whole
            and self.kinds[other.table.name] == self.kinds.get(whole.table.name, ())
            and _sheet_of(other.table) != _sheet_of(whole.table)
            and len(own & other.signature) >= MIN_LIKENESS * max(len(own), len(other.signature))
        ]

    def shape(self, whole: Relation) -> str:
        """Stands for its columns. It also changes when a file arrives that has nearly those."""
        own, *near = [sorted(one.signature) for one in [whole, *self.resembling(whole)]]
        kind = self.kinds.get(whole.table.name, ())
        return hashlib.sha256(repr([own, sorted(near), *kind]).encode()).hexdigest()[:12]


def catalog(
    stored: Sequence[StoredSheet], source_ids: Set[str] | None = None, grids: Sequence[Grid] = ()
) -> Catalog:
    """Names come from all that is stored, so that they are the same for any choice of sources."""
    found, taken = Catalog(), set[str]()
    alike: dict[tuple[Kind, frozenset[str]], list[tuple[Relation, str]]] = defaultdict(list)
    above = Counter[tuple[str, str, str, frozenset[str]]]()
    for sheet, name, label in _named(stored, taken):
        table = Table(name=name, source=sheet.source, **dict(sheet.contents))
        relation = Relation(table, [Part(sheet.id, label, table.columns, table.rows)])
        # A user's own copy of the team's table must not be added to it, nor a budget to the
        # invoices above it.
        above[twins := (sheet.source_id, table.member, table.sheet, relation.signature)] += 1
        kind = ("shared",) * sheet.shared + ("hidden",) * table.hidden
        kind += (str(above[twins]),) * (above[twins] > 1)
        alike[kind, relation.signature].append((relation, sheet.source_id))
    for (kind, _), group in alike.items():
        name = _view_name([one.table for one, _ in group], taken) if len(group) > 1 else ""
        taken.add(name)
        chosen = {key for _, key in group if source_ids is None or key in source_ids}
        if members := [one for one, key in group if key in chosen]:
            found.tables += members
            found.wholes.append(joined(name, members) if len(members) > 1 else members[0])
            found.source_ids |= chosen
            found.kinds[found.wholes[-1].table.name] = kind
    for whole in found.wholes:
        if near := ", ".join(other.table.source for other in found.resembling(whole)):
            whole.table.warnings = [
                *whole.table.warnings,
                f"{whole.table.name} leaves out {shorten(near, 200)}, where the columns differ.",
            ]
    for grid in sorted(grids, key=lambda grid: grid.created_at):
        name = sql_name(f"{shorten(grid.name, 40).lower().removesuffix('grid')} grid", "", taken)
        taken.add(name)
        found.kinds[name] = ("grid", grid.id)
        found.tables.append(outlined(grid, name))
        found.wholes += found.tables[-1:] * ("answered" in grid.counts)
    return found


def _sheet_of(table: Table) -> tuple[str, str, str]:
    return table.source, table.member, table.sheet


def _named(
    stored: Sequence[StoredSheet], taken: set[str]
) -> Iterator[tuple[StoredSheet, str, str]]:
    """Each with its name, and its label as a source_file. The names are added to `taken`."""
    for _, group in groupby(stored, lambda one: (one.source_id, one.contents.member)):
        of_file = list(group)
        by_length = sorted(of_file, key=lambda one: (one.contents.rows, -one.id))
        longest = {one.contents.sheet: one for one in by_length}
        for number, one in enumerate(of_file, start=1):
            contents = one.contents
            sheet = contents.sheet * (len(longest) > 1)
            is_main = longest[contents.sheet] is one
            title = "" if is_main else shorten(contents.title, 30) or f"table {number}"
            stem = PurePath(contents.member or one.source).stem
            name = sql_name(f"{stem} {sheet} {title} {'hidden' * contents.hidden}", "sheet", taken)
            taken.add(name)
            yield one, name, ", ".join(filter(None, (one.source, contents.member, sheet, title)))


def _view_name(tables: Sequence[Table], taken: Set[str]) -> str:
    """What the names share: payments_2025_01 and payments_2025_02 are payments."""
    first, *others = [table.name.split("_") for table in tables]
    shared = [word for word in first if all(word in other for other in others)]
    name = " ".join(word for word in shared if not _VARIES.fullmatch(word))
    name = sql_name(name or PurePath(tables[0].source).parent.name, "combined")
    return sql_name(f"all {name}" if name in taken else name, name, taken)
