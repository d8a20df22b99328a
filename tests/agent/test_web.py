from datetime import timedelta

import pytest

from planlearn.app import app as facade
from tests.support.plans import REST, lookup, written
from tests.support.site import FEE, Reply, article

LIBRARY = {
    "contracts/northwind.md": "The annual fee for Northwind is €84,000.",
    "api.md": "# Security\n\nREST APIs must check the caller's token on every request.",
}


@pytest.fixture
async def stocked(user, folder):
    """In place of the example library, which takes longer to embed than these tests to run."""
    await user.add([folder(LIBRARY)])
    return user


@pytest.fixture
def strong(stocked, open_user):
    return open_user(profile="large")


async def events(user, run, kind):
    return [event.data for event in await user.events(run.id) if event.data.type == kind]


async def test_with_the_web_off_nothing_is_sent_and_an_empty_library_says_how(site, user, model):
    run = await user.ask(FEE.format("Corvo"))
    assert (run.status, site.requests, run.plan.steps) == ("unanswered", [], [])
    assert "turn on the web" in run.answer


async def test_what_the_library_answers_is_never_searched_for(site, stocked):
    run = await stocked.ask(FEE.format("Northwind"), web=True)
    assert (run.status, site.requests) == ("answered", [])


async def test_what_it_lacks_is_cited_from_a_page_that_stays_out_of_it(site, stocked, open_user):
    listed = await stocked.library.sources()
    run = await stocked.ask(FEE.format("Corvo"), web=True)
    assert (run.short_answer, run.citations[0].source) == ("€58,200", f"{site.url}/corvo")
    (read,) = await events(stocked, run, "web_read")
    assert (read.query, read.provider, len(read.pages)) == (FEE.format("Corvo"), "searxng", 1)
    assert await stocked.library.sources() == listed
    found = await stocked.search("The annual fee for Corvo", 1000)
    assert found
    assert not any(hit.passage.source.startswith("http") for hit in found)
    assert (await stocked.ask(FEE.format("Corvo"))).status == "unanswered"
    await open_user("other").ask(FEE.format("Corvo"), web=True)
    assert len(site.asked("/corvo")) == 2


async def test_one_plan_joins_a_document_and_a_page_and_replays(site, strong, model):
    fees = [lookup(name, FEE.format(name), "number") for name in ("Northwind", "Corvo")]
    model.replies["WrittenPlan"] = written(*fees, {"calculate": {"expression": "{s1} - {s2}"}})
    task = "How much more does Northwind cost than {}?"
    run = await strong.ask(task.format("Corvo"), web=True)
    assert {cited.source for cited in run.citations} >= {
        "contracts/northwind.md",
        f"{site.url}/corvo",
    }
    again = await strong.ask(task.format("Tarn"), web=True)
    assert (run.short_answer, again.short_answer) == ("25,800 EUR", "64,250 EUR")
    assert again.plan.origin == "replayed"


async def test_a_page_is_cached_until_it_expires_and_a_cited_copy_outlives_it(
    site, open_user, monkeypatch
):
    user = open_user(web=True)
    first = await user.ask(FEE.format("Corvo"))
    site.pages["/corvo"] = article("Corvo", "The annual fee for Corvo is €126,500.")
    assert (await user.ask(FEE.format("Corvo"))).short_answer == "€58,200"
    monkeypatch.setattr(facade, "IN_USE", timedelta(0))
    impatient = open_user(web=True, web_cache_hours=0)
    assert (await impatient.ask(FEE.format("Corvo"))).short_answer == "€126,500"
    await impatient.ask("hi")
    with user.app.store.transaction(write=False) as db:
        assert db.exec_driver_sql("SELECT count(*) FROM passages").scalar() == 0
    assert "€58,200" in await user.library.text(first.citations[0].version)


async def test_a_cached_page_is_not_used_once_its_domain_is_denied(site, open_user):
    await open_user().ask(FEE.format("Corvo"), web=True)
    run = await open_user(web_deny="127.0.0.1").ask(FEE.format("Corvo"), web=True)
    assert run.status == "unanswered"
    assert "is in web_deny" in run.answer


async def test_a_link_that_cannot_be_read_gives_its_place_to_the_next(site, user):
    site.results = [*(f"/gone{n}" for n in range(5)), "/corvo"]
    run = await user.ask(FEE.format("Corvo"), web=True)
    assert run.short_answer == "€58,200"
    assert len((await events(user, run, "web_read"))[0].skipped) == 5


async def test_a_link_in_the_task_is_read_before_the_library_or_any_search(site, stocked, model):
    model.replies["Outline"] = {"kind": "summary", "names": [], "via": "", "find": "summary"}
    run = await stocked.ask(f"Summarise {site.url}/corvo.", web=True)
    assert ({cited.source for cited in run.citations}, site.queries) == ({f"{site.url}/corvo"}, [])


async def test_a_strong_model_searches_again_with_other_words(site, open_user, model):
    model.replies["WrittenPlan"] = written(lookup("", "What is the annual fee?", "number"))
    model.replies["Rethought"] = {"thought": "", "query": "Corvo prices"}
    site.pages["/annual"] = article("Almanac", "Nothing here has a price in 2020.")
    run = await open_user(profile="large").ask("What is the annual fee?", web=True)
    assert (run.short_answer, site.queries[1:]) == ("€58,200", ["Corvo prices"])


async def test_a_report_on_an_empty_library_searches_for_each_angle(site, user):
    site.pages["/versioning"] = article(
        "Versioning REST APIs",
        "Versioning of REST APIs should be visible in the path of a request.",
    )
    site.pages["/security"] = article(
        "Security of REST APIs", "Security for REST APIs must begin with TLS on every endpoint."
    )
    site.results = ["/versioning", "/security"]
    run = await user.ask(REST, web=True)
    assert {cited.source for cited in run.citations} == {site.url + path for path in site.results}
    assert len(site.queries) == len(run.plan.steps)
    assert len(site.asked("/security")) == 1


async def test_a_report_goes_on_from_the_library_when_search_is_down_and_says_so(
    site, strong, model
):
    site.pages["/search"] = Reply(status=503)
    model.replies["WrittenPlan"] = written({"gather": {"topic": "REST APIs", "angle": "Security"}})
    run = await strong.ask(REST, web=True)
    assert (run.status, run.memories_learned) == ("answered", [])
    assert "The web could not be searched: searxng failed (503)." in run.notes


async def test_an_outage_is_no_loss_for_a_pattern_and_the_run_resumes(site, open_user):
    await open_user().ask(FEE.format("Corvo"), web=True)
    for path in ("/search", "/tarn"):
        working, site.pages[path] = site.pages[path], Reply(status=202)
        run = await open_user().ask(FEE.format("Tarn"), web=True)
        assert (run.status, run.plan.origin) == ("failed", "replayed")
        assert "202" in run.error
        site.pages[path] = working
    user = open_user()
    assert [(memory.uses, memory.losses) for memory in await user.memory.newest()] == [(0, 0)]
    assert (await user.resume(run.id)).short_answer == "€19,750"
