"""Memories are found as they are now, whichever process changed them."""

import json

import pytest

from planlearn import Memory
from tests.support.commands import cli


def recalled(text):
    return [one.text for one in Memory().recall(text)]


@pytest.mark.usefixtures("database")
def test_it_follows_what_another_app_adds_edits_and_forgets():
    boiler = Memory().add("The boiler was serviced in March", kind="fact")
    cli("memory", "add", "The cat sleeps upstairs", "--kind", "fact")
    assert recalled("heating maintenance") == [boiler.text]
    cli("memory", "edit", boiler.id, "The furnace was repaired in May")
    assert recalled("heating maintenance") == ["The furnace was repaired in May"]
    cli("memory", "forget", boiler.id)
    assert recalled("heating maintenance") == []


def test_many_deleted_memories_cannot_crowd_out_a_live_one(tmp_path):
    rows = ({"kind": "fact", "text": f"Boiler {n} was serviced"} for n in range(100))
    (tmp_path / "many.jsonl").write_text("\n".join(map(json.dumps, rows)))
    cli("memory", "import", tmp_path / "many.jsonl")
    cli("memory", "search", "boiler")
    assert recalled("boiler serviced")
    cli("memory", "forget", "--all", "--yes")
    Memory().add("The furnace was repaired", kind="fact")
    assert recalled("boiler serviced") == ["The furnace was repaired"]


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
        found = [one.id for one in await user.app.finder.anchored(user.owner, text)]
        assert set(found) == {key for key, one in zip(ids, subjects, strict=True) if one in text}
