"""A grid whose rows, questions and sources are files on this machine."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from planlearn.app import Workspace
from planlearn.domain.grid import Definition, Grid
from planlearn.errors import NotFoundError, UsageError
from planlearn.files import read_input
from planlearn.formats.reading import UnreadableError, decode
from planlearn.grids.export import MEDIA_TYPES
from planlearn.grids.grids import Grids
from planlearn.grids.layout import blank_cells
from planlearn.grids.questions import read_questions
from planlearn.grids.rows import FOLDER_COLUMNS, MAX_BYTES, read_rows
from planlearn.memory.identity import digest

ID_CHARS = 16
QUESTIONS_BYTES = 10**6


def read_definition(
    rows: Path, questions: Path | Sequence[str], sources: Sequence[Path], output: Path | None = None
) -> tuple[Definition, list[str]]:
    """With notes on what was set aside. It blocks, and does not touch the library."""
    own_files = [rows, *([questions.resolve()] if isinstance(questions, Path) else [])]
    if output and output.resolve() in own_files:
        raise UsageError(f"--output {output} would overwrite the rows or the questions.")
    exports = [output.resolve().with_suffix(f".{kind}") for kind in MEDIA_TYPES] if output else []
    definition = Definition(
        name=rows.stem,
        questions=read_questions(_lines(questions) if isinstance(questions, Path) else questions),
        columns=FOLDER_COLUMNS,
        rows=[],
        reads=list(map(str, sources)) if sources or rows.is_dir() else None,
        left_out=list(map(str, [*own_files, *exports])),
        made_from=list(map(str, own_files)),
    )
    notes = []
    if rows.is_dir():
        definition.folder, definition.on_disk = str(rows), True
    else:
        table = read_rows(read_input(rows, MAX_BYTES), rows.name)
        definition.columns, definition.rows, notes = table.columns, table.rows, table.notes
    blank_cells(definition)
    return definition, notes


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
    await user.embed(source_ids)
    grids, grid_id = Grids(user), digest(user.owner, known_by)[:ID_CHARS]
    with suppress(NotFoundError):
        # The server that was filling it may be down, and nothing else here could stop it.
        if (await grids.get(grid_id)).is_resumed:
            await grids.stop(grid_id)
    return await grids.define(definition, grid_id)


async def _has_sources(user: Workspace, source_ids: list[str] | None) -> bool:
    return bool(await user.library.sources() if source_ids is None else source_ids)
