import pytest

from planlearn import Agent, Memory, Run
from tests.support.commands import cli_json
from tests.support.lowered_limits import spare_no_page_for_being_in_use
from tests.support.plans import REST, lookup, written
from tests.support.scripted_model import outlined
from tests.support.site import FEE, Reply, article

LIBRARY = {
    "contracts/northwind.md": "The annual fee for Northwind is €84,000.",
    "api.md": "# Security\n\nREST APIs must check the caller's token on every request.",
}


@pytest.fixture
def agent(folder):
    """In place of the example library, which takes longer to embed than these tests to run."""
    Agent().add(folder(LIBRARY))
    return Agent()


def searches(events):
    return [event.data for event in events if event.data.type == "web_read"]


def test_with_the_web_off_nothing_is_sent_and_an_empty_library_says_how(site, model):
    run = Agent().ask(FEE.format("Corvo"))
    assert (run.status, site.requests, run.plan.steps) == ("unanswered", [], [])
    assert "turn on the web" in run.answer


def test_what_the_library_answers_is_never_searched_for(site, agent):
    run = agent.ask(FEE.format("Northwind"), web=True)
    assert (run.status, site.requests) == ("answered", [])


def test_what_it_lacks_is_cited_from_a_page_that_stays_out_of_it(site, agent):
    listed = cli_json("sources", "list")
    *events, run = agent.stream(FEE.format("Corvo"), web=True)
    assert (run.short_answer, run.citations[0].source) == ("€58,200", f"{site.url}/corvo")
    (read,) = searches(events)
    assert (read.query, read.provider, len(read.pages)) == (FEE.format("Corvo"), "searxng", 1)
    assert cli_json("sources", "list") == listed
    found = cli_json("search", "The annual fee for Corvo", "-k", 1000)
    assert found
    assert not any(hit["source"].startswith("http") for hit in found)
    assert agent.ask(FEE.format("Corvo")).status == "unanswered"
    Agent("other").ask(FEE.format("Corvo"), web=True)
    assert len(site.asked("/corvo")) == 2


def test_one_plan_joins_a_document_and_a_page_and_replays(site, strong_agent, model):
    fees = [lookup(name, FEE.format(name), "number") for name in ("Northwind", "Corvo")]
    model.replies["WrittenPlan"] = written(*fees, {"calculate": {"expression": "{s1} - {s2}"}})
    task = "How much more does Northwind cost than {}?"
    run = strong_agent.ask(task.format("Corvo"), web=True)
    assert {cited.source for cited in run.citations} >= {
        "contracts/northwind.md",
        f"{site.url}/corvo",
    }
    again = strong_agent.ask(task.format("Tarn"), web=True)
    assert (run.short_answer, again.short_answer) == ("25,800 EUR", "64,250 EUR")
    assert again.plan.origin == "replayed"


async def test_a_page_is_cached_until_it_expires_and_a_cited_copy_outlives_it(
    site, open_user, monkeypatch
):
    user = open_user(web=True)
    first = await user.ask(FEE.format("Corvo"))
    site.pages["/corvo"] = article("Corvo", "The annual fee for Corvo is €126,500.")
    assert (await user.ask(FEE.format("Corvo"))).short_answer == "€58,200"
    spare_no_page_for_being_in_use(monkeypatch)
    impatient = open_user(web=True, web_cache_hours=0)
    assert (await impatient.ask(FEE.format("Corvo"))).short_answer == "€126,500"
    await impatient.ask("hi")
    with user.app.store.transaction(write=False) as db:
        assert db.exec_driver_sql("SELECT count(*) FROM passages").scalar() == 0
    assert "€58,200" in await user.library.text(first.citations[0].version)


def test_a_cached_page_is_not_used_once_its_domain_is_denied(site, monkeypatch):
    Agent().ask(FEE.format("Corvo"), web=True)
    monkeypatch.setenv("PLANLEARN_WEB_DENY", "127.0.0.1")
    run = Agent().ask(FEE.format("Corvo"), web=True)
    assert run.status == "unanswered"
    assert "is in web_deny" in run.answer


def test_a_link_that_cannot_be_read_gives_its_place_to_the_next(site):
    site.results = [*(f"/gone{n}" for n in range(5)), "/corvo"]
    *events, run = Agent().stream(FEE.format("Corvo"), web=True)
    assert run.short_answer == "€58,200"
    assert len(searches(events)[0].skipped) == 5


def test_a_link_in_the_task_is_read_before_the_library_or_any_search(site, agent, model):
    model.replies["Outline"] = outlined(kind="summary")
    run = agent.ask(f"Summarise {site.url}/corvo.", web=True)
    assert ({cited.source for cited in run.citations}, site.queries) == ({f"{site.url}/corvo"}, [])


def test_a_strong_model_searches_again_with_other_words(site, model, monkeypatch):
    monkeypatch.setenv("PLANLEARN_PROFILE", "large")
    model.replies["WrittenPlan"] = written(lookup("", "What is the annual fee?", "number"))
    model.replies["Rethought"] = {"thought": "", "query": "Corvo prices"}
    site.pages["/annual"] = article("Almanac", "Nothing here has a price in 2020.")
    run = Agent().ask("What is the annual fee?", web=True)
    assert (run.short_answer, site.queries[1:]) == ("€58,200", ["Corvo prices"])


def test_a_report_on_an_empty_library_searches_for_each_angle(site):
    site.pages["/versioning"] = article(
        "Versioning REST APIs",
        "Versioning of REST APIs should be visible in the path of a request.",
    )
    site.pages["/security"] = article(
        "Security of REST APIs", "Security for REST APIs must begin with TLS on every endpoint."
    )
    site.results = ["/versioning", "/security"]
    run = Agent().ask(REST, web=True)
    assert {cited.source for cited in run.citations} == {site.url + path for path in site.results}
    assert len(site.queries) == len(run.plan.steps)
    assert len(site.asked("/security")) == 1


def test_a_report_goes_on_from_the_library_when_search_is_down_and_says_so(
    site, strong_agent, model
):
    site.pages["/search"] = Reply(status=503)
    model.replies["WrittenPlan"] = written({"gather": {"topic": "REST APIs", "angle": "Security"}})
    run = strong_agent.ask(REST, web=True)
    assert (run.status, run.memories_learned) == ("answered", [])
    assert "The web could not be searched: searxng failed (503)." in run.notes


def test_an_outage_is_no_loss_for_a_pattern_and_the_run_resumes(site):
    Agent().ask(FEE.format("Corvo"), web=True)
    for path in ("/search", "/tarn"):
        working, site.pages[path] = site.pages[path], Reply(status=202)
        run = Run(**cli_json("ask", FEE.format("Tarn"), "--web"))
        assert (run.status, run.plan.origin) == ("failed", "replayed")
        assert "202" in run.error
        site.pages[path] = working
    assert [(memory.uses, memory.losses) for memory in Memory().all()] == [(0, 0)]
    assert Agent().resume(run).short_answer == "€19,750"
