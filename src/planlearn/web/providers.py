"""The search services. Each turns a query into links, best first."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

import httpx2
from pydantic import BaseModel, SecretStr, ValidationError

from planlearn.concurrency import abandonable
from planlearn.config.settings import Settings
from planlearn.errors import UsageError
from planlearn.models.endpoint import is_loopback

Reply = TypeVar("Reply", bound=BaseModel)

BRAVE_URL = "https://api.search.brave.com/res/v1/web/search"
TAVILY_URL = "https://api.tavily.com/search"
DDGS_ENGINES = ("duckduckgo", "brave", "mojeek", "yahoo", "wikipedia")
SEARCH_SECONDS = 15
GAP_SECONDS = 1.1
"""Brave's smallest plan takes one query a second, and engines block a scraper that is faster."""
LINKS = 10

_STATUSES = {
    **dict.fromkeys((202, 429), "is limiting the rate"),
    **dict.fromkeys((401, 403), "refused access"),
    **dict.fromkeys((402, 432, 433), "says that the plan is used up"),
}


class SearchError(Exception):
    """The message follows the provider's name. It never quotes a reply, which may hold the key."""


class EmptyPageError(SearchError):
    """A rate limit, or else a query with no results: an engine shows both alike."""


@dataclass(frozen=True)
class Provider:
    name: str
    search: Callable[[str], Awaitable[list[str]]]
    gap_seconds: float = 0.0


class _Link(BaseModel):
    url: str | None = None


class _Results(BaseModel):
    results: list[_Link]
    unresponsive_engines: list[Any] = []

    @property
    def links(self) -> list[str]:
        return [result.url for result in self.results if result.url]


class _BraveResults(BaseModel):
    type: str
    web: _Results = _Results(results=[])


def choose_providers(settings: Settings) -> list[Provider]:
    """Those that `web_search` names; without it, those that are set up, and then ddgs."""
    services = {
        "searxng": (_searxng, "searxng_url", 0.0),
        "brave": (_brave, "brave_api_key", GAP_SECONDS),
        "tavily": (_tavily, "tavily_api_key", 0.0),
    }
    set_up = [name for name, (_, setting, _) in services.items() if getattr(settings, setting)]
    providers = []
    for name in dict.fromkeys(settings.web_search or [*set_up, "ddgs"]):
        if name.partition(":")[0] == "ddgs":
            providers += _scrapers(name.partition(":")[2])
        elif name in set_up:
            search, setting, gap = services[name]
            providers.append(Provider(name, partial(search, getattr(settings, setting)), gap))
        elif name in services:
            raise UsageError(f"web_search names {name}, so set {services[name][1].upper()} too.")
        else:
            raise UsageError(
                f"web_search has no '{name}'. It takes {', '.join(services)}, ddgs and ddgs:ENGINE."
            )
    return providers


def _scrapers(named: str) -> list[Provider]:
    from ddgs.engines import ENGINES

    # Given a name that it does not know, ddgs would ask every engine that it has.
    known = ENGINES["text"]
    if named and named not in known:
        raise UsageError(f"ddgs has no engine '{named}'. It has {', '.join(sorted(known))}.")
    engines = [named] if named else [engine for engine in DDGS_ENGINES if engine in known]
    return [Provider(f"ddgs:{name}", partial(_ddgs, name), GAP_SECONDS) for name in engines]


async def _ddgs(engine: str, query: str) -> list[str]:
    from ddgs import DDGS
    from ddgs.exceptions import DDGSException

    search = partial(DDGS(timeout=SEARCH_SECONDS).text, query, backend=engine, max_results=LINKS)
    try:
        return [result["href"] for result in await abandonable(search) if result.get("href")]
    except DDGSException as error:
        # It says this of any status but 200 too, such as the 202 of DuckDuckGo's rate limit.
        if str(error) == "No results found.":
            raise EmptyPageError("sent an empty page, as it does at its rate limit") from None
        raise SearchError("could not be reached") from None


async def _searxng(address: SecretStr, query: str) -> list[str]:
    url = httpx2.URL(address.get_secret_value())
    path = url.path.rstrip("/").removesuffix("/search") + "/search"
    response = await _send(
        "GET",
        url.copy_with(path=path, userinfo=b""),
        params={"q": query, "format": "json"},
        auth=(url.username, url.password) if url.userinfo else None,
    )
    if response.status_code == 403:
        raise SearchError("refused access (403); is json among its search.formats?")
    found = _parsed(response, _Results)
    if found.unresponsive_engines and not found.links:
        raise EmptyPageError("got no answer from its engines")
    return found.links


async def _brave(key: SecretStr, query: str) -> list[str]:
    headers = {"X-Subscription-Token": key.get_secret_value(), "Accept": "application/json"}
    response = await _send("GET", BRAVE_URL, params={"q": query, "count": LINKS}, headers=headers)
    return _parsed(response, _BraveResults).web.links


async def _tavily(key: SecretStr, query: str) -> list[str]:
    headers = {"Authorization": f"Bearer {key.get_secret_value()}"}
    body = {"query": query, "max_results": LINKS}
    return _parsed(await _send("POST", TAVILY_URL, json=body, headers=headers), _Results).links


async def _send(method: str, url: httpx2.URL | str, **request: Any) -> httpx2.Response:
    use_proxy = not is_loopback(httpx2.URL(url).host)
    try:
        async with httpx2.AsyncClient(timeout=SEARCH_SECONDS, trust_env=use_proxy) as client:
            return await client.request(method, url, **request)
    except httpx2.HTTPError:
        raise SearchError("could not be reached") from None


def _parsed(response: httpx2.Response, shape: type[Reply]) -> Reply:
    if (status := response.status_code) != 200:
        raise SearchError(f"{_STATUSES.get(status, 'failed')} ({status})")
    try:
        return shape.model_validate_json(response.content)
    except ValidationError:
        raise SearchError("sent a page that is not a list of results") from None
