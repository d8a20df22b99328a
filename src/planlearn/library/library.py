"""An owner's sources: adding, listing and removing them."""

import asyncio
from collections.abc import Sequence, Set
from pathlib import Path

import sqlalchemy as sa

from planlearn.domain.source import A_SECRET, AN_EXPORT, SHARED, Added, Source
from planlearn.errors import ForbiddenError, NotFoundError, PlanlearnError, UsageError
from planlearn.library.intake import Intake
from planlearn.library.paths import upwards
from planlearn.library.scan import scan
from planlearn.library.settling import Settling
from planlearn.library.sync import existing_paths, sync
from planlearn.library.uploads import SameName, Upload, Uploaded
from planlearn.progress import Notice, Reporter
from planlearn.store import keywords, sources
from planlearn.store.database import Store
from planlearn.text.words import shorten


class Library:
    def __init__(self, store: Store, owner: str, settling: Settling | None = None) -> None:
        self._store = store
        self._owner = owner
        self._settling = settling

    async def add(
        self,
        paths: Sequence[Path],
        report: Reporter,
        password: str | None = None,
        only: Set[str] = frozenset(),
    ) -> Added:
        """Read these files and folders; with none, read again those that were added before, or
        `only` some. What an older reader has read is read again too, also in the team's library."""
        intake, teams = self._intake(report, password), Intake(self._store, SHARED, report)
        roots = await asyncio.to_thread(existing_paths, paths)
        try:
            await asyncio.to_thread(sync, intake, roots, only, self._settling)
            for each in (intake, teams):
                await asyncio.to_thread(each.catch_up)
        finally:
            for each in (intake, teams):
                each.stop.set()
        intake.result.added += teams.result.added
        if intake.has_erased or teams.has_erased:
            try:
                await self._purge()
            except PlanlearnError as error:  # It is no reason to fail the search or the run.
                report(Notice(str(error)))
        return intake.result

    async def upload(
        self,
        files: Sequence[tuple[str, bytes]],
        report: Reporter,
        password: str | None = None,
        same_name: SameName | None = None,
        too_large: Sequence[str] = (),
    ) -> Uploaded:
        """Keep these files. `too_large` names others, which could not be sent."""
        upload = Upload(self._intake(report, password), same_name)
        return await asyncio.to_thread(upload.of, files, too_large)

    async def uploaded(self, source_id: str) -> bytes:
        """The bytes of one of the owner's uploads."""
        is_own = source_id in {one.id for one in _own(await self.sources(), self._owner)}
        if not (is_own and (content := await self._store.read(sources.original, source_id))):
            raise NotFoundError(f"There is no uploaded file '{source_id}'.")
        return content

    async def sources(self) -> list[Source]:
        """The owner's, and then the team's."""
        return await self._store.read(sources.listing, self._owner)

    async def below(self, paths: Sequence[Path]) -> list[str]:
        """The ids of the sources that are these files or in these folders."""
        roots = set(map(str, await asyncio.to_thread(existing_paths, paths)))
        own = _own(await self.sources(), self._owner)
        return [one.id for one in own if one.path and not roots.isdisjoint(upwards(one.path))]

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
            raise UsageError("Name the source to remove.")
        removed, was_read = await self._store.write(_remove, self._owner, name)
        if was_read or any(one.reason in (A_SECRET, AN_EXPORT) for one in removed):
            await self._purge()
        return removed

    def _intake(self, report: Reporter, password: str | None) -> Intake:
        return Intake(self._store, self._owner, report, password)

    async def _purge(self) -> None:
        await self._store.write_unlocked(keywords.compact)
        await self._store.purge()


def _remove(db: sa.Connection, owner: str, name: str) -> tuple[list[Source], bool]:
    """Gives those, and whether any had ever been read."""
    readable, files = sources.listing(db, owner), sources.files(db, owner)
    everything = _own(readable, owner)
    chosen = [source for source in everything if name in (source.id, source.source)]
    if len(chosen) > 1:
        raise UsageError(f"{len(chosen)} sources are named '{name}'. Give the id or the full path.")
    place = (chosen[0].path or "") if chosen else str(Path(name).expanduser().resolve())
    roots = [root for root in sources.root_paths(db, owner) if place in upwards(root)]
    chosen = chosen or [one for one in everything if one.path and place in upwards(one.path)]
    if not chosen and not roots:
        if any(name in (source.id, source.source, source.path) for source in readable):
            raise ForbiddenError(f"'{name}' is in the team's library. Its operator can remove it.")
        raise NotFoundError(f"There is no source '{name}'.")
    for root in roots:
        sources.remove_root(db, owner, root)
    were_read = [sources.take_out(db, owner, one.id, files[one.id]) for one in chosen]
    withheld = {one.source for one in chosen if one.path is None and one.state == "skipped"}
    for source_id, file in files.items():
        if file.path is None and file.state == "gone" and file.name in withheld:
            sources.take_out(db, owner, source_id, file)
    if place and _is_to_stay_out(Path(place), chosen):
        sources.keep_out(db, owner, place)
    sources.drop_unheld_texts(db, owner)
    return chosen, any(were_read)


def _is_to_stay_out(place: Path, removed: Sequence[Source]) -> bool:
    """What is later put in a folder that had been emptied is new, and was never removed."""
    is_a_file = any(source.path == str(place) for source in removed)
    return is_a_file or (place.is_dir() and bool(scan(place, {}).files))


def _own(readable: Sequence[Source], owner: str) -> list[Source]:
    return [source for source in readable if owner == SHARED or not source.shared]
