"""Ann shares fictional contracts' grids, and Bob and Cy review them."""

import asyncio
import io
import zipfile

import openpyxl
import pytest

from planlearn import Agent
from planlearn.errors import ConflictError
from tests.memory.test_erasure import on_disk
from tests.server.team import serving
from tests.server.test_grids import ended
from tests.support import leases
from tests.support.commands import cli_json

FEE = "Fee | What is the annual fee?"
DEALS = {
    "deals/arko.md": "# Arko\n\nThe annual fee is €84,000. From 2030 it is €90,000.",
    "deals/bolt.md": "# Bolt\n\nThe annual fee is €58,200.",
    "diary.md": "# Zanzibar\n\nThe annual fee of my club in Zanzibar is €12.",
}


@pytest.fixture
async def people(open_user, request):
    profile = getattr(request, "param", {})
    app = open_user(**profile, team=True, rate_limit="off", free_runs="off").app
    async with serving(app) as team:
        yield [await team.member(name) for name in ("ann", "bob", "cy")]


async def filled(client, files, **grid):
    if files:
        await client.post("/api/v1/sources", files=[("files", one) for one in files.items()])
    made = await client.post("/api/v1/grids", json=grid)
    await client.post(f"{(path := '/api/v1/grids/' + made.json()['id'])}/fill", json={})
    return path, await ended(client, path)


async def share(client, path, person, role):
    reply = await client.put(f"{path}/shares", json={"person": person, "role": role})
    return reply.raise_for_status().json()


async def deals(ann):
    path, grid = await filled(ann, DEALS, folder="deals", questions=[FEE])
    await share(ann, path, "bob", "review")
    return path, grid


async def story(client, path, row=0):
    history = (await client.json(path))["cells"][row]["history"]
    return [(one["did"], one["by"], one["value"], one["note"]) for one in history]


async def reviews_of(client):
    return [one["uses"] for one in await client.json("/api/v1/memories?kind=question")]


@pytest.mark.usefixtures("database")
async def test_a_share_opens_its_documents_until_it_is_taken_back(people):
    ann, bob, cy = people
    path, grid = await deals(ann)
    text = f"/api/v1/texts/{grid['cells'][0]['evidence'][0]['version']}"
    assert await share(ann, path, None, "view") == {
        "shares": [{"person": None, "role": "view"}, {"person": "bob", "role": "review"}],
        "team": ["bob", "cy"],
        "documents": ["deals/arko.md", "deals/bolt.md"],
    }
    for client, role in ((bob, "review"), (cy, "view")):
        (listed,) = await client.json("/api/v1/grids")
        assert (listed["shared_by"], listed["role"]) == ("ann", role)
        assert (await client.get(f"{text}/original")).text == DEALS["deals/arko.md"]
        assert await client.json("/api/v1/sources") == await client.json("/api/v1/runs") == []

    rows = {"row_ids": grid["row_ids"][:1]}
    assert (await bob.put(f"{path}/assignments", json=rows | {"person": "cy"})).status_code == 422
    await bob.put(f"{path}/assignments", json=rows | {"person": "bob"})
    news = await ann.json(path, params={"since": grid["revision"]})
    assert news["assigned"] == {grid["row_ids"][0]: "bob"}

    await share(ann, path, "bob", None)
    assert (await bob.put(f"{path}/cells/0/0", json={"text": "€1"})).status_code == 403
    assert (await ann.json(path))["assigned"] == {}
    await share(ann, path, None, None)
    assert [(await bob.get(one)).status_code for one in (path, text)] == [404, 404]
    assert await bob.json("/api/v1/grids") == []


async def test_a_grid_that_reads_the_whole_library_opens_only_what_it_quotes(people):
    ann, bob, _ = people
    with zipfile.ZipFile(archive := io.BytesIO(), "w") as files:
        files.writestr("corvo.md", "# Corvo\n\nThe annual fee is €19,750.")
        files.writestr("other.md", "# Other\n\nWe meet in Zanzibar.")
    path, grid = await filled(
        ann,
        DEALS | {"mail.zip": archive.getvalue()},
        columns=["firm"],
        rows=[["Corvo"], ["Nobody"]],
        questions=["What is the annual fee for {firm}?"],
    )
    assert "Zanzibar" in grid["cells"][1]["note"]
    assert (await share(ann, path, "bob", "review"))["documents"] == ["mail.zip"]
    text = f"/api/v1/texts/{grid['cells'][0]['evidence'][0]['version']}"
    assert [(await bob.get(text + below)).status_code for below in ("", "/original")] == [200, 404]

    guess = {"text": "€12", "quotes": ["The annual fee of my club"]}
    assert (await bob.put(f"{path}/cells/1/0", json=guess)).status_code == 422
    assert (await bob.put(f"{path}/cells/1/0", json={"text": "€12"})).json()["evidence"] == []
    await bob.delete(f"{path}/cells/1/0?restore=true")
    for below in ("", "/cells/1/0/nearest", "/export?format=json"):
        assert "Zanzibar" not in (await bob.get(path + below)).raise_for_status().text
    assert (await ann.put(f"{path}/cells/1/0", json=guess)).json()["evidence"]


@pytest.mark.usefixtures("database")
async def test_no_door_replaces_anothers_word_unseen_and_the_export_says_who_did_what(people):
    ann, bob, _ = people
    path, grid = await deals(ann)
    cell, stale = f"{path}/cells/0/0", Agent(user="ann").get_grid(grid["id"])
    await bob.put(cell, json={"text": "€90,000", "note": "=The later one."})

    verdict = f"/api/v1/runs/{grid['cells'][0]['run_id']}/feedback"
    for refused in (
        await ann.put(cell, json={"text": "€1", "edits": 0}),
        await ann.put(cell, json={"text": "€1"}),
        await ann.put(cell, json={"text": "€90,000", "note": "Mine.", "edits": 0}),
        await ann.delete(cell),
        await ann.post(verdict, json={"verdict": "good"}),
        await ann.post(verdict, json={"verdict": "bad", "answer": "€1"}),
    ):
        assert refused.status_code == 409 and "“€90,000” by bob" in refused.json()["detail"]
    with pytest.raises(ConflictError):
        await Agent(user="ann").confirm_async(stale, stale.cells[0], "€1")
    taken = await ann.post(f"{path}/reviewed", files={"file": ("old.csv", "name,Fee\nArko,€1\n")})
    assert "someone else has confirmed another" in taken.json()["notes"][0]
    assert await reviews_of(ann) == [1] and await reviews_of(bob) == []

    await ann.put(cell, json={"text": "€1", "edits": 1})
    await bob.delete(cell, params={"edits": 2, "restore": True})
    assert await story(bob, path) == (
        told := [
            ("filled", "scripted", "€84,000", ""),
            ("corrected", "bob", "€90,000", "=The later one."),
            ("corrected", "ann", "€1", ""),
            ("withdrew", "bob", "€1", ""),
        ]
    )
    book = openpyxl.load_workbook(io.BytesIO((await bob.get(f"{path}/export")).content))
    lines = list(book["History"].iter_rows(min_row=2, max_row=5))
    assert [tuple(one.value or "" for one in line[2:6]) for line in lines] == told
    assert all(line[5].data_type != "f" and line[6].is_date for line in lines)


async def replace(client, name, text):
    how = {"files": {"files": (name, text)}, "data": {"same_name": "replace"}}
    (await client.post("/api/v1/sources", **how)).raise_for_status()


async def test_nothing_is_confirmed_against_a_document_that_the_person_has_not_seen(people):
    ann, bob, _ = people
    path, grid = await deals(ann)
    cell, said = f"{path}/cells/0/0", {"text": "€84,000", "edits": 0}
    await replace(ann, "deals/arko.md", "# Arko\n\nThe annual fee is €30.")
    for _ in range(2):  # The first marks it.
        refused = await bob.put(cell, json=said)
        assert refused.status_code == 409 and "sources have changed" in refused.text
    await replace(ann, "deals/bolt.md", "# Bolt\n\nThe annual fee is €31.")
    news = await bob.json(path, params={"since": grid["revision"]})
    assert [(one["outdated"], one["confirmed"]) for one in news["cells"]] == [(True, False)] * 2

    await replace(ann, "deals/arko.md", "# Arko\n\nThe annual fee is €40.")
    await ann.post(f"{path}/fill", json={})
    filled_again = (await ended(ann, path))["cells"][0]
    said["edits"] = news["cells"][0]["edits"]
    assert (await bob.put(cell, json=said)).status_code == 409
    assert await reviews_of(ann) == []
    said = {"text": "€40", "edits": filled_again["edits"]}
    assert (await bob.put(cell, json=said)).json()["confirmed"]


async def test_another_quote_or_a_word_that_is_upheld_is_a_new_word(people):
    ann, bob, _ = people
    path, _ = await deals(ann)
    cell, same, other = f"{path}/cells/0/0", {"text": "€84,000"}, {"text": "€1"}
    await ann.put(cell, json=same)
    await bob.put(cell, json=same | {"quotes": ["From 2030"], "edits": 1})
    assert "by bob" in (await ann.put(cell, json=other | {"edits": 1})).json()["detail"]

    await replace(ann, "deals/arko.md", "# Arko\n\nThe annual fee is €30.")
    seen = {"edits": (await ann.json(path))["cells"][0]["edits"]}
    await ann.put(cell, json=same | seen)
    assert "by ann" in (await bob.put(cell, json=other | seen)).json()["detail"]
    assert [one[1] for one in await story(ann, path)] == ["scripted", "ann", "bob", "ann"]


async def test_a_guest_cannot_open_what_a_redacted_copy_has_replaced(people):
    ann, bob, _ = people
    _, grid = await deals(ann)
    await replace(ann, "deals/arko.md", "# Arko\n\nThe annual fee is €84,000.")
    text = f"/api/v1/texts/{grid['cells'][0]['evidence'][0]['version']}"
    assert [(await one.get(text)).status_code for one in (ann, bob)] == [200, 404]


async def test_a_reviewer_who_has_paused_learning_teaches_nothing(people):
    ann, bob, _ = people
    path, _ = await deals(ann)
    await bob.put(f"{path}/cells/0/0", json={"text": "€84,000"})
    await asyncio.to_thread(cli_json, "memory", "pause", "--user", "bob")
    await bob.put(f"{path}/cells/1/0", json={"text": "€58,200"})
    assert await reviews_of(ann) == [1]


async def test_another_grid_of_its_name_does_not_replace_a_shared_playbook(people):
    ann, bob, _ = people
    ids = []
    for question in (FEE, "Is it in Zanzibar?"):
        ids.append((await filled(ann, DEALS, folder="deals", questions=[question]))[1]["id"])
    saved = await ann.post("/api/v1/playbooks", json={"grid_id": ids[0]})
    await share(ann, f"/api/v1/playbooks/{saved.json()['id']}", "bob", "view")
    await ann.patch(f"/api/v1/grids/{ids[0]}", json={"questions": [FEE, "Who signs?"]})
    replies = [await ann.post("/api/v1/playbooks", json={"grid_id": one}) for one in ids]
    assert [one.status_code for one in replies] == [201, 422]
    (book,) = await bob.json("/api/v1/playbooks")
    assert [one["heading"] for one in book["questions"]] == ["Fee", "Who signs?"]


@pytest.mark.usefixtures("database")
async def test_erasing_a_reviewer_takes_their_name_their_notes_and_what_they_taught(people, home):
    ann, bob, _ = people
    path, _ = await deals(ann)
    gone, _ = await filled(ann, {}, folder="deals", questions=["Who signs?"])
    await share(ann, gone, "bob", "review")
    for one in (path, gone):
        await bob.put(f"{one}/cells/0/0", json={"text": "€90,000", "note": "Says Quuxley."})
    await ann.put(f"{path}/cells/1/0", json={"text": "€58,200"})
    await ann.delete(gone)
    assert sorted(await reviews_of(ann)) == [1, 2]

    await bob.delete("/api/v1/account/data")
    await ann.get(f"{path}/learning")
    assert sorted(await reviews_of(ann)) == [0, 1] and not on_disk(home, "quuxley")
    assert (await story(ann, path))[1] == ("corrected", "", "€90,000", "")
    await ann.put(f"{path}/cells/0/0", json={"text": "€90,000"})
    assert sorted(await reviews_of(ann)) == [0, 2]


async def test_a_removed_document_leaves_no_value_in_a_history_and_teaches_nothing(people, home):
    ann, bob, _ = people
    asked = {
        "columns": ["firm"],
        "rows": [["Bolt"]],
        "questions": ["What is the annual fee for {firm}?"],
    }
    path, _ = await filled(ann, DEALS, **asked)
    await share(ann, path, "bob", "review")
    await bob.put(f"{path}/cells/0/0", json={"text": "€58,200"})
    await bob.put(f"{path}/cells/0/0", json={"text": "€2"})
    assert await reviews_of(ann) == [1]
    (bolt,) = [one for one in await ann.json("/api/v1/sources") if "bolt" in one["source"]]
    await ann.delete(f"/api/v1/sources/{bolt['id']}")
    assert [one[2] for one in await story(bob, path)] == [None, None, "€2"]
    assert await reviews_of(ann) == [0]


@pytest.mark.slow
@pytest.mark.usefixtures("database")
async def test_those_who_join_a_playbook_learn_from_each_other_while_it_is_shared(people, tmp_path):
    ann, bob, cy = people
    paths = {}
    for client, numbers in ((ann, range(5)), (bob, range(5, 8)), (cy, range(8, 10))):
        files = [("files", (f"leases/lease{n:02}.txt", leases.lease(n))) for n in numbers]
        await client.post("/api/v1/sources", files=files)
        asked = {"folder": "leases", "questions": [leases.PETS, "type: yes_no"]}
        paths[client] = (
            f"/api/v1/grids/{(await client.post('/api/v1/grids', json=asked)).json()['id']}"
        )
        answers = leases.answers(tmp_path / "answers.jsonl", numbers).read_bytes()
        await client.post(f"{paths[client]}/reviewed", files={"file": ("a.jsonl", answers)})

    async def studied():
        """How many reviews each one's ranker is fitted to. It takes three with the clause."""
        found = [(await one.json(f"{paths[one]}/learning"))[0]["found"] for one in people]
        return [one and one["reviews"] for one in found]

    saving = {"grid_id": paths[ann].rpartition("/")[2]}
    book = f"/api/v1/playbooks/{(await ann.post('/api/v1/playbooks', json=saving)).json()['id']}"
    await share(ann, book, "bob", "review")
    await share(ann, book, "cy", "view")
    assert await studied() == [5, 3, None]
    for client in (bob, cy):
        await client.put(f"{book}/joined", json={"joined": True})
    await share(ann, book, "cy", "review")  # Cy agreed only to learn.
    await ann.post("/api/v1/playbooks", json=saving)
    assert await studied() == [8, 8, 10]

    await bob.delete(f"/api/v1/sources/{(await bob.json('/api/v1/sources'))[0]['id']}")
    assert await studied() == [7, 7, 9]
    await bob.delete("/api/v1/account/data")
    people.remove(bob)
    assert await studied() == [5, 7]
    await share(ann, book, "cy", None)
    assert await studied() == [5, None] and await cy.json("/api/v1/playbooks") == []


@pytest.mark.parametrize("people", [{"profile": "large"}], indirect=True)
async def test_a_playbook_shows_anothers_model_only_what_was_confirmed(people, model):
    ann, bob, _ = people
    files = DEALS | {"deals/club.md": DEALS["diary.md"]}
    path, grid = await filled(ann, files, folder="deals", questions=[FEE])
    await ann.put(f"{path}/cells/1/0", json={"text": "€58,200"})
    await ann.put(f"{path}/cells/2/0", json={"text": None})
    saved = await ann.post("/api/v1/playbooks", json={"grid_id": grid["id"]})
    await share(ann, book := f"/api/v1/playbooks/{saved.json()['id']}", None, "view")
    await bob.put(f"{book}/joined", json={"joined": True})

    shown = []
    for client in (ann, bob):
        model.calls.clear()
        new = {"new/corvo.md": "# Corvo\n\nThe annual fee is €19,750."}
        await filled(client, new, folder="new", questions=[FEE])
        shown.append([word in str(model.calls) for word in ("€58,200", "Zanzibar")])
    assert shown == [[True, True], [True, False]]
