"""Asks one search service after another, until one has links."""

import asyncio
import re
import time
from collections.abc import Sequence
from dataclasses import dataclass, field

from planlearn.errors import OutageError
from planlearn.web.providers import EmptyPageError, Provider, SearchError

MAX_QUERY_CHARS, MAX_QUERY_WORDS = 400, 50
"""Brave refuses more."""
REST_SECONDS = 30
"""A provider that failed is left alone this long, so that each step does not wait for it."""

# A bang, SearXNG's language and timeout marks, DuckDuckGo's jump to a page, and "without".
_OPERATOR = re.compile(r"(?<!\S)(?:[!:<\\]|-(?!\d))+")


@dataclass(frozen=True)
class Links:
    provider: str
    urls: list[str]
    failures: list[str]
    """Why the providers before it were passed over."""


@dataclass
class _Queue:
    """One provider's queries, one at a time."""

    provider: Provider
    turn: asyncio.Lock = field(default_factory=asyncio.Lock)
    free_at: float = 0.0
    resting_until: float = 0.0
    failure: str = ""

    async def search(self, query: str) -> list[str]:
        async with self.turn:
            if time.monotonic() < self.resting_until:
                raise SearchError(self.failure)
            await asyncio.sleep(self.free_at - time.monotonic())
            try:
                return await self.provider.search(query)
            except EmptyPageError:  # Another query may fare better.
                raise
            except SearchError as error:
                self.resting_until, self.failure = time.monotonic() + REST_SECONDS, str(error)
                raise
            finally:
                self.free_at = time.monotonic() + self.provider.gap_seconds


class Searcher:
    def __init__(self, providers: Sequence[Provider]) -> None:
        self.names = [provider.name for provider in providers]
        self._queues = [_Queue(provider) for provider in providers]

    async def search(self, query: str) -> Links:
        """No links means that a provider said there are none. If none could say, it is an
        outage."""
        failures: list[str] = []
        nothing = None
        for queue in self._queues:
            name = queue.provider.name
            try:
                if urls := await queue.search(query):
                    return Links(name, urls, failures)
                nothing = Links(name, [], failures)
            except SearchError as error:
                failures.append(f"{name} {error}")
        if nothing is None:
            raise OutageError(f"The web could not be searched: {'; '.join(failures)}.")
        return nothing


def as_query(text: str) -> str:
    """The words alone, so that a task cannot redirect the search, and no more than are taken."""
    words = _OPERATOR.sub("", text).split()[:MAX_QUERY_WORDS]
    return " ".join(words)[:MAX_QUERY_CHARS]
