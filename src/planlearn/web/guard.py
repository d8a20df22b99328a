"""Which addresses may be fetched. Links come from strangers, so each one is checked."""

import asyncio
import re
import socket
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from httpx2 import URL, InvalidURL

from planlearn.formats.reading import storable
from planlearn.text.words import shorten

Resolver = Callable[[str], Awaitable[list[str]]]
MAX_URL_CHARS = 2000

_NAT64 = ip_network("64:ff9b::/96")


class PageError(Exception):
    """The message completes "Skipped URL: ..."."""


class SiteDownError(PageError):
    """The page may well be there later."""


async def resolve(host: str) -> list[str]:
    found = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
    return list(dict.fromkeys(str(address[0]) for *_, address in found))


@dataclass(frozen=True)
class Guard:
    allow: Sequence[str] = ()
    deny: Sequence[str] = ()
    private: Sequence[str] = ()
    """Networks that may be reached although they are not public."""
    resolver: Resolver = resolve

    def checked(self, link: str, base: URL | None = None) -> URL:
        """The link without its fragment, if its form and its domain are allowed."""
        try:
            url = (base.join(link) if base else URL(link)).copy_with(fragment=None)
            names = {url.host.rstrip("."), url.raw_host.decode().rstrip(".")}
        except (InvalidURL, ValueError):
            raise PageError("it is not a valid address") from None
        if url.scheme not in ("http", "https") or not url.host:
            raise PageError("only http and https addresses are fetched")
        if url.userinfo:
            raise PageError("an address with a user name or password is not fetched")
        if len(str(url)) > MAX_URL_CHARS or not 0 < (url.port or 80) < 2**16:
            raise PageError("it is not a valid address")
        if _is_among(names, self.deny):
            raise PageError(f"{url.host} is in web_deny")
        if self.allow and not _is_among(names, self.allow):
            raise PageError(f"{url.host} is not in web_allow")
        return url

    async def addresses(self, url: URL) -> list[str]:
        """Where to connect. Looking the name up again could give an address that was not
        checked."""
        try:
            found = await self.resolver(url.raw_host.decode())
        except (OSError, UnicodeError):
            raise SiteDownError(f"the name {url.host} could not be looked up") from None
        for address in map(_unwrapped, found):
            allowed = any(address in ip_network(network) for network in self.private)
            if not _is_public(address) and not allowed:
                raise PageError(
                    f"{address} is not a public address; to allow it, put it in web_allow_private"
                )
        return found


def shown(link: str) -> str:
    """A link that may be malformed, as it can be stored and shown: short, and with no password."""
    return shorten(storable(re.sub(r"(?<=//)[^/]*@", "", link)), 300)


def _is_among(names: set[str], domains: Sequence[str]) -> bool:
    return any(f".{name}".endswith(f".{domain}") for name in names for domain in domains)


def _unwrapped(written: str) -> IPv4Address | IPv6Address:
    """An IPv6 address that only carries an IPv4 one is judged as that."""
    address = ip_address(written)
    if isinstance(address, IPv4Address):
        return address
    if address in _NAT64:
        return IPv4Address(address.packed[-4:])
    return address.ipv4_mapped or address.sixtofour or address


def _is_public(address: IPv4Address | IPv6Address) -> bool:
    site_local = isinstance(address, IPv6Address) and address.is_site_local
    return address.is_global and not (address.is_multicast or address.is_reserved or site_local)
