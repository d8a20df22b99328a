"""What a caller over HTTP is told of a run, a verdict and a memory."""

import pytest

from tests.support.scripted_model import outdating

RUNS, MEMORIES = "/api/v1/runs", "/api/v1/memories"
NOTICE = "What is the notice period for Northwind?"


async def test_a_run_names_its_limit_and_a_retry_keeps_only_the_task_and_its_file(client, model):
    first = await client.ask(f"{NOTICE} Save it to a.md", sources=["contracts/northwind.md"])
    assert "It could read only 1 of your" in first["waiting_for"]["arguments"]["content"]
    model.calls.clear()
    path, once = f"{RUNS}/{first['id']}/retry", {"Idempotency-Key": "a"}
    (run_id,) = {(await client.post(path, json={}, headers=once)).json()["id"] for _ in range(2)}
    saved = (await client.finished(run_id))["waiting_for"]["arguments"]
    assert (saved["name"], model.called("Understanding")) == ("a.md", [])
    assert ("**45 days**" in saved["content"], "read only" in saved["content"]) == (True, False)


async def test_a_retry_goes_by_a_fact_as_it_is_now(client):
    (fact,) = (await client.ask("our carrier is Halden"))["memories_learned"]
    first = await client.ask("What is the annual fee for our carrier?")
    await client.patch(f"{MEMORIES}/{fact}", json={"text": "our carrier is Brightwater"})
    again = (await client.post(f"{RUNS}/{first['id']}/retry", json={})).json()
    assert first["short_answer"] == "€126,500"
    assert (await client.finished(again["id"]))["short_answer"] == "€58,200"


async def test_a_retry_and_a_draft_leave_a_conversations_wishes_in_force(client):
    await client.patch("/api/v1/learning", json={"paused": True})
    same = {"conversation_id": "c"}
    await client.ask("Always be brief", **same)
    first = await client.ask(NOTICE, **same)
    await client.ask("Halden has a fee.", verify=True, **same)
    again = (await client.post(f"{RUNS}/{first['id']}/retry", json={})).json()
    assert (await client.finished(again["id"]))["constraints"] == ["Always be brief"]


@pytest.mark.parametrize(("form", "struck"), [("md", "~~45 days~~"), ("html", "<s>45 days</s>")])
async def test_a_download_begins_with_the_correction(client, form, struck):
    path = f"{RUNS}/{(await client.ask(NOTICE))['id']}"
    await client.post(f"{path}/feedback", json={"verdict": "bad", "answer": "60 days"})
    report = (await client.get(f"{path}/report", params={"format": form})).text
    assert report.index("The right answer: 60 days") < report.index(struck)
    assert "(answered)" not in report


async def test_an_added_memory_names_the_one_that_it_replaces(client, model):
    model.replies["Outdated"] = lambda call: outdating(call, "Ghent", "Tartu")
    added = [
        await client.post(MEMORIES, json={"text": f"I live in {x}"}) for x in ("Tartu", "Ghent")
    ]
    assert [one.json()["notice"] for one in added] == [None, "It replaces “I live in Tartu”"]


@pytest.mark.parametrize(
    ("limit", "status"), [({"free_runs": 1}, 402), ({"rate_limit": "1/day"}, 429)]
)
async def test_past_its_limits_a_caller_has_no_model_and_loses_no_words(
    start, model, limit, status
):
    client = await start(**limit)
    run = await client.ask(NOTICE)
    model.calls.clear()
    assert (await client.post(MEMORIES, json={"text": "I live in Tartu"})).status_code == status
    for town in ("Tartu", "Ghent"):
        added = await client.post(MEMORIES, json={"text": f"I live in {town}", "kind": "fact"})
    assert added.json()["notice"].startswith("Any that it contradicts stays too.")
    noted = await client.post(
        f"{RUNS}/{run['id']}/feedback", json={"verdict": "good", "note": "Why"}
    )
    assert ("Learned a lesson: Why" in noted.json()["effects"], model.calls) == (True, [])
