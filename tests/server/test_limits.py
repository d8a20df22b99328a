import asyncio
from collections import Counter

import pytest

from tests.support.scripted_model import error

TASK = "What is the annual fee for Halden?"


async def race(client, count, task="hi"):
    replies = await asyncio.gather(*(client.submit(task) for _ in range(count)))
    return Counter(reply.status_code for reply in replies)


async def test_the_rate_limit_holds_in_a_race_and_across_servers(start):
    first, second = [await start(rate_limit="5/minute;20/day") for _ in range(2)]
    counts = await asyncio.gather(race(first, 20), race(second, 20))
    assert sum(counts, Counter()) == {202: 5, 429: 35}
    refused = await first.submit("hi")
    assert refused.json() == {"error": "Rate limit exceeded: 5 per minute"}
    assert 0 < int(refused.headers["Retry-After"]) <= 60
    assert (await first.submit("hi", {"X-Planlearn-User": "other"})).status_code == 202


async def test_the_windows_slide(start, set_clock):
    client = await start(rate_limit="2/minute;3/day")

    async def at(seconds):
        set_clock(seconds=seconds)
        reply = await client.submit("hi")
        return reply.headers.get("Retry-After", reply.status_code)

    moments = [0, 50, 55, 61, 200, 86_401]
    assert [await at(seconds) for seconds in moments] == [202, 202, "5", 202, "86200", 202]


async def test_the_quota_holds_in_a_race_and_an_own_key_spends_none(start):
    client = await start(free_runs=3)
    assert await race(client, 20, TASK) == {202: 3, 402: 17}
    assert (
        (await client.submit("hi", openai_api_key=" "))
        .json()["detail"]
        .startswith("Free usage limit")
    )
    assert (await client.ask(TASK, openai_api_key="sk-own"))["short_answer"] == "€126,500"
    assert (await client.json("/api/v1/account"))["free_runs_used"] == 3


@pytest.mark.usefixtures("database")
async def test_no_free_run_is_spent_on_thanks_or_an_outage_and_none_is_erased(start, model):
    async def used():
        return (await client.json("/api/v1/account"))["free_runs_used"]

    client = await start(free_runs=1)
    assert ((await client.ask("hi"))["status"], await used()) == ("answered", 0)
    model.intercept = lambda call: None if call.name == "Understanding" else error(401, "Down")
    assert ((await client.ask(TASK))["status"], await used()) == ("failed", 0)
    model.intercept = lambda _call: None
    assert ((await client.ask(TASK))["short_answer"], await used()) == ("€126,500", 1)
    await client.delete("/api/v1/account/data")
    assert (await used(), (await client.submit(TASK)).status_code) == (1, 402)


async def test_a_wrong_field_is_named_in_words(client):
    refused = await client.patch("/api/v1/learning", json={"keep_runs_days": 0})
    said = "The keep runs days cannot be used: it should be greater than or equal to 1."
    assert refused.json() == {"detail": said}
    assert (await client.post("/api/v1/runs", json={})).json() == {"detail": "The task is missing."}


async def test_one_person_on_their_own_machine_has_no_limits(client):
    assert [(await client.ask("hi"))["status"] for _ in range(7)] == ["answered"] * 7


async def test_a_users_key_serves_only_their_run_and_never_falls_back(start, model):
    client = await start(openai_api_key="sk-server")
    model.intercept = lambda call: (
        error(401, f"Bad key {call.key}") if call.key == "sk-bad" else None
    )
    failed = await client.ask(TASK, openai_api_key="sk-bad")
    assert (failed["status"], [call.key for call in model.calls]) == ("failed", ["sk-bad"])
    await client.ask(TASK)
    assert {call.key for call in model.calls[1:]} == {"sk-server"}
    replies = [
        await client.get("/api/v1/runs"),
        await client.get("/api/v1/account"),
        await client.post("/api/v1/runs", json={"openai_api_key": "sk-bad"}),
        await client.submit(TASK, openai_api_key="sk-bad\nX: y"),
    ]
    assert [reply.status_code for reply in replies] == [200, 200, 422, 422]
    assert not any("sk-" in reply.text for reply in replies)


async def test_a_user_can_queue_only_so_many_runs(client, model):
    _, release = model.hold(lambda call: True)
    statuses = [(await client.submit(TASK)).status_code for _ in range(11)]
    release.set()
    assert statuses == [202] * 10 + [429]


async def test_bodies_and_uploads_have_limits(client):
    async def endless():
        for _ in range(40):
            yield b" " * 50_000

    as_json = {"Content-Type": "application/json"}
    assert (
        await client.post("/api/v1/runs", content=b" " * 1_000_001, headers=as_json)
    ).status_code == 413
    assert (
        await client.post("/api/v1/runs", content=endless(), headers=as_json)
    ).status_code == 413
    many = [("files", (f"{n}.md", b"x")) for n in range(201)]
    assert "limit of 200" in (await client.post("/api/v1/sources", files=many)).text
    assert "too long" in (await client.submit("x" * 4001)).text


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:1234"}, 202),
        ({"Host": "[::1]:1234", "Origin": "http://[::1]:1234"}, 202),
        ({"Origin": "http://front.test:3000"}, 202),
        ({"Host": "rebound.test"}, 403),
        ({"Host": "localhost.evil.test"}, 403),
        ({"Origin": "http://evil.test"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
    ],
    ids=str,
)
async def test_a_web_page_cannot_drive_the_server(start, headers, status):
    client = await start(frontend_url="http://front.test:3000/")
    reply = await client.submit("hi", headers)
    assert reply.status_code == status
    allowed = reply.headers.get("access-control-allow-origin")
    assert allowed == ("http://front.test:3000" if "front" in str(headers) else None)
    assert len(await client.json("/api/v1/runs")) == (status == 202)


async def test_a_chat_front_end_is_refused_in_the_shape_that_it_shows(start):
    reply = await (await start()).post("/v1/chat/completions", content=b" " * (10**6 + 1))
    assert reply.status_code == 413
    assert "larger than the limit" in reply.json()["error"]["message"]
