"""A grid whose rows, questions and sources are files on this machine."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from planlearn.app import Workspace
from planlearn.core.errors import NotFoundError, UsageError
from planlearn.core.grid import Definition, Grid
from planlearn.grids.grids import Grids
from planlearn.memory.identity import digest

ID_CHARS = 16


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
