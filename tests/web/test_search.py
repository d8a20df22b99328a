"""Each service is played by the loopback site, in the shape of its documented replies."""

import json
from urllib.parse import parse_qs

import pytest

from planlearn import Agent
from tests.support.commands import cli
from tests.support.plans import lookup, written
from tests.support.site import FEE, Reply

TASK = FEE.format("Corvo")
BRAVE_KEY, TAVILY_KEY = "brave-key-0123", "tvly-key-0123"


@pytest.fixture
def found(site, services_on_site, monkeypatch):
    """Sets up every service, and gives the one page that each finds."""
    page = f"{site.url}/corvo"
    monkeypatch.setenv("BRAVE_API_KEY", BRAVE_KEY)
    monkeypatch.setenv("TAVILY_API_KEY", TAVILY_KEY)
    site.pages["/search"] = Reply({"results": [{"url": page}], "unresponsive_engines": []})
    site.pages["/brave"] = Reply({"type": "search", "web": {"results": [{"url": page}]}})
    site.pages["/tavily"] = Reply({"query": "q", "results": [{"url": page, "score": 0.9}]})
    site.pages["/ddg"] = f'<div class="result__body"><h2>T</h2><a href="{page}">Text</a></div>'
    return page


@pytest.fixture
def search(found, model, monkeypatch):
    """Asks with these services and a step for each question. Gives the run and its searches."""
    monkeypatch.setenv("PLANLEARN_PROFILE", "large")

    def search_(names, *questions):
        if names.startswith("ddgs:duckduckgo"):
            monkeypatch.delenv("DDGS_PROXY")
        monkeypatch.setenv("PLANLEARN_WEB_SEARCH", names)
        steps = [lookup("", question) for question in questions or [TASK]]
        every = [f"s{n}" for n in range(1, len(steps) + 1)]
        model.replies["WrittenPlan"] = written(*steps, answer_from=every)
        *events, run = Agent().stream(TASK, web=True, memory=False)
        return run, [event.data for event in events if event.data.type == "web_read"]

    return search_


def test_each_service_is_asked_in_its_own_way(site, search, found):
    query = 'annual fee & "tolls" #2 in Malmö'
    for name in ("searxng", "brave", "tavily", "ddgs:duckduckgo"):
        _, (read,) = search(name, query)
        assert (read.provider, read.pages) == (name, [found])
    (searxng,), (brave,), (tavily,), (ddg,) = map(
        site.asked, ("/search", "/brave", "/tavily", "/ddg")
    )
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
def test_a_rate_limit_in_any_guise_is_a_failure_with_a_fallback(
    site, search, found, name, path, reply, said
):
    site.pages[path] = reply
    _, (read,) = search(f"{name},tavily")
    assert (read.provider, read.pages) == ("tavily", [found])
    assert said in read.failures[0]


def test_when_all_fail_it_is_an_outage_that_quotes_no_key(site, search):
    site.pages["/brave"] = Reply({"error": f"bad key {BRAVE_KEY}"}, 401)
    site.pages["/tavily"] = Reply({"detail": {"error": TAVILY_KEY}}, 432)
    for _ in range(2):
        run, _ = search("brave,tavily")
        assert run.status == "failed"
        assert run.error == (
            "The web could not be searched: brave refused access (401); "
            "tavily says that the plan is used up (432)."
        )
    assert len(site.requests) == 2


def test_a_service_that_has_no_results_is_no_outage(site, search):
    site.pages["/brave"] = Reply({"type": "search", "query": {"original": "zzz"}})
    run, (read, *_) = search("brave")
    assert (run.status, read.provider, read.pages, read.skipped) == ("unanswered", "brave", [], [])


def test_the_services_that_are_set_up_come_before_ddgs(found, monkeypatch):
    monkeypatch.delenv("PLANLEARN_WEB_SEARCH")
    assert "for searxng, brave, tavily, ddgs:duckduckgo" in cli("ask", "hi", "--web").stderr


@pytest.mark.parametrize(
    ("names", "said"), [("bong", "bong"), ("ddgs:auto", "no engine"), ("brave", "BRAVE_API_KEY")]
)
def test_a_wrong_service_is_named(monkeypatch, names, said):
    monkeypatch.setenv("PLANLEARN_WEB_SEARCH", names)
    refused = cli("ask", "hi", "--web")
    assert refused.exit_code == 2 and said in refused.stderr


def test_a_query_has_no_operators_and_fits_every_service(site, search):
    marked = "!!g :fr \\annual fee\n-cars at -5 C++"
    search("searxng", marked, "annual fee " * 45, "annual fee " + "x" * 900)
    assert set(site.queries) == {
        "g fr annual fee cars at -5 C++",
        " ".join(["annual fee"] * 25),
        "annual fee ".ljust(400, "x"),
    }
