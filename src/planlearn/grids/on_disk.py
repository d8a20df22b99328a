"""A grid whose rows, questions and sources are files on this machine."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from planlearn.app import Workspace
from planlearn.domain.grid import Definition, Grid
from planlearn.domain.stamps import new_id
from planlearn.errors import NotFoundError, UsageError
from planlearn.files import read_input
from planlearn.formats.reading import UnreadableError, decode
from planlearn.grids.grids import Grids
from planlearn.grids.layout import blank_cells
from planlearn.grids.questions import commented_out, read_questions
from planlearn.grids.rows import FOLDER_COLUMNS, MAX_BYTES, read_rows
from planlearn.memory.identity import digest
from planlearn.progress import Notice
from planlearn.store import grids as grid_store

ID_CHARS = 16
QUESTIONS_BYTES = 10**6


def read_definition(
    rows: Path,
    questions: Path | Sequence[str],
    sources: Sequence[Path],
    reviewed: Path | None = None,
) -> Definition:
    """It blocks, and does not touch the library."""
    own_files = [rows, *([questions.resolve()] if isinstance(questions, Path) else [])]
    lines = _lines(questions) if isinstance(questions, Path) else questions
    definition = Definition(
        name=rows.stem,
        questions=read_questions(lines),
        notes=commented_out(lines),
        columns=FOLDER_COLUMNS,
        rows=[],
        reads=list(map(str, sources)) if sources or rows.is_dir() else None,
        left_out=list(map(str, [*own_files, *([reviewed.resolve()] if reviewed else [])])),
        made_from=list(map(str, own_files)),
    )
    if rows.is_dir():
        definition.folder, definition.on_disk = str(rows), True
    else:
        table = read_rows(read_input(rows, MAX_BYTES), rows.name)
        definition.columns, definition.rows = table.columns, table.rows
        definition.notes += table.notes
    blank_cells(definition)
    return definition


def _lines(questions: Path) -> list[str]:
    try:
        return decode(read_input(questions, QUESTIONS_BYTES)).splitlines()
    except UnreadableError as error:
        raise UsageError(f"Cannot read {questions}: {error}. Save it as plain text.") from None


async def define_from_files(
    user: Workspace, definition: Definition, sources: Sequence[Path], known_by: str
) -> Grid:
    """Bring its sources up to date, and lay it out. The same `known_by` gives the same grid."""
    paths = [*([Path(definition.folder)] if definition.folder else []), *sources]
    source_ids = await user.prepare(paths)
    if not (definition.web or user.app.toolbox.names or await _has_sources(user, source_ids)):
        raise UsageError("There is nothing to read. Give --source PATH, or add sources.")
    left_out = {one.id for one in await user.library.sources() if one.path in definition.left_out}
    await user.embed(source_ids and [one for one in source_ids if one not in left_out])
    grids, definition.known_by = Grids(user), known_by
    grid_id = await _known_as(user, definition)
    with suppress(NotFoundError):
        # The server that was filling it may be down, and nothing else here could stop it.
        if (before := await grids.get(grid_id)).is_resumed:
            await grids.stop(grid_id)
        if before.status == "done" and not before.served:  # The last command listed its changes.
            await grids.mark_seen(grid_id)
    return await grids.define(definition, grid_id)


async def _known_as(user: Workspace, definition: Definition) -> str:
    """The id of its grid: the one made from the same place, or from one that has been renamed."""
    known = await user.app.store.read(grid_store.definitions, user.owner)
    first_id = digest(user.owner, definition.known_by)[:ID_CHARS]
    for grid_id, old in known.items():
        if old.known_by == definition.known_by or (grid_id == first_id and not old.known_by):
            return grid_id
    for grid_id, old in known.items():
        if await asyncio.to_thread(_is_renamed, old, definition):
            user.app.report(
                Notice(f"This goes on with the grid that was made from {old.made_from[0]}.")
            )
            return grid_id
    return new_id() if first_id in known else first_id


def _is_renamed(old: Definition, new: Definition) -> bool:
    """Its rows are no longer where they were, and most of them are here."""
    is_by_place = all(
        one.made_from and one.known_by in ("", one.made_from[0]) for one in (old, new)
    )
    if not is_by_place or old.on_disk != new.on_disk or Path(old.made_from[0]).exists():
        return False
    if new.folder:
        still = [(Path(new.folder) / row[-1]).exists() for row in old.rows]
    else:
        names = {row[0] for row in new.rows}
        still = [row[0] in names for row in old.rows]
    return 2 * sum(still) > len(still)


async def _has_sources(user: Workspace, source_ids: list[str] | None) -> bool:
    return bool(await user.library.sources() if source_ids is None else source_ids)
