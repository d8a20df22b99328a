"""Downloads a page: past the guard at every hop, as robots.txt allows, within limits."""

import asyncio
import time
from collections.abc import AsyncIterator, Mapping
from contextlib import aclosing, asynccontextmanager
from dataclasses import dataclass
from importlib.metadata import version

import httpx2
from httpx2 import URL
from protego import Protego

from planlearn.web.guard import Guard, PageError, SiteDownError

AGENT = "planlearn"
PAGE_SECONDS, CONNECT_SECONDS = 30.0, 5.0
MAX_REDIRECTS = 5
MAX_TEXT_BYTES, MAX_PDF_BYTES = 5 * 10**6, 30 * 10**6
ROBOTS_BYTES = 512 * 1024
ROBOTS_SECONDS, ROBOTS_KEPT = 3600, 256

_KINDS = {
    **dict.fromkeys(("text/html", "application/xhtml+xml", ""), "html"),
    **dict.fromkeys(("application/pdf", "application/x-pdf", "application/octet-stream"), "pdf"),
    "text/plain": "txt",
    "text/markdown": "md",
}
_HEADERS = {
    "Accept": "text/html, application/pdf, text/*;q=0.8, */*;q=0.1",
    "Accept-Encoding": "gzip",
}


@dataclass(frozen=True)
class Download:
    url: URL
    """Where the redirects ended."""
    kind: str
    charset: str | None
    content: bytes


class Fetcher:
    """It sends no cookies and uses no proxy, which would hide the address connected to."""

    def __init__(
        self,
        guard: Guard,
        transport: httpx2.AsyncBaseTransport | None = None,
        contact: str | None = None,
    ) -> None:
        """`contact` tells a site how to reach whoever runs this, as Wikimedia's rules ask."""
        self.guard = guard
        self._agent = f"{AGENT}/{version('planlearn')}" + (f" ({contact})" if contact else "")
        self._is_anonymous = not contact
        # Connections are pooled by address. One that was kept could serve another name there,
        # whose certificate would then go unchecked.
        self._transport = transport or httpx2.AsyncHTTPTransport(
            limits=httpx2.Limits(max_keepalive_connections=0)
        )
        self._robots: dict[URL, tuple[float, Protego]] = {}

    async def fetch(self, link: str) -> Download:
        async with _in_time(), self._follow(self.guard.checked(link), ask_robots=True) as found:
            url, response = found
            if response.status_code == 403 and self._is_anonymous:
                raise PageError("the site answered 403; some ask for a contact, in web_contact")
            return await _download(url, response)

    async def post(self, link: str, headers: Mapping[str, str], content: bytes) -> httpx2.Response:
        """It follows no redirect, and reads no body."""
        async with _in_time():
            response = await self._send("POST", self.guard.checked(link), headers, content)
            await response.aclose()
        return response

    @asynccontextmanager
    async def _follow(
        self, url: URL, *, ask_robots: bool
    ) -> AsyncIterator[tuple[URL, httpx2.Response]]:
        for _hop in range(MAX_REDIRECTS + 1):
            if ask_robots and not (await self._rules(url)).can_fetch(str(url), AGENT):
                raise PageError("the site's robots.txt forbids it")
            async with aclosing(await self._send("GET", url, _HEADERS)) as response:
                if not response.has_redirect_location:
                    yield url, response
                    return
            url = self.guard.checked(response.headers["Location"], url)
        raise PageError(f"it redirects more than {MAX_REDIRECTS} times")

    async def _send(
        self, method: str, url: URL, headers: Mapping[str, str], content: bytes | None = None
    ) -> httpx2.Response:
        headers = {**headers, "User-Agent": self._agent, "Host": url.netloc.decode()}
        options = {"sni_hostname": url.raw_host.decode(), "timeout": {"connect": CONNECT_SECONDS}}
        problem = "it has no address"
        for address in await self.guard.addresses(url):
            pinned = url.copy_with(host=address)
            try:
                return await self._transport.handle_async_request(
                    httpx2.Request(
                        method, pinned, headers=headers, content=content, extensions=options
                    )
                )
            except (httpx2.ConnectError, httpx2.ConnectTimeout) as error:
                problem = str(error) or "no answer"
        raise SiteDownError(f"{url.host} could not be reached ({problem})")

    async def _rules(self, url: URL) -> Protego:
        """As RFC 9309 has it: no file allows everything, and a server's error nothing."""
        place = url.copy_with(raw_path=b"/robots.txt")
        expiry, rules = self._robots.get(place, (0.0, None))
        if rules is None or expiry < time.monotonic():
            async with self._follow(place, ask_robots=False) as (_, response):
                if _is_passing(response):
                    raise SiteDownError(f"its robots.txt answered {response.status_code}")
                content = await _body(response, ROBOTS_BYTES) if response.is_success else b""
            rules = Protego.parse(content[:ROBOTS_BYTES].decode("utf-8-sig", "replace"))
            self._robots[place] = time.monotonic() + ROBOTS_SECONDS, rules
            if len(self._robots) > ROBOTS_KEPT:
                del self._robots[next(iter(self._robots))]
        return rules


@asynccontextmanager
async def _in_time() -> AsyncIterator[None]:
    """Whatever goes wrong with the connection is a `PageError`."""
    try:
        async with asyncio.timeout(PAGE_SECONDS):
            yield
    except TimeoutError:
        raise SiteDownError(f"it did not arrive in {PAGE_SECONDS:g} seconds") from None
    except httpx2.DecodingError:
        raise PageError("its compression is damaged") from None
    except httpx2.TransportError as error:
        raise SiteDownError(f"the connection failed ({type(error).__name__})") from None


async def _download(url: URL, response: httpx2.Response) -> Download:
    if response.status_code != 200:
        error = SiteDownError if _is_passing(response) else PageError
        raise error(f"the site answered {response.status_code}")
    media_type = response.headers.get("Content-Type", "").partition(";")[0].strip().lower()
    if (kind := _KINDS.get(media_type)) is None:
        raise PageError("it is not HTML, PDF or text")
    limit = MAX_PDF_BYTES if kind == "pdf" else MAX_TEXT_BYTES
    declared = response.headers.get("Content-Length", "")
    too_long = declared.isdecimal() and int(declared) > limit
    if too_long or len(content := await _body(response, limit)) > limit:
        raise PageError(f"it is larger than the limit of {limit // 10**6} MB")
    if content.startswith(b"%PDF-"):
        kind = "pdf"
    elif media_type == "application/octet-stream":
        raise PageError("it is not HTML, PDF or text")
    return Download(url, kind, response.charset_encoding, content)


async def _body(response: httpx2.Response, limit: int) -> bytes:
    """Stops once past `limit`, counted after unpacking, which httpx2 does 1 MB at a time."""
    content = bytearray()
    async with aclosing(response.aiter_bytes()) as chunks:
        async for chunk in chunks:
            content += chunk
            if len(content) > limit:
                break
    return bytes(content)


def _is_passing(response: httpx2.Response) -> bool:
    return response.status_code in (202, 408, 429) or response.is_server_error
