"""One process's way to the web. Pages come out of it as stored sources."""

import asyncio
import hashlib
import threading
from collections.abc import Sequence
from datetime import timedelta
from functools import cached_property, partial
from pathlib import PurePosixPath

from planlearn.config.settings import Settings
from planlearn.domain.source import Added, Skipped
from planlearn.domain.stamps import now
from planlearn.formats import read
from planlearn.formats.reading import UnreadableError, decode
from planlearn.formats.split import split
from planlearn.store import cached, sources
from planlearn.store.database import Store
from planlearn.store.sources import NewDocument, SourceFile
from planlearn.web.fetch import Download, Fetcher
from planlearn.web.guard import Guard, PageError, shown
from planlearn.web.main_text import read_page
from planlearn.web.providers import choose_providers
from planlearn.web.search import Searcher
from planlearn.web.visit import Visit

PARALLEL_PAGES = 8


class Web:
    def __init__(self, store: Store, settings: Settings) -> None:
        self._store = store
        self._settings = settings
        self.fetcher = Fetcher(
            Guard(settings.web_allow, settings.web_deny, settings.web_allow_private),
            contact=settings.web_contact,
        )
        self._places = asyncio.Semaphore(PARALLEL_PAGES)

    @cached_property
    def searcher(self) -> Searcher:
        return Searcher(choose_providers(self._settings))

    def visit(self, owner: str) -> Visit:
        return Visit(self.searcher, partial(self._page, owner))

    async def _page(self, owner: str, link: str) -> str:
        """The id of the owner's cached copy, which is fetched if there is no fresh one."""
        guard = self.fetcher.guard
        key = str(guard.checked(link))
        since = now() - timedelta(hours=self._settings.web_cache_hours)
        if found := await self._store.read(cached.find, owner, key, since):
            source_id, ended_at = found
            guard.checked(ended_at)
            return source_id
        file, documents = await self._read(key)
        return await self._store.write(cached.put, owner, key, file.name, documents)

    async def fetch_again(self, owner: str, link: str) -> str:
        """In place of the owner's cached copy. Gives the version of its text."""
        file, documents = await self._read(link)
        await self._store.write(cached.put, owner, link, file.name, documents)
        return documents[0].version

    async def add(self, owner: str, links: Sequence[str], added: Added) -> Added:
        """Put pages in the owner's library in place of their earlier copies, and count them."""
        known = (await self._store.read(sources.files, owner)).values()
        for link in dict.fromkeys(links):
            try:
                file, documents = await self._read(link)
            except PageError as error:
                added.skipped.append(Skipped(source=shown(link), reason=str(error)))
                continue
            if file.reason:
                added.skipped.append(Skipped(source=file.name, reason=file.reason, in_part=True))
            if file in known:
                added.unchanged += 1
            else:
                await self._store.write(sources.put, owner, file, documents)
                added.added += 1
        return added

    async def _read(self, link: str) -> tuple[SourceFile, list[NewDocument]]:
        stop = threading.Event()
        try:
            async with self._places:
                return await asyncio.to_thread(_as_source, await self.fetcher.fetch(link), stop)
        finally:
            stop.set()


def _as_source(download: Download, stop: threading.Event) -> tuple[SourceFile, list[NewDocument]]:
    url, content = str(download.url), download.content
    stem = PurePosixPath(download.url.path).stem.strip(".") or download.url.host
    try:
        if download.charset and download.kind != "pdf":
            content = decode(content, download.charset).encode()
        if download.kind == "html":
            reading = read_page(stem, content, stop)
        else:
            reading = read(f"{stem}.{download.kind}", content, stop=stop)
    except UnreadableError as error:
        raise PageError(str(error)) from None
    split_up = (split(document, url) for document in reading.documents)
    if not (documents := [document for document in split_up if document.passages]):
        raise PageError("it has no text; a page that needs JavaScript cannot be read")
    # Of the text, since the markup around it changes with every visit.
    digest = hashlib.sha256("".join(document.text for document in documents).encode()).hexdigest()
    reason = reading.left_out and f"{reading.left_out}; the rest was read"
    size = sum(len(document.text) for document in documents)
    return SourceFile(url, None, size, "", digest, reason=reason), documents
