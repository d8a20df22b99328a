"""The tables that a user, or one run, may query."""

import asyncio
import re
import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, TypeVar

from planlearn.domain.document import DocumentTable
from planlearn.domain.source import Scope
from planlearn.domain.table import Table
from planlearn.errors import NotFoundError
from planlearn.formats import isolation
from planlearn.formats.reading import UnreadableError
from planlearn.store import grids, passages, sheets
from planlearn.store.database import Store
from planlearn.tables import limits, printed
from planlearn.tables.catalog import Catalog, catalog
from planlearn.tables.grid_cells import CellsBehind
from planlearn.tables.grid_table import GridTable, filled
from planlearn.tables.limits import QueryError
from planlearn.tables.printed import PrintedTable
from planlearn.tables.relation import Relation
from planlearn.text.words import shorten

if TYPE_CHECKING:
    from planlearn.tables.query import Answered

T = TypeVar("T")
Work = Callable[[Mapping[str, Relation], Path], T]


@dataclass(frozen=True)
class Tables:
    store: Store
    scope: Scope

    async def catalog(self) -> Catalog:
        scope, read = self.scope, self.store.read
        stored = await read(sheets.listing, scope.owner)
        own = await read(grids.listing, scope.owner) if scope.sees_grids else []
        return await asyncio.to_thread(catalog, stored, scope.source_ids, own)

    async def in_documents(
        self, source_ids: Iterable[str] = (), names: Iterable[str] = ()
    ) -> dict[str, DocumentTable]:
        """By name: all the tables of those sources, and those with these names."""
        return await self.store.read(printed.in_sources, self.scope, source_ids, names)

    async def typed(self, tables: dict[str, DocumentTable]) -> list[PrintedTable]:
        if not tables:
            return []
        from planlearn.formats.sheets.printed import sheets_of

        try:
            made = await asyncio.to_thread(isolation.run, partial(sheets_of, [*tables.values()]))
        except UnreadableError as error:
            raise QueryError(
                f"{shorten(', '.join(tables), 200)} cannot be read: {error}."
            ) from None
        return printed.relations(tables, made)

    async def documents_with_tables(self) -> list[str]:
        """The names of those sources."""
        having = await self.store.read(passages.sources_with_tables, self.scope)
        named = await self.store.read(sheets.sources_without, self.scope.owner)
        return [name for source_id, name in named if source_id in having]

    async def opened(self, relations: Iterable[Relation]) -> dict[str, Relation]:
        """By their names, with each grid's cells as they are now."""
        return {one.table.name: await self._opened(one) for one in relations}

    async def _opened(self, relation: Relation) -> Relation:
        table = relation.table
        if table.grid_id is None:
            return relation
        try:
            read = await self.store.read(sheets.grid_as_it_stands, self.scope.owner, table.grid_id)
        except NotFoundError:
            raise QueryError(f"{table.name} has just been deleted.") from None
        return await asyncio.to_thread(filled, table.name, *read)

    async def listing(self) -> list[Table]:
        """The tables, the grids, and then the views, each with a warning if its files overlap."""
        relations = await self.opened((await self.catalog()).everything)
        if views := {name: one for name, one in relations.items() if one.table.parts}:
            from planlearn.tables.query import copies_among

            for name, copies in (await self.work_on(views, copies_among)).items():
                views[name].table.warnings += copies.warnings
                views[name].table.rows -= sum(part.rows for part in copies.parts)
        return [relation.table for relation in relations.values()]

    async def query(
        self, sql: str, parameters: Sequence[str] = (), limit: int = limits.MAX_ROWS
    ) -> "Answered":
        """Raises `QueryError`."""
        from planlearn.tables.query import answer
        from planlearn.tables.statement import Select

        names = (await asyncio.to_thread(Select, sql)).table_names
        asks_what_there_is = re.search(r"(?i)^\s*show\b|\binformation_schema\b", sql)
        every = (await self.catalog()).everything
        others = set(names) - {one.table.name for one in every}
        every += await self.typed(await self.in_documents(names=others)) if others else []
        relations = await self.opened(
            one for one in every if one.table.name in names or asks_what_there_is
        )
        answered = await self.work_on(
            relations, partial(answer, sql=sql, parameters=parameters, limit=limit)
        )
        behind = [
            CellsBehind(one, answered.read[name])
            for name, one in relations.items()
            if isinstance(one, GridTable) and name in answered.read
        ]
        notes = (*answered.result.notes, *(note for one in behind for note in one.notes()))
        result = answered.result.model_copy(update={"notes": notes})
        return replace(answered, result=result, behind=behind)

    async def work_on(self, relations: Mapping[str, Relation], work: Work[T]) -> T:
        """Give `work` the relations' files, in a child process. DuckDB's own limits do not hold
        inside one call of a function, so the child is ended if it passes them by far."""
        stop = threading.Event()
        timer = asyncio.get_running_loop().call_later(2 * limits.MAX_SECONDS, stop.set)
        try:
            return await asyncio.to_thread(self._work_on, relations, work, stop)
        except isolation.StoppedError:
            raise QueryError(
                f"The query took longer than the limit of {limits.MAX_SECONDS} seconds."
            ) from None
        except UnreadableError as error:
            raise QueryError(
                f"The query was stopped: {str(error).removeprefix('reading ')}."
            ) from None
        finally:
            timer.cancel()
            stop.set()

    def _work_on(
        self, relations: Mapping[str, Relation], work: Work[T], stop: threading.Event
    ) -> T:
        with TemporaryDirectory(prefix="planlearn-") as scratch:
            made = [one for one in relations.values() if isinstance(one, GridTable | PrintedTable)]
            stored = [one for one in relations.values() if one not in made]
            with self.store.transaction(write=False) as db:
                for part in (part for relation in stored for part in relation.parts):
                    if (content := sheets.parquet(db, self.scope.owner, part.sheet_id)) is None:
                        raise QueryError(f"{part.label} has just changed. Try again.")
                    part.file(Path(scratch)).write_bytes(content)
            for one in made:
                one.write(Path(scratch))
            bare = {name: Relation(one.table, one.parts) for name, one in relations.items()}
            done = isolation.run(partial(limits.attempt, partial(work, bare, Path(scratch))), stop)
        if isinstance(done, QueryError):
            raise done
        return done
