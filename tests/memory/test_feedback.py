"""What a verdict changes, and what it says of that."""

import pytest

from planlearn import Budget, PlanlearnError
from tests.support.commands import cli, cli_json
from tests.support.memories import of_kind
from tests.support.plans import OFFICE, fee, lookup, written
from tests.support.scripted_model import understood

NORTHWIND, HALDEN, QUILLON, GLOBEX = map(
    OFFICE.format, ("Northwind", "Halden", "Quillon", "Globex")
)


def record():
    (pattern,) = of_kind("pattern")
    return pattern.status, pattern.wins, pattern.losses


def test_proof_takes_different_tasks_and_a_persons_word(agent):
    first = agent.ask(NORTHWIND)
    agent.ask(NORTHWIND)
    agent.feedback(first, "good")
    assert record() == ("candidate", 2, 0)
    agent.ask(HALDEN)
    assert record() == ("proven", 3, 0)


def test_a_verdict_counts_once_and_changing_it_undoes_the_first(agent):
    run = agent.ask(NORTHWIND)
    assert "which is now retired" in agent.feedback(run, "bad").effects[0]
    agent.feedback(run, "bad")
    assert record() == ("retired", 0, 1)
    agent.feedback(run, "good")
    assert record() == ("candidate", 1, 0)


def test_a_plan_that_was_wrong_is_not_replayed_and_cannot_talk_its_way_back(agent):
    agent.feedback(agent.ask(NORTHWIND), "bad")
    assert {agent.ask(task).plan.origin for task in (HALDEN, QUILLON, NORTHWIND)} == {"planned"}
    (pattern,) = of_kind("pattern")
    assert pattern.retired_because == "You marked 1 of its answers wrong."
    cli("memory", "pin", pattern.id)
    assert agent.ask(HALDEN).plan.origin == "replayed"
    cli("memory", "pin", pattern.id, "--off")
    assert record()[0] == "retired"


@pytest.mark.parametrize("right", ["Hamburg", "Porto"], ids=["misread", "in no source"])
def test_one_wrong_value_does_not_retire_a_plan_that_looked_in_the_right_place(agent, right):
    run = agent.feedback(agent.ask(NORTHWIND), "bad", answer=right)
    assert (record(), of_kind("lesson")) == (("candidate", 0, 0), [])
    assert "no loss for the pattern" in run.effects[0]
    again = agent.ask(QUILLON)
    assert again.plan.origin == "replayed"
    agent.feedback(again, "bad", answer=right)
    assert record() == ("retired", 0, 1)


def test_a_plan_that_stopped_short_of_the_document_with_the_answer_is_to_blame(strong_agent, model):
    owner = lookup("Northwind", "Who is the account owner for Northwind?")
    model.replies["WrittenPlan"] = written(owner)
    strong_agent.feedback(strong_agent.ask(NORTHWIND), "bad", answer="Lisbon")
    assert record() == ("retired", 0, 1)


def test_one_wrong_sum_does_not_retire_a_plan_that_has_worked(strong_agent, model):
    model.replies["WrittenPlan"] = written(fee("Halden"), {"calculate": {"expression": "{s1} / 4"}})
    strong_agent.ask("What do we pay Halden a quarter?")
    strong_agent.feedback(strong_agent.ask("What do we pay Quillon a quarter?"), "bad", answer="€5")
    assert record() == ("candidate", 1, 0)


def test_one_bare_verdict_does_not_undo_a_confirmation(agent):
    agent.feedback(agent.ask(NORTHWIND), "good")
    agent.feedback(agent.ask(HALDEN), "bad")
    assert record() == ("candidate", 1, 1)


@pytest.mark.parametrize(("verdict", "answer"), [("good", None), ("bad", "Porto")])
def test_what_the_sources_lack_is_neither_a_win_nor_a_loss(agent, verdict, answer):
    agent.ask(NORTHWIND)
    agent.feedback(agent.ask(GLOBEX), verdict, answer=answer)
    assert record() == ("candidate", 1, 0)


def test_another_answer_makes_a_run_wrong_wherever_it_is_typed(agent, model):
    agent.ask(HALDEN)
    run = agent.ask(NORTHWIND)
    typed = cli_json("feedback", run.id, "--good", "--answer", "Dublin")
    assert (typed["feedback"]["verdict"], record()[0]) == ("bad", "candidate")
    assert "since you gave another answer" in typed["effects"][0]
    assert agent.feedback(run, "good", answer="lisbon").feedback.verdict == "good"
    model.replies["Understanding"] = understood(("wrong", "Dublin"))
    noted = agent.feedback(run, "good", note="She moved to Dublin").feedback
    assert (noted.verdict, noted.answer, record()[0]) == ("bad", "Dublin", "candidate")


def test_a_new_verdict_says_all_that_it_took_back(agent):
    run = agent.ask(NORTHWIND)
    taught = agent.feedback(run, "bad", answer="Dublin", note="Read the newest list").effects
    assert "Learned a lesson: Read the newest list" in taught
    said = cli("feedback", run.id, "--good").stdout
    assert "Your earlier answer no longer stands: “Dublin”" in said
    assert "Took back the lesson “Read the newest list”" in said


def test_an_answer_that_was_marked_wrong_is_listed_and_shown_as_that(agent):
    run = agent.feedback(agent.ask(NORTHWIND), "bad", answer="Dublin")
    listed, shown = cli("runs", "list").stdout, cli("runs", "show", run.id).stdout
    assert ("wrong" in listed, "answered" in listed + shown) == (True, False)
    assert "Marked as wrong.\nThe right answer: Dublin\nLisbon" in shown


def test_a_run_with_no_result_cannot_be_judged(agent):
    with pytest.raises(PlanlearnError, match="partial"):
        agent.feedback(agent.ask(NORTHWIND, budget=Budget(max_steps=1)), "good")


def test_a_proven_pattern_that_finds_nothing_is_not_outlined_again(agent):
    agent.feedback(agent.ask(NORTHWIND), "good")
    assert agent.ask(GLOBEX).usage.planner_calls > 0
    agent.ask(HALDEN)
    assert agent.ask(GLOBEX).usage.planner_calls == 0
