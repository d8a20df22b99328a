"""An owner's sources: adding, listing and removing them."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import sqlalchemy as sa

from planlearn.domain.source import SHARED, Added, Skipped, Source
from planlearn.errors import ForbiddenError, NotFoundError, UsageError
from planlearn.library.sync import Sync, existing_paths
from planlearn.progress import Reporter
from planlearn.store import sources
from planlearn.store.database import Store
from planlearn.text.words import shorten


class Library:
    def __init__(self, store: Store, owner: str) -> None:
        self._store = store
        self._owner = owner

    async def add(
        self, paths: Sequence[Path], report: Reporter, password: str | None = None
    ) -> Added:
        """Read these files and folders; with none, read again all that were added before."""
        sync = Sync(self._store, self._owner, report, password)
        roots = await asyncio.to_thread(existing_paths, paths)
        try:
            await asyncio.to_thread(partial(sync.add, roots) if roots else sync.refresh)
        finally:
            sync.stop.set()
        return sync.result

    async def upload(
        self, files: Sequence[tuple[str, bytes]], report: Reporter, password: str | None = None
    ) -> Added:
        """Keep these files, each in place of an earlier upload of that name."""
        sync = Sync(self._store, self._owner, report, password)
        seen = set()
        for name, content in files:
            if name in seen:
                reason = "another file in this upload has the same name"
                sync.result.skipped.append(Skipped(source=name, reason=reason))
            else:
                seen.add(name)
                await asyncio.to_thread(sync.upload, name, content)
        return sync.result

    async def sources(self) -> list[Source]:
        """The owner's, and then the team's."""
        return await self._store.read(sources.listing, self._owner)

    async def below(self, paths: Sequence[Path]) -> list[str]:
        """The ids of the sources that are these files or in these folders."""
        roots = await asyncio.to_thread(existing_paths, paths)
        own = _own(await self.sources(), self._owner)
        return [source.id for source in own if _is_below(source, roots)]

    async def named(self, names: Sequence[str]) -> list[str]:
        """The ids of the sources with these ids or names."""
        everything = await self.sources()
        known = {name for source in everything for name in (source.id, source.source)}
        if missing := [name for name in names if name not in known]:
            raise UsageError(
                f"'{shorten(missing[0], 80)}' is not the id or name of one of your sources."
            )
        wanted = set(names)
        return [source.id for source in everything if wanted & {source.id, source.source}]

    async def text(self, version: str) -> str:
        """A text as it was read, for as long as a source has it or a run cites it."""
        text = await self._store.read(sources.text_of, self._owner, version)
        if text is None:
            raise NotFoundError("That version of the source is no longer stored.")
        return text

    async def remove(self, name: str) -> list[Source]:
        """Remove a source by its id or name, or all that are at or below a path."""
        if not name.strip():
            raise UsageError("Name the source to remove. `planlearn sources list` shows them.")
        return await self._store.write(_remove, self._owner, name)


def _remove(db: sa.Connection, owner: str, name: str) -> list[Source]:
    readable = sources.listing(db, owner)
    everything = _own(readable, owner)
    chosen = [source for source in everything if name in (source.id, source.source)]
    if len(chosen) > 1:
        raise UsageError(f"{len(chosen)} sources are named '{name}'. Give the id or the full path.")
    roots = sources.root_paths(db, owner)
    if chosen:
        dropped = [root for root in roots if root == chosen[0].path]
    else:
        place = Path(name).expanduser().resolve()
        chosen = [source for source in everything if _is_below(source, [place])]
        dropped = [root for root in roots if Path(root).is_relative_to(place)]
    if not chosen and not dropped:
        if any(name in (source.id, source.source, source.path) for source in readable):
            raise ForbiddenError(
                f"'{name}' is in the team's library. "
                "Its operator can remove it, with `planlearn sources remove --shared`."
            )
        raise NotFoundError(f"There is no source '{name}'. `planlearn sources list` shows them.")
    for root in dropped:
        sources.remove_root(db, owner, root)
    kept_roots = [Path(root) for root in roots if root not in dropped]
    files = sources.files(db, owner)
    for source in chosen:
        if _is_below(source, kept_roots):  # Without a mark, the next refresh would add it again.
            sources.put(db, owner, replace(files[source.id], state="removed", reason=None), [])
        else:
            sources.delete(db, owner, source.id)
    sources.drop_unheld_texts(db, owner)
    return chosen


def _own(readable: Sequence[Source], owner: str) -> list[Source]:
    return [source for source in readable if owner == SHARED or not source.shared]


def _is_below(source: Source, roots: Sequence[Path]) -> bool:
    return source.path is not None and any(map(Path(source.path).is_relative_to, roots))
