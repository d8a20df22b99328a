"""Keeps a grid current: each look fills what has changed, if the month's cap allows it."""

from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta

import sqlalchemy as sa

from planlearn.app import Workspace
from planlearn.config.outside import is_url
from planlearn.domain.cell import StoredCell
from planlearn.domain.grid import Definition, Grid, GridBudget
from planlearn.domain.insight import InsightKind
from planlearn.domain.source import SHARED, Source
from planlearn.domain.stamps import now
from planlearn.domain.watch import StoredWatch, Watch, WatchChange
from planlearn.errors import (
    ConflictError,
    DatabaseDownError,
    NotFoundError,
    PlanlearnError,
    RateLimitError,
)
from planlearn.grids import news, webhooks
from planlearn.grids.grids import STOPPED, Grids
from planlearn.grids.shelves import Shelves
from planlearn.library.paths import upwards
from planlearn.progress import Notice
from planlearn.store import cell_queries, grids, locks, sources, watches
from planlearn.text.words import counted
from planlearn.web.guard import PageError

RETRY = timedelta(hours=1)

Fill = Callable[[GridBudget], Awaitable[object]]
"""Does a filling, or only begins it."""


@dataclass(frozen=True)
class Watching:
    user: Workspace
    grid_id: str

    async def get(self) -> Watch:
        grid = await Grids(self.user).get(self.grid_id)
        watch = (await self.stored()).shown(grid.spent_this_month)
        if await self.user.app.store.read(watches.is_paused, self.user.owner):
            watch.problem = watches.PAUSED
        return watch

    async def stored(self) -> StoredWatch:
        return await self.user.app.store.read(watches.get, self.user.owner, self.grid_id)

    async def change(self, wanted: WatchChange) -> Watch:
        app, before = self.user.app, await self.stored()
        if wanted.monthly_cost not in (None, before.monthly_cost):
            (await app.models()).check_priced()
        fields = wanted.model_dump(exclude={"webhook"}, exclude_none=True)
        link = before.url if wanted.webhook is None else wanted.webhook.get_secret_value().strip()
        hook = {} if link == before.url else await webhooks.address(app, link)
        await self._note(**hook | fields, seen="")
        return (await self.get()).model_copy(update={"signing_secret": hook.get("secret") or None})

    async def allowance(self) -> GridBudget:
        return (await self.stored()).allowance((await self.get()).spent)

    async def look(self, fill: Fill) -> bool:
        """Whether it began a filling. It does only what is due, and can be cut short anywhere."""
        store, owner = self.user.app.store, self.user.owner
        async with locks.executing(store, f"watch-{self.grid_id}", shared=True):
            if (grid := await Grids(self.user).get(self.grid_id)).status == "filling":
                return False
            if (watch := await self.stored()).began:
                watch = await store.write(_conclude, owner, grid)
            if watch.is_scheduled:
                await self._fetch_pages(watch)
                watch = await self.stored()
            library, cap = await store.read(sources.mark, owner), watch.cap
            if not watch.is_behind(library):
                return False
            await self._note(roots=await self._roots())
            outcome = await self._catch_up(watch, fill)
            await self._note(seen=cap + library, looked_at=now(), **outcome)
            return "began" in outcome

    async def _catch_up(self, watch: StoredWatch, fill: Fill) -> Mapping[str, object]:
        """Gives what the watch is to remember of it."""
        mine, store, owner = Grids(self.user), self.user.app.store, self.user.owner
        try:
            if (
                watch.reached == watch.cap
            ):  # Its cells keep their values, and say that they are old.
                await mine.check(self.grid_id, on_disk=False)
            elif (await mine.redefine(self.grid_id)).left:
                await fill(await self.allowance())
                return {"began": (await mine.get(self.grid_id)).begun_at, "retry_at": None}
            else:
                await store.write(news.tell, owner, self.grid_id)
                return {"problem": None, "retry_at": None}
        except (ConflictError, DatabaseDownError, NotFoundError):
            raise
        except PlanlearnError as error:
            await store.write(_report, owner, self.grid_id, "watch_stopped", str(error))
            if isinstance(error, RateLimitError):
                return {"retry_at": now() + timedelta(seconds=error.retry_after)}
            return {"retry_at": now() + RETRY}
        return {"retry_at": None}

    async def _fetch_pages(self, watch: StoredWatch) -> None:
        """Those of the library that the grid reads, and those from a search that it quotes. A page
        that cannot be fetched stays as it was."""
        app, owner = self.user.app, self.user.owner
        definition, read = await self._reading()
        pages = {one.source: one for one in read if one.path is None and is_url(one.source)}
        for link, page in pages.items():
            for skipped in (
                await (app.shared if page.shared else self.user).add_pages([link])
            ).skipped:
                app.report(Notice(str(skipped)))
        cells = (
            await app.store.read(cell_queries.shown_cells, self.grid_id) if definition.web else []
        )
        quotes = [(cell.key, one) for cell in cells for one in cell.evidence if is_url(one.source)]
        versions = dict[str, str]()
        for link in {one.source for _, one in quotes} - pages.keys():
            with suppress(PageError):
                versions[link] = await app.web.fetch_again(owner, link)
        outdated = {
            key: _outdate
            for key, one in quotes
            if versions.get(one.source) not in (None, one.version, watch.pages.get(one.source))
        }
        if outdated:
            await app.store.write(grids.change_cells, owner, self.grid_id, outdated)
        grid = await Grids(self.user).get(self.grid_id)
        is_open = outdated or grid.left or grid.outdated or "failed" in grid.counts
        again = {"seen": ""} if is_open else {}
        await self._note(pages=watch.pages | versions, scheduled_at=now(), looked_at=now(), **again)

    async def _roots(self) -> dict[str, list[str]]:
        """The nearest above each thing that the grid reads."""
        definition, read = await self._reading()
        named = [*(definition.reads or []), definition.folder if definition.on_disk else None]
        found = {}
        for library in (self.user.owner, SHARED):
            roots = set(await self.user.app.store.read(sources.root_paths, library))
            places = [*named, *(one.path for one in read if one.shared == (library == SHARED))]
            above = {next((at for at in upwards(one) if at in roots), "") for one in places if one}
            found[library] = sorted(roots if definition.reads is None else roots & above)
        return {library: roots for library, roots in found.items() if roots}

    async def _reading(self) -> tuple[Definition, list[Source]]:
        definition = await Grids(self.user).definition(self.grid_id)
        ids = (await Shelves.of(self.user, definition)).readable()
        every = {one.id: one for one in await self.user.library.sources()}
        return definition, [every[one] for one in (every if ids is None else every.keys() & ids)]

    async def _note(self, **fields: object) -> None:
        await self.user.app.store.write(watches.change, self.user.owner, self.grid_id, **fields)


def _outdate(cell: StoredCell) -> None:
    """As if a source in the library had changed."""
    cell.basis, cell.read_anew, cell.round = "a page that has changed", "", cell.round + 1


def _conclude(db: sa.Connection, owner: str, grid: Grid) -> StoredWatch:
    """Go on from how the watch's own filling ended."""
    watch, failed = watches.get(db, owner, grid.id), grid.counts.get("failed")
    outcome: dict[str, object]
    if watch.began != grid.begun_at or grid.message == STOPPED:
        outcome = {"problem": None}  # A person has stepped in.
    elif grid.left and grid.ran_out and grid.spent.tokens:
        outcome = {"retry_at": now()}  # One filling's limit may be less than the month's.
    elif grid.left and grid.ran_out:
        cap = f"${watch.monthly_cost:g} or {watch.monthly_tokens:,} tokens"
        waits = "It goes on next month, or when you raise the cap."
        said = f"Its cap for {now():%B %Y}, {cap}, does not cover what is left to do. {waits}"
        _report(db, owner, grid.id, "cap_reached", said)
        outcome = {"reached": watch.cap}
    elif grid.message or failed:
        said = grid.message or f"{counted(failed or 0, 'cell')} failed."
        _report(db, owner, grid.id, "watch_stopped", said)
        outcome = {"retry_at": now() + RETRY}
    else:
        outcome = {"problem": None}
    watches.change(db, owner, grid.id, began=None, **outcome)
    return watches.get(db, owner, grid.id)


def _report(db: sa.Connection, owner: str, grid_id: str, kind: InsightKind, problem: str) -> None:
    """Once, for as long as it lasts."""
    if watches.get(db, owner, grid_id).problem != problem:
        watches.change(db, owner, grid_id, problem=problem)
        watches.announce(db, owner, grid_id, kind, problem)
