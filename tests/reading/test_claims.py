"""What becomes of a written sentence, and of a draft's, once the model has judged it."""

import pytest

from planlearn import Agent, PlanlearnError
from tests.support.commands import cli, cli_json
from tests.support.plans import REST, fee, lookup, written
from tests.support.scripted_model import leaning, ruled

TASK = "Compare Halden and Northwind"
ANALYZE = {"analyze": {"instruction": "Weigh them up", "inputs": ["{s1}", "{s2}"]}}


def sentences(*texts, notes=(1, 2)):
    return {"claims": [{"text": text, "notes": list(notes)} for text in texts]}


@pytest.fixture
def compare(strong_agent, model):
    model.replies["WrittenPlan"] = written(fee("Halden"), fee("Northwind"), ANALYZE)
    return lambda: strong_agent.ask(TASK)


def test_a_comparison_has_its_conclusion_first_and_a_table(compare, model):
    model.replies["Writing"] = sentences("No, Halden costs more.", "It is €126,500 to €84,000.")
    answer = compare().answer
    assert answer.startswith("No, Halden costs more. (inferred) [1][2]\n\nIt is €126,500 to")
    assert answer.endswith("| What is the annual fee for …? | €126,500 [1] | €84,000 [2] |")
    assert ("Weigh" in answer, len(model.called("Rulings"))) == (False, 1)


@pytest.mark.parametrize(
    ("again", "said", "note"),
    [("supported", True, "Rewrote 1"), ("contradicted", False, "Left out 1")],
)
def test_a_contradicted_sentence_is_rewritten_once(compare, model, again, said, note):
    model.replies["Writing"] = [sentences("Both pay.", "Halden is cheaper."), sentences("Dearer.")]
    model.replies["Rulings"] = [ruled("supported", "contradicted"), ruled(again)]
    answer = compare().answer
    assert ("cheaper" in answer, "Dearer." in answer, note in answer) == (False, said, True)
    assert len(model.called("Writing")) == 2


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("Halden is nicer.", "not_found"),
        ("Halden costs €126,000.", "supported"),
        ("Halden costs $126,500.", "no_claim"),
        ("See https://made-up.test.", "supported"),
    ],
)
def test_what_the_model_or_the_code_cannot_verify_stays_and_is_marked(
    compare, model, text, verdict
):
    model.replies["Writing"] = sentences("Both pay.", text)
    model.replies["Rulings"] = ruled("supported", verdict)
    assert f"{text} (not verified)\n" in compare().answer


def test_a_figure_may_come_from_a_calculation(strong_agent, model):
    gap = {"calculate": {"expression": "{s1} - {s2}"}}
    analyze = {"analyze": {"instruction": TASK, "inputs": ["{s3}"]}}
    model.replies["WrittenPlan"] = written(fee("Halden"), fee("Northwind"), gap, analyze)
    model.replies["Writing"] = sentences("Halden costs €42,500 more.", notes=[1])
    assert [one.verdict for one in strong_agent.ask(TASK).checked()] == ["supported"]


def test_a_further_round_gives_one_draft_and_a_written_table_is_checked(strong_agent, model):
    notice = lookup("Halden", "What is the notice period for Halden?")
    model.replies["WrittenPlan"] = [
        written(fee("Halden"), {"analyze": {"instruction": "First", "inputs": ["{s1}"]}}),
        written(notice, {"analyze": {"instruction": "Next", "inputs": ["{s3}"]}}, first=3),
    ]
    model.replies["Critique"] = [{"gaps": ["notice"]}, {"gaps": []}]
    cells = sentences("€126,500", "€9", notes=[1])["claims"]
    table = {"columns": ["Now", "Then"], "rows": [{"heading": "Fee", "cells": cells}]}
    model.replies["Writing"] = [sentences("One."), sentences("Two.") | {"table": table}]
    answer = strong_agent.ask("Describe Halden").answer
    assert ("One." in answer, answer.startswith("Two.")) == (False, True)
    assert "| Fee | €126,500 [1] | €9 (not verified) |" in answer


def test_a_comparison_that_lacks_one_side_can_be_mended(strong_agent, model):
    again = {"analyze": {"instruction": TASK, "inputs": ["{s4}"]}}
    model.replies["WrittenPlan"] = [
        written(fee("Halden"), fee("NW"), ANALYZE),
        written(fee("Northwind"), again, first=4),
    ]
    model.replies["Critique"] = [{"gaps": ["Northwind's fee"]}, {"gaps": []}]
    (section,) = strong_agent.ask(TASK).sections
    assert section.table.columns == ["Halden", "Northwind"]


def test_a_report_never_falls_back_on_the_sources_own_words(agent, model):
    model.replies["Writing"] = sentences("Never use versions.", notes=[1])
    model.replies["Truth"] = leaning({"answer": "false"}, false=0.9, true=0.1)
    run = agent.ask(REST)
    assert (run.sections, "Left out" in run.answer) == ([], True)


DRAFT = """# Halden Freight
The annual fee is €126,500. It renews by itself. Its lorries are green.
"""


def test_a_draft_gets_a_verdict_and_quotes_for_each_statement(strong_agent, model, folder):
    model.replies["Rulings"] = ruled("supported", "contradicted", "not_found")
    path = folder({"memo.md": DRAFT}) / "memo.md"
    strong_agent.add(path)
    first, second, third = checked = cli_json("verify", path)
    assert [one["verdict"] for one in checked] == ["supported", "contradicted", "not_found"]
    assert (first["text"], third["citations"]) == ("The annual fee is €126,500.", [])
    assert "€126,500" in first["citations"][0]["quote"]
    assert "memo.md" not in {one["source"] for one in first["citations"] + second["citations"]}
    assert "(After “Halden Freight”)" in model.called("Rulings")[0].prompt
    assert cli_json("memory", "list") == []


def test_no_statement_of_a_draft_is_passed_over_or_taken_on_trust(strong_agent, model):
    model.replies["Rulings"] = ruled("not_found")
    copy = "Tomas Brandt is the account owner for Halden Freight."
    checked = strong_agent.verify(
        f"Our Memo\n\nInvoice #44 was paid. It was late.\n- Fee €9\n\n{copy}"
    )
    assert [one.text for one in checked] == [
        "Invoice #44 was paid.",
        "It was late.",
        "Fee €9",
        copy,
    ]
    assert {one.verdict for one in checked} == {"not_found"}


def test_a_small_model_is_shown_clauses_until_one_bears_it_out(agent, model):
    model.replies["Truth"] = [{"answer": "unknown"}, {"answer": "true"}]
    (checked,) = agent.verify("Halden Freight has an account owner.")
    assert (checked.verdict, len(checked.citations)) == ("supported", 1)
    assert len(model.called("Truth")) == 2


@pytest.mark.parametrize(
    ("draft", "cause"), [("# Title", "no statement"), ("It is so. " * 401, "limit is 400")]
)
def test_a_draft_that_cannot_be_checked_is_refused(draft, cause, model):
    with pytest.raises(PlanlearnError, match=cause):
        Agent().verify(draft)
    assert "Cannot read" in cli("verify", "missing.docx").stderr
