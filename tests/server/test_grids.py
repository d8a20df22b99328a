import asyncio

import pytest

from planlearn import Agent
from tests.support.hosting import hosting
from tests.support.http import Client

NOTICE = "Notice | What is the notice period for {supplier}?"
ROWS = {"columns": ["supplier"], "rows": [["Halden Freight"], ["Quillon Print"]]}
KEY = "sk-not-a-real-key"


async def make(client, **fields):
    made = await client.post("/api/v1/grids", json={"questions": [NOTICE], **ROWS} | fields)
    return f"/api/v1/grids/{made.raise_for_status().json()['id']}"


async def ended(client, path):
    async with asyncio.timeout(60):
        while (grid := await client.json(path))["status"] == "filling":  # noqa: ASYNC110
            await asyncio.sleep(0.05)
    return grid


@pytest.mark.usefixtures("database")
async def test_a_grid_is_made_filled_corrected_and_exported_by_its_owner_alone(client, model):
    sent = {"file": ("rows.csv", b"supplier\nHalden Freight\nQuillon Print\n")}
    assert (await client.post("/api/v1/grids/rows", files=sent)).json() == ROWS | {"notes": []}
    path = await make(client)
    assert model.calls == []
    assert (await client.post(f"{path}/fill", json={})).status_code == 202
    grid = await ended(client, path)
    assert [(cell["value"], cell["unit"]) for cell in grid["cells"]] == [(60, "day"), (30, "day")]
    await client.ask("hi")
    assert len(await client.json("/api/v1/runs")) == 3
    assert [run["task"] for run in await client.json("/api/v1/runs?cells=false")] == ["hi"]

    place = "{row_id}/{column_id}".format(**grid["cells"][1])
    await client.put(f"{path}/cells/{place}", json={"text": "=2 weeks"})
    news = await client.json(path, params={"since": grid["revision"]})
    assert (news["rows"], [cell["text"] for cell in news["cells"]]) == (None, ["=2 weeks"])
    exported = await client.get(f"{path}/export", params={"format": "csv"})
    assert exported.text.splitlines()[1:] == ["Halden Freight,60 days", "Quillon Print,'=2 weeks"]
    changed = await client.patch(path, json={"questions": [NOTICE, "Who runs {supplier}?"]})
    assert changed.json()["counts"] == {"answered": 2, "pending": 2}

    other = {"X-Planlearn-User": "other"}
    for method, below in [("GET", ""), ("DELETE", ""), ("POST", "/stop"), ("DELETE", "/cells/1/0")]:
        assert (await client.request(method, path + below, headers=other)).status_code == 404
    await client.delete(path)
    assert await client.json("/api/v1/grids") == []


async def test_rows_can_be_a_folder_of_the_library_and_wrong_input_stores_nothing(client):
    for wrong in ({"questions": ["Who runs {vendor}?"]}, {"rows": [["a", "b"]]}, {"folder": "x"}):
        refused = await client.post("/api/v1/grids", json={"questions": [NOTICE], **ROWS} | wrong)
        assert refused.status_code == 422
    assert await client.json("/api/v1/grids") == []
    path = await make(client, columns=None, rows=None, folder="contracts", questions=["Who signs?"])
    assert (await client.json(path))["rows"][0] == ["Brightwater", "brightwater.md"]


async def test_a_filling_is_one_run_to_the_rate_and_each_cell_is_a_free_run(start, model):
    client = await start(rate_limit="2/hour", free_runs="3")
    path = await make(client)
    assert (await client.post(f"{path}/fill", json={"budget": {"max_cost": 6}})).status_code == 422
    await client.post(f"{path}/fill", json={})
    before = await ended(client, path)

    refused = await client.post(f"{path}/fill", json={"redo_column": 0})
    assert refused.status_code == 402
    assert "takes 2 runs, and you have 1 left" in refused.json()["detail"]
    assert (await client.json(path))["cells"] == before["cells"]
    model.calls.clear()
    await client.post(f"{path}/fill", json={"redo_column": 0, "openai_api_key": KEY})
    assert (await ended(client, path))["counts"] == {"answered": 2}
    assert {call.key for call in model.calls} == {KEY}
    third = await client.post(f"{path}/fill", json={"redo_column": 0, "openai_api_key": KEY})
    assert third.status_code == 429


@pytest.mark.parametrize(
    ("limit", "checked"),
    [({"rate_limit": "2/hour"}, 1), ({"free_runs": 2}, 0), ({"free_runs": 3}, 2)],
    ids=str,
)
async def test_a_corrections_quote_is_checked_only_within_the_limits(start, model, limit, checked):
    client = await start(**limit)
    path = await make(client)
    await client.post(f"{path}/fill", json={})
    await ended(client, path)
    cells = []
    for row, text in enumerate(["60 days", "30 days"]):
        await client.put(f"{path}/cells/{row}/0", json={"text": None})
        model.calls.clear()
        cell = (await client.put(f"{path}/cells/{row}/0", json={"text": text})).json()
        cells.append((cell["text"], cell["confirmed"], bool(cell["evidence"]), bool(model.calls)))
    assert cells == [
        ("60 days", True, checked > 0, checked > 0),
        ("30 days", True, checked > 1, checked > 1),
    ]


async def test_a_server_takes_up_the_filling_that_another_left(start, stocked, model):
    arrived, release = model.hold(lambda call: True)
    async with hosting(stocked.app) as url, Client(url) as leaving:
        path = await make(leaving)
        await leaving.post(f"{path}/fill", json={})
        assert await asyncio.to_thread(arrived.wait, 60)
    release.set()
    (left,) = await Agent().grids_async()
    assert (left.status, left.counts.get("answered", 0)) == ("filling", 0)
    assert (await ended(await start(), path))["counts"] == {"answered": 2}


async def test_redoing_a_column_fills_no_other(client):
    path = await make(client)
    await client.post(f"{path}/fill", json={})
    await ended(client, path)
    await client.patch(path, json={"questions": [NOTICE, "Who runs {supplier}?"]})
    await client.post(f"{path}/fill", json={"redo_column": 0})
    assert (await ended(client, path))["counts"] == {"answered": 2, "pending": 2}
