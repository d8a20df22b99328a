import pytest

from tests.support.hosting import hosting
from tests.support.http import Client
from tests.support.site import FEE, Reply

KEY = "brave-key-0123"


@pytest.fixture
async def client(services_on_site, open_user, caplog):
    caplog.set_level("INFO")
    app = open_user(web=True, web_search="brave,searxng", brave_api_key=KEY).app
    async with hosting(app) as url, Client(url) as opened:
        await opened.post("/api/v1/sources/example")
        yield opened


async def test_the_web_is_used_as_a_run_says_and_a_refused_key_is_in_no_reply_log_or_table(
    site, client, home, caplog
):
    site.pages["/brave"] = Reply({"error": f"{KEY} is not valid"}, 401)
    assert (await client.ask(FEE.format("Corvo"), web=False))["status"] == "unanswered"
    assert site.requests == []
    assert (await client.ask(FEE.format("Corvo")))["short_answer"] == "€58,200"
    site.pages["/search"] = Reply(status=429)
    run = await client.ask(FEE.format("Tarn"))
    assert (run["status"], "brave refused access" in run["error"]) == ("failed", True)
    paths = ("account", "runs", "insights", f"runs/{run['id']}/events")
    replies = [(await client.get(f"/api/v1/{path}")).raise_for_status().text for path in paths]
    stored = [file.read_bytes() for file in home.glob("planlearn.db*")]
    logged_at_start = [record.getMessage() for record in caplog.get_records("setup")]
    assert KEY not in f"{replies}{stored}{caplog.text}{logged_at_start}"
