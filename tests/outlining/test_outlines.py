"""A small model answers narrow questions about a task, and code makes the plan."""

import pytest

from planlearn import Agent
from tests.support.scripted_model import outlined

BOTH = ("Halden", "Northwind")


def several(then, *find, of="each"):
    return {"then": then, "of": of, "find": list(find or ["annual fee"])}


def each(ask, keep, limit=""):
    return {"things": "contracts", "ask": ask, "keep": keep, "limit": limit, "figure": "annual fee"}


@pytest.mark.parametrize(
    ("task", "replies", "labels"),
    [
        (
            "Where does the auditor of Corvo Labs work?",
            {"Outline": outlined("Corvo Labs", "auditor", of="the auditor of Corvo Labs")},
            ["Who is the auditor of Corvo Labs?", "Where does {s1} work?"],
        ),
        (
            "Wo wohnt der Mieter von Lumo?",
            {"Outline": outlined("Lumo", of="der Mieter von Lumo")},
            ["Who is der Mieter von Lumo?", "Wo wohnt {s1}?"],
        ),
        (
            "When does the Mill Lane lease end?",
            {
                "Outline": outlined("Mill Lane lease", of="the Mill Lane lease"),
                "Described": {"answer": "thing"},
            },
            ["When does the Mill Lane lease end?"],
        ),
        (
            "Whose driver is younger, Lumo's or Ark Two's?",
            {
                "Outline": outlined("Lumo's", "Ark Two", "Ark"),
                "Several": several("earlier", "age", of="driver"),
                "ByDate": {"date": "birth", "then": "later"},
            },
            [
                "Who is the driver of Lumo?",
                "Who is the driver of Ark Two?",
                "What is the date of birth of {s1}?",
                "What is the date of birth of {s2}?",
                "Compare {s3} and {s4}: highest?",
            ],
        ),
        (
            "Was Lumo cheaper than Ark Two in 2024?",
            {
                "Outline": outlined("Lumo", "Ark Two", expects="yes_no"),
                "Several": several("lower", "price", of="B"),
            },
            [
                "What is the price of Lumo in 2024?",
                "What is the price of Ark Two in 2024?",
                "Compare {s1} and {s2}: less?",
            ],
        ),
        (
            "By how much did Lumo's rent rise from 2023 to 2024?",
            {"Outline": outlined("Lumo"), "Several": several("subtract", "rent 2023", "rent 2024")},
            [
                "What is the rent of Lumo in 2023?",
                "What is the rent of Lumo in 2024?",
                "Calculate abs({s1} - {s2})",
            ],
        ),
        (
            "Which is older, adidas or Puma?",
            {
                "Outline": outlined("Puma", "adidas"),
                "HowMany": {"answer": "several"},
                "Several": several("higher", "age"),
            },
            [
                "What is the age of adidas?",
                "What is the age of Puma?",
                "Compare {s1} and {s2}: highest?",
            ],
        ),
        (
            "What was the rent of Lumo and Arko in 2022 and 2023?",
            {"Outline": outlined("Lumo", "Arko"), "Several": several("say", "rent")},
            [f"What is the rent of {n} in {y}?" for n in ("Lumo", "Arko") for y in (2022, 2023)],
        ),
        (
            "What is the rent of Aa, Bb, Cc, Dd and Ee?",
            {"Outline": outlined("Aa", "Bb", "Cc", "Dd"), "Several": several("say", "rent")},
            [f"What is the rent of {name}?" for name in ("Aa", "Bb", "Cc", "Dd", "Ee")],
        ),
        (
            "Was Lumo open in both 2022 and 2023?",
            {"Several": several("both"), "Each": each("Was X open?", "yes")},
            [
                "In 2022 alone: Was Lumo open?",
                "In 2023 alone: Was Lumo open?",
                "Compare {s1} and {s2}: all?",
            ],
        ),
        ("Who ran Lumo from 2019 to 2021?", {}, ["Who ran Lumo from 2019 to 2021?"]),
        ("What does {s1} mean in Lumo?", {}, ["What does (s1) mean in Lumo?"]),
    ],
)
def test_the_plan_follows_the_outline(folder, model, task, replies, labels):
    model.replies |= replies
    run = Agent().ask(task, sources=folder({"a.md": "Hello."}), review=True)
    assert [step.label for step in run.plan.steps] == labels


@pytest.mark.parametrize(
    ("then", "expects", "answer"),
    [
        ("say", "number", "€126,500; €84,000"),
        ("higher", "name", "Halden"),
        ("lower", "name", "Northwind"),
        ("lower", "yes_no", "no"),
        ("same_not", "yes_no", "yes"),
        ("add", "number", "210,500 EUR"),
        ("subtract", "number", "42,500 EUR"),
    ],
)
def test_code_puts_the_answers_for_several_names_together(agent, model, then, expects, answer):
    model.replies |= {"Outline": outlined(*BOTH, expects=expects), "Several": several(then)}
    assert agent.ask("How do the fees of Halden and Northwind stand?").short_answer == answer


@pytest.mark.parametrize(
    ("names", "kind", "said", "answer"),
    [
        (BOTH, "answer", each("", "over", "€100,000"), "no"),
        (BOTH, "answer", each("", "over", "€50,000"), "yes"),
        (BOTH, "answer", each("Does X renew?", "yes"), "no"),
        (BOTH, "each", each("Does X renew?", "yes"), "Northwind"),
        ((), "each", each("", "over", "€100,000"), "Halden Freight services contract"),
        (
            (),
            "each",
            each("Does X renew?", "no"),
            "Halden Freight services contract; Quillon Print packaging contract",
        ),
        ((), "each", each("What is the annual fee of X in 2019?", "all"), None),
    ],
)
def test_each_thing_is_held_to_the_condition(agent, model, names, kind, said, answer):
    model.replies |= {"Outline": outlined(*names, kind=kind), "Several": several("both")}
    model.replies["Each"] = said
    assert agent.ask(f"Of Halden and Northwind, which pass {said['limit']}?").short_answer == answer


def test_a_summary_is_of_the_year_that_is_asked_for(agent, model):
    model.replies["Outline"] = outlined("purchasing report", kind="summary")
    assert agent.ask("Summarise the purchasing report for 2024").status == "answered"
    assert agent.ask("Summarise the purchasing report for 2025").status == "unanswered"


def test_a_miscopied_name_is_asked_for_again(agent, model):
    model.replies["Outline"] = [outlined("Holden"), outlined("Halden")]
    assert agent.ask("What is the annual fee for Halden?").short_answer == "€126,500"
    assert "must be copied" in model.called("Outline")[1].prompt


def test_the_task_is_asked_as_it_stands_if_nobody_has_the_role(agent, model):
    model.replies["Outline"] = outlined("Halden", of="the deal with Halden")
    run = agent.ask("What is the annual fee of the deal with Halden?")
    assert (run.short_answer, run.plan.branches_tried) == ("€126,500", 2)


def test_a_long_document_is_searched_by_what_the_model_calls_the_thing(folder, model):
    others = [f"{n}. How soon a party can pay invoice {n} is up to it. " * 6 for n in range(1, 40)]
    text = "\n\n".join(["# Arko", *others, "40. The notice period is 90 days."])
    model.replies["Reading"] = lambda call: {"answer": "90 days" * ("90 days" in call.prompt)}
    answers = []
    for find in ([], ["notice period"]):
        model.replies["Outline"] = outlined("Arko", find=find)
        run = Agent().ask("How soon can Arko leave?", sources=folder({"a.md": text}), memory=False)
        answers.append(run.short_answer)
    assert answers == [None, "90 days"]


def test_a_comparison_says_of_each_row_whether_it_agrees(agent, model):
    model.replies["Several"] = several("table", "annual fee", "spending")
    model.replies["Reading"] = lambda call: {
        "answer": next((v for v in ("€126,500", "€84,000") if v in call.prompt), "unknown")
        if "as to annual fee?" in call.prompt
        else "unknown"
    }
    run = agent.ask("Compare Halden and Northwind")
    assert "| Annual fee | €126,500 [1] | €84,000 [2] |" in run.answer
    assert [one.text for one in run.sections[0].statements] == [
        "Annual fee: Halden and Northwind differ.",
        "Spending: nothing was found for Halden or Northwind.",
    ]
