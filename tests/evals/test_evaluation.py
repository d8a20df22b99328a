import asyncio
import json
from pathlib import Path

import pytest

from planlearn import Agent, Memory
from tests.support.commands import cli, cli_json
from tests.support.hosting import hosting
from tests.support.http import Client
from tests.support.memories import exported, imported, with_id
from tests.support.plans import OFFICE, fee
from tests.support.scripted_model import error

OFFICES = {"Northwind": "Lisbon", "Halden": "Hamburg", "Brightwater": "Dublin", "Quillon": "Malmö"}
NAMES = ["Alder", "Birch", "Cedar", "Damson", "Elm", "Fir"]


def questions(*names):
    rows = ({"question": OFFICE.format(name), "answer": OFFICES[name]} for name in names)
    (file := Path(f"{'-'.join(names)}.jsonl")).write_text("\n".join(map(json.dumps, rows)))
    return file


@pytest.mark.slow
def test_it_learns_on_a_copy_and_leaves_nothing_behind(agent):
    Memory().add("I work at Corvo")
    before, (first, *others) = exported(), OFFICES
    found = cli_json("eval", questions(*others), "--learn", questions(first))
    calls, usage = found["model_calls"], found["learning"]["usage"]
    assert (found["replayed"], found["memories"], tokens(usage)) == (3, 2, 550)
    assert (calls["off"] - calls["on"], found["f1"]["on"]) == (3, found["f1"]["off"])
    assert (exported(), cli_json("runs", "list")) == (before, [])


@pytest.mark.slow
def test_it_stops_when_the_model_is_down_and_pays_for_no_run_twice(agent, model):
    def down_for_three(call):
        return None if "Northwind" in call.prompt or "Ines" in call.prompt else error(400, "down")

    cli("eval", file := questions(*OFFICES))
    whole, model.calls[:] = len(model.calls), []
    model.intercept = down_for_three
    assert "in a row" in cli_json("eval", file)["error"]
    paid = sum(down_for_three(call) is None for call in model.calls)
    model.intercept, model.calls[:] = lambda call: None, []
    assert cli_json("eval", file)["failed"] == 0
    assert len(model.calls) <= whole - paid + 1


@pytest.fixture
def judged(folder):
    """Six tasks, each with its right answer, and no memory."""
    text = "# {}\nWe agreed on 30 days as the notice period, and on €84,000 as the annual fee."
    (agent := Agent()).add(folder({f"{name}.md": text.format(name) for name in NAMES}))
    for name in NAMES:
        agent.feedback(agent.ask(f"What is the notice period for {name}?", memory=False), "good")


def plant(call):
    pattern = {
        "wordings": ["What is the notice period for {name}?"],
        "steps": [{"id": "s1", "tool": "lookup", "args": call["lookup"]}],
        "answer_from": ["s1"],
        "success_criteria": [],
        "tool_versions": {"lookup": 1},
    }
    imported(json.dumps({"kind": "pattern", "text": pattern["wordings"][0], "pattern": pattern}))
    return Memory().all()[0].id


def tokens(usage):
    return usage["input_tokens"] + usage["output_tokens"]


@pytest.mark.slow
async def test_a_trial_retires_a_memory_that_harms(judged, user):
    memory_id = await asyncio.to_thread(plant, fee("{name}"))
    trial = await asyncio.to_thread(cli_json, "memory", "trial", memory_id)
    assert (trial["verdict"], trial["tasks"]) == ("harms", 6)
    assert trial["accuracy"]["interval"] == [-1, -1]
    assert "trial" in with_id(memory_id).retired_because
    async with hosting(user.app) as url, Client(url) as client:
        assert (await client.json("/api/v1/insights"))[0]["kind"] == "pattern_retired"
        assert len(await client.json("/api/v1/runs")) == 6


@pytest.mark.slow
def test_a_trial_finds_a_saving(judged):
    call = {"lookup": {"about": "{name}", "question": "What is the notice period for {name}?"}}
    trial = cli_json("memory", "trial", plant(call))
    assert (trial["verdict"], trial["retired"]) == ("saves tokens", False)
    assert trial["tokens"]["difference"] == -220


def test_a_trial_that_its_budget_cuts_short_has_not_enough_evidence(judged):
    trial = cli_json("memory", "trial", memory_id := plant(fee("{name}")), "--max-tokens", 2500)
    assert (trial["verdict"], trial["out_of_budget"]) == ("not enough evidence", True)
    assert 0 < trial["tasks"] < 5 and tokens(trial["usage"]) <= 2500
    assert with_id(memory_id).status == "candidate"
