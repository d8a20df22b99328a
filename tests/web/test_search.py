"""Each service is played by the loopback site, in the shape of its documented replies."""

import json
from urllib.parse import parse_qs

import pytest
from ddgs.engines import ENGINES

from planlearn.errors import OutageError, UsageError
from planlearn.web import providers
from planlearn.web.search import as_query
from tests.support.site import Reply

FOUND = "https://found.example/"
BRAVE_KEY, TAVILY_KEY = "brave-key-0123", "tvly-key-0123"


@pytest.fixture
def searcher(site, open_user, monkeypatch):
    monkeypatch.setattr(providers, "BRAVE_URL", f"{site.url}/brave")
    monkeypatch.setattr(providers, "TAVILY_URL", f"{site.url}/tavily")
    monkeypatch.setattr(providers, "GAP_SECONDS", 0)
    monkeypatch.setattr(ENGINES["text"]["duckduckgo"], "search_url", f"{site.url}/ddg")
    monkeypatch.setenv("BRAVE_API_KEY", BRAVE_KEY)
    monkeypatch.setenv("TAVILY_API_KEY", TAVILY_KEY)
    site.pages["/search"] = Reply({"results": [{"url": FOUND}], "unresponsive_engines": []})
    site.pages["/brave"] = Reply({"type": "search", "web": {"results": [{"url": FOUND}]}})
    site.pages["/tavily"] = Reply({"query": "q", "results": [{"url": FOUND, "score": 0.9}]})
    site.pages["/ddg"] = f'<div class="result__body"><h2>T</h2><a href="{FOUND}">Text</a></div>'

    def with_(names):
        if names.startswith("ddgs:duckduckgo"):
            monkeypatch.delenv("DDGS_PROXY")
        return open_user(web_search=names).app.web.searcher

    return with_


async def test_each_service_is_asked_in_its_own_way(site, searcher):
    query = 'fees & "tolls" #2 in Malmö'
    for name in ("searxng", "brave", "tavily", "ddgs:duckduckgo"):
        assert (await searcher(name).search(query)).urls == [FOUND]
    searxng, brave, tavily, ddg = site.requests
    assert searxng.query == {"q": query, "format": "json"}
    assert (brave.query["q"], brave.headers["X-Subscription-Token"]) == (query, BRAVE_KEY)
    assert json.loads(tavily.body)["query"] == query
    assert tavily.headers["Authorization"] == f"Bearer {TAVILY_KEY}"
    assert parse_qs(ddg.body)["q"] == [query]


@pytest.mark.parametrize(
    ("name", "path", "reply", "said"),
    [
        ("ddgs:duckduckgo", "/ddg", Reply("<p>Wait</p>", 202), "rate limit"),
        ("ddgs:duckduckgo", "/ddg", Reply(""), "rate limit"),
        ("searxng", "/search", Reply(status=202), "limiting the rate"),
        ("searxng", "/search", Reply(""), "not a list of results"),
        ("searxng", "/search", Reply(status=403), "search.formats"),
        (
            "searxng",
            "/search",
            Reply({"results": [], "unresponsive_engines": [["a", "b"]]}),
            "no a",
        ),
        ("brave", "/brave", Reply(status=429), "limiting the rate"),
        ("brave", "/brave", Reply({}), "not a list of results"),
    ],
)
async def test_a_rate_limit_in_any_guise_is_a_failure_with_a_fallback(
    site, searcher, name, path, reply, said
):
    site.pages[path] = reply
    links = await searcher(f"{name},tavily").search("tolls")
    assert (links.provider, links.urls) == ("tavily", [FOUND])
    assert said in links.failures[0]


async def test_when_all_fail_it_is_an_outage_that_quotes_no_key(site, searcher):
    site.pages["/brave"] = Reply({"error": f"bad key {BRAVE_KEY}"}, 401)
    site.pages["/tavily"] = Reply({"detail": {"error": TAVILY_KEY}}, 432)
    both = searcher("brave,tavily")
    for _ in range(2):
        with pytest.raises(OutageError) as raised:
            await both.search("tolls")
        assert str(raised.value) == (
            "The web could not be searched: brave refused access (401); "
            "tavily says that the plan is used up (432)."
        )
    assert len(site.requests) == 2


async def test_a_service_that_has_no_results_is_no_outage(site, searcher):
    site.pages["/brave"] = Reply({"type": "search", "query": {"original": "zzz"}})
    assert (await searcher("brave").search("zzz")).urls == []


def test_the_services_that_are_set_up_come_before_ddgs(searcher):
    assert searcher("").names[:4] == ["searxng", "brave", "tavily", "ddgs:duckduckgo"]


@pytest.mark.parametrize(
    ("names", "said"), [("bong", "bong"), ("ddgs:auto", "no engine"), ("brave", "BRAVE_API_KEY")]
)
def test_a_wrong_service_is_named(open_user, names, said):
    with pytest.raises(UsageError, match=said):
        _ = open_user(web_search=names).app.web.searcher


def test_a_query_has_no_operators_and_fits_every_service():
    assert as_query("!!g :fr \\tolls\n-cars at -5 C++") == "g fr tolls cars at -5 C++"
    assert len(as_query("word " * 90).split()) == 50
    assert len(as_query("x" * 900)) == 400
