"""With a model that writes its own plans."""

import threading

import pytest

from planlearn import Agent
from tests.support.memories import of_kind
from tests.support.plans import REST, fee, gather, lookup, written
from tests.support.scripted_model import entry, error, readings

OWNER = lookup("Northwind", "Who is the account owner for Northwind?", "name")


def statuses(run):
    return [step.status for step in run.plan.steps]


def test_independent_steps_run_side_by_side(strong_agent, model):
    both_in = threading.Barrier(2, timeout=30)

    def when_both_are_in(call):
        both_in.wait()
        return readings(call)

    model.replies["Readings"] = when_both_are_in
    total = {"calculate": {"expression": "{s1} + {s2}"}}
    model.replies["WrittenPlan"] = written(fee("Halden"), fee("Brightwater"), total)
    run = strong_agent.ask("What do Halden and Brightwater cost together?")
    assert run.short_answer == "184,700 EUR"
    assert run.sections[0].statements[-1].inferred


@pytest.mark.parametrize(
    ("test", "result"),
    [("highest", "Halden"), ("lowest", "Quillon"), ("less", "no"), ("same", "no")],
)
def test_code_compares(strong_agent, model, test, result):
    compare = {
        "compare": {"test": test, "values": ["{s1}", "{s2}"], "labels": ["Halden", "Quillon"]}
    }
    model.replies["WrittenPlan"] = written(fee("Halden"), fee("Quillon"), compare)
    assert strong_agent.ask("Compare the fees of Halden and Quillon").short_answer == result
    assert not model.called("Sameness")


@pytest.mark.parametrize(
    "expression", ["{s1} / 0", "{s1}.__class__", "open('x') + {s1}", "{s1} ** 9 ** 9 ** 9"]
)
def test_a_calculation_can_only_do_arithmetic(strong_agent, model, expression):
    model.replies["WrittenPlan"] = written(fee("Halden"), {"calculate": {"expression": expression}})
    run = strong_agent.ask("Work out the fee for Halden")
    assert (run.status, statuses(run)) == ("unanswered", ["done", "failed"])


def test_a_date_less_some_days_is_a_date(strong_agent, model):
    ends = lookup("Halden", "When does the contract end?", "date")
    notice = lookup("Halden", "What is the notice period?", "number")
    model.replies["WrittenPlan"] = written(
        ends, notice, {"calculate": {"expression": "{s1} - {s2}"}}
    )
    found = [entry("31 December 2026", "31 December 2026")]
    model.intercept = lambda call: {"entries": found} if "contract end?" in call.prompt else None
    assert strong_agent.ask("When must we give Halden notice?").short_answer == "2026-11-01"


def test_a_yes_with_an_invented_quote_is_no_answer(strong_agent, model):
    model.replies["WrittenPlan"] = written(lookup("Halden", "Does Halden allow pets?", "yes_no"))
    model.replies["Readings"] = {"entries": [entry("yes", "The Halden contract allows pets.")]}
    assert strong_agent.ask("Does Halden allow pets?").status == "unanswered"


def test_for_each_goes_over_an_earlier_list(strong_agent, model):
    each = {
        "for_each": {
            "over": "{s1}",
            "steps": [lookup("{item}", "What is the annual fee?", "number")],
        }
    }
    model.replies["WrittenPlan"] = written({"search": {"query": "annual fee"}}, each)
    run = strong_agent.ask("List every annual fee")
    assert "Halden Freight services contract: €126,500" in run.short_answer
    assert len(run.citations) >= 4


def test_for_each_chains_steps_within_each_document(strong_agent, model):
    steps = [
        {"read": {"source": "{item}"}},
        {"analyze": {"instruction": "Summarise", "inputs": ["{previous}"]}},
    ]
    model.replies["WrittenPlan"] = written({"for_each": {"over": "api", "steps": steps}})
    run = strong_agent.ask("Summarise each API note")
    assert len({cited.source for cited in run.citations}) == 3


@pytest.mark.parametrize(
    ("plan", "told"),
    [
        (written(lookup("{s2}", "Where is {s2}?"), OWNER), "not an earlier step"),
        (written(OWNER, answer_from=["s9"]), "answer_from"),
        (written(*[OWNER] * 21), "limit is 20"),
        (written({"shell": {"command": "ls"}}), "steps.0.call"),
    ],
)
def test_an_invalid_plan_is_sent_back_with_the_reason(strong_agent, model, plan, told):
    model.replies["WrittenPlan"] = [plan, written(OWNER)]
    run = strong_agent.ask("Who is the account owner for Northwind?")
    assert told in model.called("WrittenPlan")[1].prompt
    assert (run.short_answer, run.usage.planner_calls) == ("Ines Prado", 2)


def test_a_step_that_nothing_uses_is_not_run(strong_agent, model):
    model.replies["WrittenPlan"] = written(fee("Halden"), OWNER)
    assert [step.id for step in strong_agent.ask("Who owns the Northwind account?").plan.steps] == [
        "s2"
    ]


def test_a_replan_keeps_finished_steps_and_learns_no_source_text(strong_agent, model):
    first = written(OWNER, lookup("{s1}", "What is the desk of {s1}?"))
    second = written(lookup("Ines Prado", "Which office does Ines Prado work in?"), first=3)
    model.replies["WrittenPlan"] = [first, second]
    run = strong_agent.ask("Where does the account owner for Northwind sit?")
    assert (run.short_answer, run.plan.branches_tried) == ("Lisbon", 2)
    assert "found: Ines Prado" in model.called("WrittenPlan")[1].prompt
    assert sum("Who is the account owner" in call.prompt for call in model.called("Readings")) == 1
    (memory,) = of_kind("pattern")
    assert "Ines" not in memory.model_dump_json()


def test_a_missed_step_reasons_and_searches_again(folder, model, monkeypatch):
    monkeypatch.setenv("PLANLEARN_PROFILE", "large")
    files = {f"{n}.md": "The crates are blue." for n in range(9)}
    files["a.md"] = "# Corvo\nThe retainer, or annual fee, is €84,000."
    model.replies["WrittenPlan"] = written(lookup("", "zzyzx qwv?", "number"))
    model.replies["Rethought"] = {"thought": "It may have another name.", "query": "retainer"}
    model.replies["Readings"] = {"entries": [entry("€84,000", "annual fee, is €84,000")]}
    run = Agent().ask("What is the zzyzx?", sources=[folder(files)])
    assert (run.short_answer, run.plan.steps[0].attempts) == ("€84,000", 2)


def test_rewording_one_query_ends_the_step(strong_agent, model):
    model.replies["WrittenPlan"] = written(fee("Globex"))
    model.replies["Rethought"] = {"thought": "Again.", "query": "Globex annual fees"}
    run = strong_agent.ask("What is the annual fee for Globex?")
    assert (run.status, run.plan.steps[0].attempts, len(model.called("Rethought"))) == (
        "unanswered",
        1,
        1,
    )


def test_one_failing_step_leaves_the_others_their_results(strong_agent, model):
    model.replies["WrittenPlan"] = written(fee("Halden"), fee("Quillon"), answer_from=["s1", "s2"])
    model.intercept = lambda call: error(400, "no") if "fee for Halden?" in call.prompt else None
    run = strong_agent.ask("What are the fees of Halden and Quillon?")
    assert (run.status, statuses(run)) == ("failed", ["pending", "done"])
    model.intercept = lambda call: None
    assert strong_agent.resume(run.id).short_answer == "€126,500; €19,750"
    assert sum("fee for Quillon?" in call.prompt for call in model.called("Readings")) == 1


def test_a_large_profile_reads_the_whole_document_and_a_small_one_a_clause(
    folder, model, monkeypatch
):
    filler = "".join(f"Clause {n} is about something else entirely. " for n in range(60))
    terms = f"Opening words. {filler}The annual fee is €84,000. {filler}Closing words."
    root = folder({"a.md": f"# Corvo\n## Terms\n{terms}"})
    model.replies["WrittenPlan"] = written(fee("Corvo"))
    for profile in ("large", "small"):
        monkeypatch.setenv("PLANLEARN_PROFILE", profile)
        run = Agent().ask("What is the annual fee for Corvo?", sources=[root], memory=False)
        assert run.citations[0].quote == "The annual fee is €84,000."
    assert all(
        words in model.called("Readings")[0].prompt for words in ("Opening words", "Closing words")
    )
    assert len(model.called("Reading")[0].prompt) < 800


def test_a_large_profile_gets_a_second_round_for_the_gaps(strong_agent, model):
    model.replies["WrittenPlan"] = [
        written(gather("Versioning")),
        written(gather("Security"), first=2),
    ]
    model.replies["Critique"] = [{"gaps": ["security"]}, {"gaps": []}]
    run = strong_agent.ask(REST)
    assert [section.heading for section in run.sections] == ["Versioning", "Security"]
    assert "lacks: security" in model.called("WrittenPlan")[1].prompt
    assert (len(model.called("Choice")), len(model.called("Writing"))) == (2, 2)


def test_findings_are_cut_to_the_context_and_the_task_never_is(folder, model, monkeypatch):
    monkeypatch.setenv("PLANLEARN_PROFILE", "large")
    monkeypatch.setenv("PLANLEARN_CONTEXT_TOKENS", "4096")
    text = "# Corvo\n" + "".join(
        f"Clause {n} sets out one more duty of the supplier. " for n in range(400)
    )
    task = "Summarise Corvo, and keep to the duties of the supplier only"
    model.replies["WrittenPlan"] = written(
        {"read": {"source": "Corvo"}}, {"analyze": {"instruction": "Sum up", "inputs": ["{s1}"]}}
    )
    run = Agent().ask(task, sources=[folder({"a.md": text})])
    (call,) = model.called("Writing")
    assert task in call.prompt
    assert len(call.prompt) < 3 * 4096
    assert "fitted the model's context" in run.answer


def test_the_planner_model_plans_and_the_other_reads(agent, model, monkeypatch):
    monkeypatch.setenv("PLANLEARN_PLANNER_MODEL", "gpt-4.1")
    model.replies["WrittenPlan"] = written(OWNER)
    run = Agent().ask("Who is the account owner for Northwind?")
    assert run.short_answer == "Ines Prado"
    assert [(call.name, call.body["model"]) for call in model.calls] == [
        ("Understanding", "gpt-4.1"),
        ("WrittenPlan", "gpt-4.1"),
        ("Reading", "scripted"),
    ]
