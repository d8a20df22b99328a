"""What one user's runs can read: adding it, embedding it and searching it."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from planlearn.app.example import example_files
from planlearn.config.outside import is_url
from planlearn.domain.run import MAX_TASK_CHARS
from planlearn.domain.source import Added, Hit, Scope
from planlearn.errors import UsageError
from planlearn.outputs import Outputs
from planlearn.progress import Notice
from planlearn.store import passages
from planlearn.text.words import counted

if TYPE_CHECKING:
    from planlearn.app.app import App
    from planlearn.library.library import Library
    from planlearn.tables.tables import Tables

EMBED_BEFORE_RUN_SECONDS = 20
"""A run waits this long for new passages to be embedded, then goes on by keyword for the rest."""
SKIPS_NAMED = 5


@dataclass(frozen=True)
class Reading:
    app: "App"
    owner: str

    @property
    def library(self) -> "Library":
        from planlearn.library.library import Library
        from planlearn.library.settling import Settling

        unwatched = Settling(set(), self.app.settings.settle_seconds)
        return Library(self.app.store, self.owner, self.app.settling.get(self.owner, unwatched))

    @property
    def tables(self) -> "Tables":
        from planlearn.tables.tables import Tables

        return Tables(self.app.store, Scope(self.owner, with_grids=True))

    @property
    def outputs(self) -> Outputs:
        return Outputs(self.app.store, self.owner, self.app.report)

    async def add(self, paths: Sequence[Path], password: str | None = None) -> Added:
        """Read files into the library. They can be found by keyword when this returns."""
        return await self.library.add(paths, self.app.report, password)

    async def add_pages(self, links: Sequence[str], added: Added | None = None) -> Added:
        """Fetch web pages into the library. Naming one is consent, so the web need not be on."""
        return await self.app.web.add(self.owner, links, added or Added())

    async def add_any(self, places: Sequence[str], password: str | None = None) -> Added:
        """Paths and links. With neither, the files that the library has are refreshed."""
        links = list(filter(is_url, places))
        files = [Path(place) for place in places if not is_url(place)]
        added = await self.add(files, password) if files or not links else Added()
        return await self.add_pages(links, added) if links else added

    async def add_example(self) -> Added:
        """As uploads, so that they do not depend on where planlearn is installed."""
        files = await asyncio.to_thread(example_files)
        return await self.library.upload(files, self.app.report, same_name="keep")

    async def prepare(self, sources: Sequence[Path] = ()) -> list[str] | None:
        """Read what has changed, and give the ids of the sources at these paths."""
        added = await self.add(sources)
        if sources:
            for line in added.left_out(SKIPS_NAMED):
                self.app.report(Notice(line))
        source_ids = await self.library.below(sources) if sources else None
        if left := await self.embed(source_ids, EMBED_BEFORE_RUN_SECONDS):
            waiting = f"{counted(left, 'passage')} can only be found by keyword so far"
            self.app.report(Notice(f"{waiting}. `planlearn add` embeds the rest."))
        return source_ids

    async def embed(
        self,
        source_ids: list[str] | None = None,
        seconds: float | None = None,
        *,
        long: bool = False,
    ) -> int:
        """Embed what is not yet, and with `long`, long documents too. Returns how many passages
        are left after `seconds`."""
        return await self.app.index.embed_pending(
            Scope.of(self.owner, source_ids), self.app.report, seconds, long=long
        )

    async def embedding_left(self) -> int:
        embedder = self.app.settings.embedder
        return await self.app.store.read(passages.count_unembedded, Scope(self.owner), embedder)

    async def search(self, query: str, limit: int, *, refresh: bool = True) -> list[Hit]:
        if not query.strip() or len(query) > MAX_TASK_CHARS:
            raise UsageError(f"A search query is 1 to {MAX_TASK_CHARS:,} characters.")
        if refresh:
            await self.add([])
        await self.app.index.load(self.app.report)
        return await self.app.index.glance(Scope(self.owner), query, limit)
