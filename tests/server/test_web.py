from planlearn.library.web import providers
from tests.support.site import FEE, Reply

KEY = "brave-key-0123"


async def test_a_run_uses_the_web_as_it_says_or_else_as_the_setting_does(site, start):
    client = await start(web=True)
    assert (await client.ask(FEE.format("Corvo"), web=False))["status"] == "unanswered"
    assert site.requests == []
    run = await client.ask(FEE.format("Corvo"))
    quoted = await client.json(f"/api/v1/runs/{run['id']}/citations/1")
    assert quoted["citation"]["source"] == f"{site.url}/corvo"
    assert "two engineers" in quoted["after"]


async def test_a_refused_key_is_in_no_reply_log_or_table(site, start, home, monkeypatch, caplog):
    caplog.set_level("INFO")
    monkeypatch.setattr(providers, "BRAVE_URL", f"{site.url}/brave")
    site.pages["/brave"] = Reply({"error": f"{KEY} is not valid"}, 401)
    client = await start(web_search="brave", brave_api_key=KEY)
    run = await client.ask(FEE.format("Corvo"), web=True)
    assert (run["status"], "brave refused access" in run["error"]) == ("failed", True)
    paths = ("account", "runs", "insights", f"runs/{run['id']}/events")
    replies = [(await client.get(f"/api/v1/{path}")).raise_for_status().text for path in paths]
    stored = [file.read_bytes() for file in home.glob("planlearn.db*")]
    assert KEY not in f"{replies}{stored}{caplog.text}"
