"""The resolver and the transport are stand-ins, so nothing here looks a name up or connects."""

import httpx2
import pytest

from planlearn.web.fetch import Fetcher
from planlearn.web.guard import Guard, PageError

PUBLIC = "11.22.33.44"


class Network:
    def __init__(self, names, redirects=None, **rules):
        self.names, self.redirects, self.sent = names, redirects or {}, []
        guard = Guard(resolver=self.resolve, **rules)
        self.fetch = Fetcher(guard, httpx2.MockTransport(self.answer)).fetch

    async def resolve(self, host):
        found = self.names.get(host, [host])
        return found() if callable(found) else found

    def answer(self, request):
        self.sent.append(request)
        if target := self.redirects.get(request.headers["Host"] + request.url.path):
            return httpx2.Response(302, headers={"Location": target})
        return httpx2.Response(200, html="<p>Hello.</p>")

    @property
    def reached(self):
        return {request.url.host for request in self.sent}


@pytest.mark.parametrize(
    "address",
    [
        *("127.0.0.1", "10.1.2.3", "172.16.0.9", "192.168.7.7", "169.254.7.7", "100.64.0.1"),
        *("0.0.0.0", "224.0.0.9", "::1", "::", "fe80::7", "fd00::7", "fec0::7", "::10.1.2.3"),
        *("::ffff:10.1.2.3", "64:ff9b::10.1.2.3", "2002:a01:203::1"),
    ],
)
async def test_an_address_that_is_not_public_is_refused_even_beside_one_that_is(address):
    network = Network({"a.example": [PUBLIC, address]})
    with pytest.raises(PageError, match=r"not a public address.*web_allow_private"):
        await network.fetch("https://a.example/")
    assert network.sent == []


@pytest.mark.parametrize("redirected", ["a.example/page", "a.example/robots.txt"])
@pytest.mark.parametrize("target", ["http://inner.example/", "http://10.1.2.3/", "//[fe80::7]/"])
async def test_every_redirect_is_checked(redirected, target):
    network = Network({"a.example": [PUBLIC], "inner.example": ["10.1.2.3"]}, {redirected: target})
    with pytest.raises(PageError, match="not a public address"):
        await network.fetch("https://a.example/page")
    assert network.reached == {PUBLIC}


async def test_the_connection_goes_to_the_checked_address_under_the_sites_name():
    network = Network({"a.example": [PUBLIC]})
    assert str((await network.fetch("https://a.example:8443/p?x=1#top")).url).endswith("/p?x=1")
    page = network.sent[-1]
    assert str(page.url) == f"https://{PUBLIC}:8443/p?x=1"
    assert (page.headers["Host"], page.extensions["sni_hostname"]) == (
        "a.example:8443",
        "a.example",
    )


async def test_a_name_that_turns_private_between_two_requests_is_refused():
    network = Network({"a.example": iter([[PUBLIC], ["10.1.2.3"]]).__next__})
    with pytest.raises(PageError, match="not a public address"):
        await network.fetch("https://a.example/")
    assert network.reached == {PUBLIC}


async def test_the_operator_can_allow_a_private_network_and_no_other():
    names = {"wiki.example": ["10.1.2.3"], "other.example": ["10.2.0.1"]}
    network = Network(names, private=["10.1.0.0/16"])
    assert (await network.fetch("http://wiki.example/")).content == b"<p>Hello.</p>"
    with pytest.raises(PageError, match="not a public address"):
        await network.fetch("http://other.example/")


@pytest.mark.parametrize(
    ("link", "reason"),
    [
        ("https://ads.a.example/", "in web_deny"),
        ("https://x.ADS.a.example./", "in web_deny"),
        ("https://nota.example/", "not in web_allow"),
        ("https://a.example/away", "not in web_allow"),
        ("file:///notes.txt", "only http and https"),
        ("https://me:pw@a.example/", "password"),
        ("https://a.example:99999/", "not a valid address"),
        ("https://a.example/\r\nX: 1", "not a valid address"),
        ("https://a.example/loop", "redirects more than 5 times"),
    ],
)
async def test_links_are_held_to_the_lists_and_to_their_form(link, reason):
    redirects = {"a.example/away": "https://b.example/", "a.example/loop": "/loop"}
    network = Network(
        {"a.example": [PUBLIC]}, redirects, allow=["a.example"], deny=["ads.a.example"]
    )
    with pytest.raises(PageError, match=reason):
        await network.fetch(link)
    assert {request.headers["Host"] for request in network.sent} <= {"a.example"}
