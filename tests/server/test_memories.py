from tests.support.plans import OFFICE

MEMORIES, STRANGER = "/api/v1/memories", {"X-Planlearn-User": "stranger"}


async def test_a_memory_is_added_changed_moved_and_forgotten(client):
    added = await client.post(MEMORIES, json={"text": "I work at Corvo", "ttl_days": 9})
    path = f"{MEMORIES}/{added.json()['id']}"
    assert (added.status_code, added.json()["kind"]) == (201, "fact")
    assert (await client.patch(path, json={"text": "x"}, headers=STRANGER)).status_code == 404
    changed = (await client.patch(path, json={"text": "I work at Lumo", "pinned": True})).json()
    assert await client.json(MEMORIES, params={"q": "employer Lumo"}) == [changed]
    history = await client.json(f"{path}/history")
    assert [one["change"] for one in history] == ["created", "edited", "pinned"]
    export = {"file": (await client.get(f"{MEMORIES}/export")).content}
    imported = await client.post(f"{MEMORIES}/import", files=export, headers=STRANGER)
    assert imported.json() == {"added": 1, "known": 0, "conflicts": []}
    assert (await client.delete(path)).status_code == 204
    assert (await client.json(MEMORIES), len(await client.json(MEMORIES, headers=STRANGER))) == (
        [],
        1,
    )


async def test_a_change_that_is_partly_wrong_changes_nothing(client):
    run = await client.ask(OFFICE.format("Northwind"))
    path = f"{MEMORIES}/{run['memories_learned'][0]}"
    refused = await client.patch(path, json={"text": "Where is the owner?", "pinned": True})
    assert (refused.status_code, "{name}" in refused.json()["detail"]) == (422, True)
    assert (await client.json(path))["status"] == "candidate"
    await client.patch(path, json={"text": "Office for {name}, please"})
    assert (await client.ask("Office for Halden, please"))["short_answer"] == "Hamburg"


async def test_the_curve_counts_research_and_keeps_judged_runs_apart(client):
    runs = [await client.ask(task) for task in ("hi", *map(OFFICE.format, ("Northwind", "Halden")))]
    await client.post(f"/api/v1/runs/{runs[1]['id']}/feedback", json={"verdict": "bad"})
    curve = await client.json("/api/v1/learning/curve")
    assert (curve["runs"], curve["replayed"], curve["estimated_tokens_saved"]) == (2, 1, 330)
    points = [
        (one["success_rate"], one["answered_share"], one["tokens_a_task"], one["replayed_share"])
        for one in curve["points"]
    ]
    assert points == [(0, None, 550, 0), (None, 1, 220, 1)]


async def test_settings_deleting_and_erasing_reach_only_the_caller(start):
    client = await start(free_runs=2)
    await client.patch("/api/v1/learning", json={"keep_runs_days": 30})
    settings = (await client.patch("/api/v1/learning", json={"paused": True})).json()
    assert settings == {"paused": True, "keep_runs_days": 30}
    assert not (await client.json("/api/v1/learning", headers=STRANGER))["paused"]
    first, _ = [await client.ask("What is the fee for Halden?") for _ in range(2)]
    assert (await client.delete(f"/api/v1/runs/{first['id']}", headers=STRANGER)).status_code == 404
    await client.delete(f"/api/v1/runs/{first['id']}")
    await client.delete("/api/v1/account/data", headers=STRANGER)
    assert len(await client.json("/api/v1/runs")) == 1
    await client.delete("/api/v1/account/data", params={"library": True})
    assert await client.json("/api/v1/runs") == await client.json("/api/v1/sources") == []
    assert (await client.submit("hi")).status_code == 402
