"""One run's use of the web. Steps that want the same query or page share one request."""

import asyncio
import re
from collections.abc import Callable, Coroutine
from dataclasses import dataclass, field
from typing import Any

from planlearn.domain.source import Skipped
from planlearn.errors import OutageError
from planlearn.web.guard import PageError, SiteDownError, shown
from planlearn.web.search import Links, Searcher

PAGES_A_SEARCH, LINKS_TRIED = 4, 10
SEARCHES_A_RUN = 50


@dataclass
class Pages:
    read: dict[str, str] = field(default_factory=dict)
    """Source ids, by link."""
    skipped: list[Skipped] = field(default_factory=list)
    some_are_down: bool = False

    @property
    def why_skipped(self) -> str:
        return "; ".join(f"{skip.source}: {skip.reason}" for skip in self.skipped[:3])

    def raise_if_down(self) -> None:
        if self.some_are_down and not self.read:
            raise OutageError(f"No page could be fetched. {self.why_skipped}.")


class Visit:
    def __init__(self, searcher: Searcher, page: Callable[[str], Coroutine[Any, Any, str]]) -> None:
        self._searcher = searcher
        self._page = page
        self._searches: dict[str, asyncio.Task[Links]] = {}
        self._pages: dict[str, asyncio.Task[str]] = {}
        self.source_ids: set[str] = set()
        """Every page that the run has read so far."""

    async def search(self, query: str) -> Links | None:
        """None when the run has had its share of searches."""
        if query not in self._searches:
            if len(self._searches) >= SEARCHES_A_RUN:
                return None
            self._searches[query] = asyncio.create_task(self._searcher.search(query))
        return await self._searches[query]

    def has_tried(self, link: str) -> bool:
        return link in self._pages

    async def read(self, links: list[str]) -> Pages:
        """The first few that can be read. One that cannot gives its place to the next."""
        pages, waiting = Pages(), list(dict.fromkeys(links))[:LINKS_TRIED]
        while waiting and (wanted := PAGES_A_SEARCH - len(pages.read)):
            batch, waiting = waiting[:wanted], waiting[wanted:]
            for link in batch:
                if link not in self._pages:
                    self._pages[link] = asyncio.create_task(self._page(link))
            await asyncio.gather(*(self._pages[link] for link in batch), return_exceptions=True)
            for link in batch:
                self._sort(link, pages)
        return pages

    def _sort(self, link: str, pages: Pages) -> None:
        try:
            source_id = self._pages[link].result()
        except PageError as error:
            pages.skipped.append(Skipped(source=shown(link), reason=str(error)))
            pages.some_are_down |= isinstance(error, SiteDownError)
        else:
            pages.read[shown(link)] = source_id
            self.source_ids.add(source_id)


def links_in(task: str) -> list[str]:
    """Without the punctuation of the sentence around them."""
    links = [link.rstrip(".,;:!?'") for link in re.findall(r'https?://[^\s<>"”]+', task)]
    return [link if "(" in link else link.rstrip(")") for link in links]
