"""A whole document was read, and it lacks something."""

import pytest

from tests.support.plans import fee, lookup, written
from tests.support.scripted_model import ruled

PENALTY = lookup("Halden", "What is the late penalty for Halden?")
SILENT = "The Halden Freight contract states no late penalty."


def test_no_second_plan_asks_the_same_documents_the_same_thing(strong_agent, model):
    model.replies["WrittenPlan"] = written(PENALTY)
    run = strong_agent.ask("What is Halden's late penalty?")
    assert (run.status, run.usage.planner_calls) == ("unanswered", 1)
    assert "It is not stated in" in run.answer


def test_what_a_lookup_found_to_be_absent_bears_out_a_sentence(strong_agent, model):
    analyze = {"analyze": {"instruction": "Sum up", "inputs": ["{s1}", "{s2}"]}}
    model.replies["WrittenPlan"] = written(fee("Halden"), PENALTY, analyze)
    model.replies["Writing"] = {"claims": [{"text": SILENT, "notes": [2]}]}
    assert strong_agent.ask("Describe Halden").answer.startswith(f"{SILENT}\n")
    assert "late penalty for Halden? It is not stated" in model.called("Rulings")[0].prompt


@pytest.mark.parametrize(("true", "mark"), [([1], "(inferred)"), ([], "(not verified)")])
def test_a_sentence_on_what_is_absent_is_held_to_the_whole_text(strong_agent, model, true, mark):
    analyze = {"analyze": {"instruction": "Sum up", "inputs": ["{s1}"]}}
    model.replies["WrittenPlan"] = written({"read": {"source": "Halden Freight"}}, analyze)
    model.replies["Writing"] = {"claims": [{"text": "It is so.", "notes": [1]}, {"text": SILENT}]}
    model.replies |= {"Rulings": ruled("supported", "not_found"), "Absences": {"statements": true}}
    assert f"{SILENT} {mark}" in strong_agent.ask("Describe Halden").answer
    assert "€126,500" in model.called("Absences")[0].prompt


def test_so_is_a_statement_of_a_draft(strong_agent, model):
    model.replies |= {"Rulings": ruled("not_found"), "Absences": {"statements": [1]}}
    checked = strong_agent.verify(f"{SILENT} The Halden Freight lorries are green.")
    assert [one.verdict for one in checked] == ["supported", "not_found"]
