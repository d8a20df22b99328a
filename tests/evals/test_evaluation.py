import json

import pytest

from planlearn.domain.budget import Budget
from planlearn.domain.run import Feedback
from planlearn.errors import ModelError
from planlearn.evals.evaluation import evaluate
from planlearn.evals.questions import Question
from planlearn.evals.trial import run_trial
from tests.support.plans import OFFICE, fee
from tests.support.scripted_model import error

OFFICES = {"Northwind": "Lisbon", "Halden": "Hamburg", "Brightwater": "Dublin", "Quillon": "Malmö"}
QUESTIONS = [Question(OFFICE.format(name), (office,)) for name, office in OFFICES.items()]
NAMES = ["Alder", "Birch", "Cedar", "Damson", "Elm", "Fir"]


async def test_it_learns_on_a_copy_and_leaves_nothing_behind(stocked):
    await stocked.memory.add("I work at Corvo")
    before = await stocked.memory.export()
    found = await evaluate(stocked, QUESTIONS[1:], QUESTIONS[:1], None)
    assert (found.replayed, found.memories, found.learning.usage.tokens) == (3, 2, 440)
    assert (found.model_calls.off - found.model_calls.on, found.f1.on) == (2, found.f1.off)
    assert (await stocked.memory.export(), await stocked.runs(9)) == (before, [])


async def test_it_stops_when_the_model_is_down_and_pays_for_no_run_twice(stocked, model):
    def down_for_three(call):
        return None if "Northwind" in call.prompt or "Ines" in call.prompt else error(400, "down")

    await evaluate(stocked, QUESTIONS, [], None)
    whole, model.calls[:] = len(model.calls), []
    model.intercept = down_for_three
    with pytest.raises(ModelError, match="in a row"):
        await evaluate(stocked, QUESTIONS, [], None)
    paid = sum(down_for_three(call) is None for call in model.calls)
    model.intercept, model.calls[:] = lambda call: None, []
    assert (await evaluate(stocked, QUESTIONS, [], None)).failed == 0
    assert len(model.calls) <= whole - paid + 1


@pytest.fixture
async def judged(user, folder):
    """Six tasks, each with its right answer, and no memory."""
    text = "# {}\nWe agreed on 30 days as the notice period, and on €84,000 as the annual fee."
    await user.add([folder({f"{name}.md": text.format(name) for name in NAMES})])
    for name in NAMES:
        run = await user.ask(f"What is the notice period for {name}?", memory=False)
        await user.feedback(run.id, Feedback(verdict="good"))
    return user


async def plant(user, call):
    pattern = {
        "wordings": ["What is the notice period for {name}?"],
        "steps": [{"id": "s1", "tool": "lookup", "args": call["lookup"]}],
        "answer_from": ["s1"],
        "success_criteria": [],
        "tool_versions": {"lookup": 1},
    }
    row = {"kind": "pattern", "text": pattern["wordings"][0], "pattern": pattern}
    await user.memory.import_(json.dumps(row).encode())
    return (await user.memory.newest())[0].id


async def test_a_trial_retires_a_memory_that_harms(judged):
    memory_id = await plant(judged, fee("{name}"))
    trial = await run_trial(judged, memory_id, Budget(), 20)
    assert (trial.verdict, trial.tasks, trial.accuracy.interval) == ("harms", 6, (-1, -1))
    assert "trial" in (await judged.memory.get(memory_id)).retired_because
    assert (await judged.insights.newest(1))[0].kind == "pattern_retired"
    assert len(await judged.runs(99)) == 6


async def test_a_trial_finds_a_saving(judged):
    call = {"lookup": {"about": "{name}", "question": "What is the notice period for {name}?"}}
    trial = await run_trial(judged, await plant(judged, call), Budget(), 20)
    assert (trial.verdict, trial.tokens.difference, trial.retired) == ("saves tokens", -220, False)


async def test_a_trial_that_its_budget_cuts_short_has_not_enough_evidence(judged):
    memory_id = await plant(judged, fee("{name}"))
    trial = await run_trial(judged, memory_id, Budget(max_tokens=2500), 20)
    assert (trial.verdict, trial.out_of_budget) == ("not enough evidence", True)
    assert 0 < trial.tasks < 5 and trial.usage.tokens <= 2500
    assert (await judged.memory.get(memory_id)).status == "candidate"
