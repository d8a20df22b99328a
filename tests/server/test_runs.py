import asyncio
from urllib.parse import quote

import pytest

from tests.support.http import Client, frames
from tests.support.plans import OFFICE, REST
from tests.support.scripted_model import understood

TASK = OFFICE.format("Northwind")


def second_step(call):
    return "Question: Which office" in call.prompt


async def stream(client, path, **options):
    return [frame async for frame in frames(await client.get(path, **options))]


async def test_a_run_is_accepted_followed_and_read(client):
    accepted = await client.submit(TASK)
    assert (accepted.status_code, accepted.json()["status"]) == (202, "queued")
    path = f"/api/v1/runs/{accepted.json()['id']}"
    events = await stream(client, f"{path}/events")
    assert [int(event["id"]) for event in events] == list(range(1, len(events) + 1))
    assert events[-1]["data"]["status"] == "answered"
    assert await stream(client, f"{path}/events", headers={"Last-Event-ID": "5"}) == events[5:]
    assert await stream(client, f"{path}/events", headers={"Last-Event-ID": events[-1]["id"]}) == []
    assert (await client.json(path))["short_answer"] == "Lisbon"
    source = await client.json(f"{path}/citations/1")
    assert source["before"].endswith("## Contacts\n\n")
    assert source["citation"]["quote"] in (await client.get(f"{path}/report?format=html")).text


async def test_hanging_up_does_not_stop_a_run(client, model):
    arrived, release = model.hold(second_step)
    run_id = (await client.submit(TASK)).json()["id"]
    async with client.stream("GET", f"/api/v1/runs/{run_id}/events") as response:
        await anext(frames(response))
    assert await asyncio.to_thread(arrived.wait, 60)
    midway = await client.json(f"/api/v1/runs/{run_id}")
    assert [step["status"] for step in midway["plan"]["steps"]] == ["done", "running"]
    release.set()
    assert (await client.finished(run_id))["short_answer"] == "Lisbon"


async def test_a_run_can_be_cancelled(client, model):
    arrived, release = model.hold(second_step)
    run_id = (await client.submit(TASK)).json()["id"]
    assert await asyncio.to_thread(arrived.wait, 60)
    assert (await client.post(f"/api/v1/runs/{run_id}/cancel")).json()["status"] == "cancelled"
    release.set()
    assert (await client.finished(run_id))["status"] == "cancelled"
    assert await client.json("/api/v1/memories") == []
    assert (
        await client.post(f"/api/v1/runs/{run_id}/reply", json={"openai_api_key": "k"})
    ).status_code == 409


async def test_drafts_go_only_to_those_who_ask_and_the_answer_is_checked(client, model):
    model.seconds_a_chunk = 0.02
    model.replies["Writing"] = {
        "claims": [{"text": "Keep 77 versions for ever and ever.", "notes": [1]}]
    }
    arrived, release = model.hold(lambda call: call.name == "Writing")
    run_id = (await client.submit(REST)).json()["id"]
    path = f"/api/v1/runs/{run_id}/events"
    async with (
        client.stream("GET", f"{path}?drafts=true") as drafted,
        client.stream("GET", path) as plain,
    ):
        assert await asyncio.to_thread(arrived.wait, 60)
        release.set()
        draft, changes = "", 0
        async for frame in frames(drafted):
            if frame["event"] == "draft":
                draft, changes = (
                    frame["data"].get("replace", draft) + frame["data"].get("append", ""),
                    changes + 1,
                )
        assert "draft" not in [frame["event"] async for frame in frames(plain)]
    assert changes > 1
    assert "Keep 77 versions" in draft
    assert "and ever. (not verified)" in (await client.finished(run_id))["answer"]


async def test_an_idempotency_key_makes_one_run_even_in_a_race(start):
    client = await start(free_runs=3)
    key = {"Idempotency-Key": "once"}
    replies = await asyncio.gather(*(client.submit(TASK, key) for _ in range(8)))
    assert len({reply.json()["id"] for reply in replies}) == 1
    assert (await client.json("/api/v1/account"))["free_runs_used"] == 1
    assert (await client.submit("Something else?", key)).status_code == 409


async def test_someone_elses_things_are_not_found(client):
    run = await client.ask(TASK)
    source = (await client.json("/api/v1/sources"))[0]["id"]
    insight = (await client.json("/api/v1/insights"))[0]["id"]
    client.headers["X-Planlearn-User"] = quote("名前")
    assert (await client.json("/api/v1/account"))["user"] == "名前"
    theirs = [
        *(
            ("GET", f"runs/{run['id']}{tail}")
            for tail in ("", "/events", "/report", "/citations/1")
        ),
        ("POST", f"runs/{run['id']}/cancel"),
        ("GET", f"conversations/{run['conversation_id']}"),
        ("DELETE", f"memories/{run['memories_learned'][0]}"),
        ("DELETE", f"sources/{source}"),
        ("POST", f"insights/{insight}/acknowledge"),
    ]
    for method, path in theirs:
        assert (await client.request(method, f"/api/v1/{path}")).status_code == 404, path
    for name in ("runs", "sources", "memories", "insights"):
        assert await client.json(f"/api/v1/{name}") == []
    assert (await client.submit(TASK, sources=[source])).status_code == 422


async def test_feedback_retires_a_pattern_and_pinning_overrules_it(client):
    run = await client.ask(TASK)
    judged = await client.post(f"/api/v1/runs/{run['id']}/feedback", json={"verdict": "bad"})
    assert judged.json()["feedback"] == {"verdict": "bad", "answer": None, "note": None}
    path = f"/api/v1/memories/{run['memories_learned'][0]}"
    assert (await client.json(path))["status"] == "retired"
    assert (await client.patch(path, json={"pinned": True})).json()["status"] == "pinned"
    assert (await client.delete(path)).status_code == 204
    assert await client.json("/api/v1/insights") == []


async def test_history_is_searched_by_task_and_answer(client):
    await client.ask(OFFICE.format("Quillon Print"))
    await client.ask(TASK)
    for words, answers in [("MALMÖ office", ["Malmö"]), ("office", ["Lisbon", "Malmö"]), ("%", [])]:
        assert [
            run["short_answer"] for run in await client.json("/api/v1/runs", params={"q": words})
        ] == answers


async def test_a_conversation_remembers_the_other_one_and_the_users_constraints(client, model):
    conversation = (await client.ask("From now on, answer in German."))["conversation_id"]
    tasks = [
        "Which has the higher annual fee, Northwind or Halden Freight?",
        OFFICE.format("Halden Freight"),
    ]
    for task in tasks:
        await client.ask(task, conversation_id=conversation)
    model.replies["Understanding"] = understood(("follow_up", TASK))
    run = await client.ask("and for the other one?", conversation_id=conversation)
    assert (run["question"], run["short_answer"], run["plan"]["origin"]) == (
        TASK,
        "Lisbon",
        "replayed",
    )
    model.replies["Understanding"] = understood(("follow_up", "Summarise the Northwind contract"))
    await client.ask("and what else?", conversation_id=conversation)
    assert "Lisbon" in model.called("Understanding")[-1].prompt
    assert "answer in German" in model.called("Writing")[-1].prompt
    assert len(await client.json(f"/api/v1/conversations/{conversation}")) == 5


async def test_an_insight_is_pushed_listed_and_acknowledged(client):
    async with client.stream("GET", "/api/v1/insights/events") as response:
        await client.ask(TASK)
        pushed = (await anext(frames(response)))["data"]
    assert await client.json("/api/v1/insights") == [pushed]
    assert (pushed["kind"], pushed["acknowledged_at"]) == ("pattern_learned", None)
    assert (await client.post(f"/api/v1/insights/{pushed['id']}/acknowledge")).json()[
        "acknowledged_at"
    ]


@pytest.mark.parametrize("key", [None, "sk-own-secret-key"])
async def test_a_restart_resumes_a_run_and_an_own_key_is_asked_for_again(
    serve, model, home, monkeypatch, key
):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-server")
    monkeypatch.setenv("PLANLEARN_FREE_RUNS", "3")
    arrived, release = model.hold(second_step)
    server = serve()
    async with Client(server.url) as client:
        await client.post("/api/v1/sources/example")
        run_id = (await client.submit(TASK, openai_api_key=key)).json()["id"]
        assert await asyncio.to_thread(arrived.wait, 60)
    server.kill()
    release.set()
    async with Client(serve().url) as client:
        if key:
            assert (await client.finished(run_id))["status"] == "waiting"
            await client.post(f"/api/v1/runs/{run_id}/reply", json={"openai_api_key": key})
        assert (await client.finished(run_id))["short_answer"] == "Lisbon"
        assert (await client.json("/api/v1/account"))["free_runs_used"] == (0 if key else 1)
    assert [second_step(call) for call in model.calls] == [False] * 4 + [True] * 2
    assert {call.key for call in model.calls} == {key or "sk-server"}
    assert not any(b"sk-" in path.read_bytes() for path in home.glob("planlearn.db*"))


async def test_a_server_takes_over_from_one_that_died_and_runs_nothing_twice(
    serve, start, model, quick_takeover
):
    arrived, release = model.hold(second_step)
    dying, client = serve(), await start()
    async with Client(dying.url) as other:
        run_id = (await other.submit(TASK)).json()["id"]
    assert await asyncio.to_thread(arrived.wait, 60)
    dying.kill()
    release.set()
    assert (await client.finished(run_id))["short_answer"] == "Lisbon"
    assert [second_step(call) for call in model.calls] == [False] * 4 + [True] * 2
