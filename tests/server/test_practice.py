import asyncio


async def test_practice_is_runs_that_count_against_the_callers_limits(start):
    client = await start(free_runs=3)
    for name in ("Globex", "Initech"):
        await client.ask(f"What is the annual fee for {name}?", strategy="single")
    other = {"X-Planlearn-User": "other"}
    assert await client.json("/api/v1/practice/due", headers=other) == []
    newest, oldest = await client.json("/api/v1/practice/due")
    (begun,) = (await client.post("/api/v1/practice", json={})).json()
    run = await client.finished(begun["run_id"])
    assert (run["task"], run["options"]["budget"]["max_cost"]) == (newest, 0.5)
    assert [task["outcome"] for task in await client.json("/api/v1/practice")] == ["not reached"]
    assert await client.json("/api/v1/practice/due") == [oldest]
    assert (await client.post("/api/v1/practice", json={})).status_code == 402
    assert (await client.submit("Why?", strategy="deepest")).status_code == 422


async def test_two_requests_at_once_practise_a_task_once(start, model):
    client = await start()
    await client.ask("What is the annual fee for Globex?", strategy="single")
    _, release = model.hold(lambda call: True)
    await asyncio.gather(*(client.post("/api/v1/practice", json={}) for _ in range(4)))
    release.set()
    assert len(await client.json("/api/v1/practice")) == 1
