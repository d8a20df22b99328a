import json

import pytest

from planlearn import Memory
from tests.support.commands import cli
from tests.support.memories import imported, of_kind, with_id
from tests.support.plans import OFFICE, fee, written
from tests.support.scripted_model import error

SAME = {"answer": "same"}
FEE = "What is the annual fee for {}?"
REWORDED = "How much is the annual fee of {}?"


def test_a_paraphrase_is_confirmed_once_and_is_then_a_known_wording(agent, model):
    agent.ask(FEE.format("Quillon"))
    model.replies["Sameness"] = SAME
    run = agent.ask(REWORDED.format("Halden Freight"))
    assert (run.plan.origin, run.short_answer) == ("replayed", "€126,500")
    assert (run.usage.planner_calls, run.usage.model_calls) == (0, 3)
    assert "Halden" not in model.called("Sameness")[0].prompt
    assert agent.ask(REWORDED.format("Brightwater")).usage.model_calls == 1
    (memory,) = Memory().all()
    assert memory.pattern.wordings == [FEE.format("{name}"), REWORDED.format("{name}")]


def test_a_paraphrase_that_the_model_doubts_is_planned_with_the_winner_as_example(agent, model):
    agent.ask(FEE.format("Brightwater"))
    agent.feedback(agent.ask(FEE.format("Quillon")).id, "good")
    run = agent.ask(REWORDED.format("Halden"))
    assert (run.plan.origin, run.usage.planner_calls) == ("adapted", 1)
    shown = [message["content"] for message in model.called("Outline")[-1].body["messages"]]
    assert FEE.format("Lumo") in shown


def test_a_late_verdict_takes_the_wording_back_and_spares_the_pattern(agent, model):
    agent.ask(FEE.format("Quillon"))
    model.replies["Sameness"] = SAME
    run = agent.ask(REWORDED.format("Halden"))
    agent.feedback(run.id, "bad")
    assert agent.ask(REWORDED.format("Brightwater")).plan.pattern_id is None
    assert agent.ask(FEE.format("Brightwater")).plan.pattern_id == run.plan.pattern_id


@pytest.mark.parametrize(
    ("learned", "asked"),
    [
        (FEE, "What is the annual fee for {} in 2024?"),
        ("Is the annual fee for {} over 5%?", "Is the annual fee for {} over 8%?"),
    ],
)
def test_code_refuses_other_figures_even_if_the_model_would_not(agent, model, learned, asked):
    model.replies["Sameness"] = SAME
    pattern = {
        "wordings": [learned.format("{name}").replace("Halden", "{name2}")],
        "steps": [{"id": "s1", "tool": "lookup", "args": fee("{name}")["lookup"]}],
        "answer_from": ["s1"],
        "success_criteria": [],
        "tool_versions": {"lookup": 1},
    }
    row = {"kind": "pattern", "text": learned, "pattern": pattern}
    imported(json.dumps(row))
    assert agent.ask(learned.format("Quillon")).memories_used
    run = agent.ask(asked.format("Brightwater"))
    assert [*run.earlier_plans, run.plan][0].pattern_id is None


def test_nothing_is_recalled_when_nothing_fits(agent):
    agent.ask(OFFICE.format("Northwind"))
    Memory().add("My cat likes sardines")
    assert agent.ask("What is the notice period for Halden?").memories_used == []


def test_rivals_for_one_wording_compete_on_their_record(strong_agent, model):
    direct, totalled = (
        written(fee("Halden")),
        written(fee("Halden"), {"calculate": {"expression": "{s1} + 0"}}),
    )
    model.replies["WrittenPlan"] = [direct, totalled]
    first = strong_agent.ask("What do we pay Halden?")
    strong_agent.feedback(first, "bad")
    second = strong_agent.ask("What do we pay Halden?")
    assert "went wrong" in model.called("WrittenPlan")[-1].prompt
    strong_agent.feedback(first, "good")
    assert of_kind("lesson") == []
    strong_agent.feedback(second, "good")
    strong_agent.ask("What do we pay Halden?")
    winner = strong_agent.ask("What do we pay Halden?").plan.pattern_id
    loser = {*first.memories_learned, *second.memories_learned} - {winner}
    cli("memory", "pin", loser_id := loser.pop())
    assert strong_agent.ask("What do we pay Halden?").plan.pattern_id == loser_id


def test_a_recovery_is_a_lesson_until_the_answer_is_marked_wrong(strong_agent, model):
    model.replies["WrittenPlan"] = [
        written({"lookup": {"about": "Halden", "question": "What is the bill of Halden?"}}),
        written(fee("Halden"), first=2),
    ]
    run = strong_agent.ask("What do we pay Halden?")
    (lesson,) = of_kind("lesson")
    assert lesson.applies_when == "What do we pay {name}?"
    assert "bill of {name}" in lesson.text and "126" not in lesson.text and lesson.expires_at
    strong_agent.feedback(run, "bad")
    assert with_id(lesson.id).status == "retired"


def test_an_outage_teaches_nothing(agent, model):
    agent.ask(OFFICE.format("Northwind"))
    before = Memory().all()
    model.replies["Reading"] = error(400, "down")
    assert agent.ask(OFFICE.format("Halden")).status == "failed"
    assert Memory().all() == before
