import json

import numpy as np
import pytest

from planlearn.memory import finder, matrix
from planlearn.store import cues


async def near(user, text):
    await user.memory.embed()
    found = await user.app.finder.near(user.owner, text, ["fact"], 0.4, 1)
    return [one.memory.text for one in found]


@pytest.mark.usefixtures("database")
async def test_it_follows_another_process_and_reads_only_what_is_new(user, open_user, monkeypatch):
    other, read, add = open_user(), [], matrix.Matrix.add
    boiler = await other.memory.add("The boiler was serviced in March")
    await other.memory.add("The cat sleeps upstairs")
    monkeypatch.setattr(matrix.Matrix, "add", lambda one, rows: read.extend(rows) or add(one, rows))
    assert await near(user, "heating maintenance") == [boiler.text]
    await other.memory.change(boiler.id, text="The furnace was repaired in May")
    await other.memory.embed()
    assert await near(user, "heating maintenance") == ["The furnace was repaired in May"]
    await other.memory.forget(boiler.id)
    assert await near(user, "heating maintenance") == []
    assert len(read) == (0 if user.app.store.conninfo else 3)  # PostgreSQL does its own search.


async def test_many_deleted_cues_cannot_crowd_out_a_live_one(user, monkeypatch):
    monkeypatch.setattr(finder, "CUES_A_MEMORY", 1)
    for number in range(2 * finder.TRIES_BEFORE_RELOAD):
        await user.memory.add(f"Boiler {number} was serviced")
    assert await near(user, "boiler serviced")
    await user.erase()
    await user.memory.add("The furnace was repaired")
    assert await near(user, "boiler serviced") == ["The furnace was repaired"]


async def test_the_standing_preferences_are_the_pinned_and_the_newest(user):
    added = [await user.memory.add(f"Always mention rule {number}") for number in range(13)]
    await user.memory.change(added[0].id, pinned=True)
    await user.memory.add(added[1].text)
    found = await user.app.finder.anchored(user.owner, "anything")
    assert {one.id for one in found} == {one.id for one in [*added[:2], *added[5:]]}


@pytest.mark.usefixtures("database")
async def test_anchors_are_found_wherever_they_stand_and_however_they_overlap(user):
    subjects = ["our car", "our carrier", "our cart", "my 名前", "our"]
    plan = {"steps": [], "success_criteria": [], "tool_versions": {}}
    for subject in subjects:
        pattern = plan | {"wordings": [subject], "answer_from": [subject]}
        row = {"kind": "pattern", "text": subject, "pattern": pattern}
        await user.memory.import_(json.dumps(row).encode())
    ids = [one.id for one in reversed(await user.memory.newest())]
    for text in ("our carrier", "is four carts my 名前", "ou", ""):
        found = await user.app.store.read(cues.anchored_in, user.owner, text)
        assert set(found) == {key for key, one in zip(ids, subjects, strict=True) if one in text}


def test_past_the_shortlist_the_nearest_is_found_wherever_it_is():
    random, count = np.random.default_rng(0), 20 * matrix.SHORTLIST
    vectors = random.normal(size=(count, 100)).astype(np.float32)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    rows = [cues.Embedded(n + 1, "fact", vector.tobytes()) for n, vector in enumerate(vectors)]
    held = matrix.Matrix(100)
    for start in range(0, count, 999):
        held.add(rows[start : start + 999])
    for row in (0, 998, 999, count - 1):
        query = vectors[row] + vectors[5000] * np.float32(0.5)
        assert list(held.nearest(query, {"fact": 0}, 1)) == [row + 1]
        assert held.nearest(query, {"lesson": 0}, 1) == {}
