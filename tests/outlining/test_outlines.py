"""Code mends a small model's outline. Each wrong outline here is a kind that such a model
writes."""

import pytest

from planlearn import Agent

FIELDS = ("kind", "names", "via", "find")


@pytest.mark.parametrize(
    ("task", "outline", "labels"),
    [
        (
            "Where does the auditor of Corvo Labs work?",
            ("fact", ["Corvo Labs"], "", "work"),
            ["Who is the auditor of Corvo Labs?", "Where does {s1} work?"],
        ),
        (
            "What is the job title of Orla Finch's deputy?",
            ("fact", ["Orla Fynch"], "deputy", "job title"),
            ["Who is the deputy of Orla Finch?", "What is the job title of {s1}?"],
        ),
        (
            "Who is the auditor of Corvo Labs?",
            ("fact", ["Corvo"], "auditor", "name"),
            ["Who is the auditor of Corvo Labs?"],
        ),
        (
            "Which sales office is open on Sundays?",
            ("each", ["sales office"], "", "open on Sundays"),
            ["Which sales office is open on Sundays?"],
        ),
        (
            "Which status does a paid order get?",
            ("fact", ["paid order"], "", "status"),
            ["Which status does a paid order get?"],
        ),
        (
            "When does the lease for Mill Lane end?",
            ("fact", ["Mill Lane"], "", "date of expiry"),
            ["When does the lease for Mill Lane end?"],
        ),
        (
            "Which is newer, First Wharf or Dock 9 (Leeds)?",
            ("fact", ["First Wharf", "Dock 9"], "date of opening", "newer"),
            [
                "What is the date of opening of First Wharf?",
                "What is the date of opening of Dock 9 (Leeds)?",
                "Compare {s1} and {s2}: highest?",
            ],
        ),
        (
            "Do Lumo and Ark Two use the same bank?",
            ("compare", ["Lumo", "Ark Two"], "bank", "same"),
            [
                "What is the bank of Lumo?",
                "What is the bank of Ark Two?",
                "Compare {s1} and {s2}: same?",
            ],
        ),
        (
            "Is Lumo cheaper than Ark Two in 2024?",
            ("compare", ["Lumo", "Ark Two in 2024"], "", "price"),
            [
                "What is the price of Lumo in 2024?",
                "What is the price of Ark Two in 2024?",
                "Compare {s1} and {s2}: less?",
            ],
        ),
        (
            "What do Lumo and Ark Two cost together?",
            ("compare", ["Lumo", "Ark Two"], "", "cost"),
            ["What is the cost of Lumo?", "What is the cost of Ark Two?", "Calculate {s1} + {s2}"],
        ),
    ],
)
def test_the_plan_follows_the_task(folder, model, task, outline, labels):
    model.replies["Outline"] = dict(zip(FIELDS, outline, strict=True))
    run = Agent().ask(task, sources=folder({"a.md": "Hello."}), review=True)
    assert [step.label for step in run.plan.steps] == labels


BOTH = ["Halden", "Northwind"]


@pytest.mark.parametrize(
    ("task", "outline", "answer"),
    [
        ("Can you tell me the annual fee for Halden?", ("fact", ["Halden"], ""), "€126,500"),
        (
            "What are the annual fees of Halden and Northwind?",
            ("fact", BOTH, ""),
            "€126,500; €84,000",
        ),
        (
            "Which has the higher total annual fee, Halden or Northwind?",
            ("compare", BOTH, ""),
            "Halden",
        ),
        (
            "Do both Halden and Northwind have an annual fee of more than €100,000?",
            ("compare", BOTH, ""),
            "no",
        ),
        (
            "Do both Halden and Northwind have an annual fee over €50,000?",
            ("compare", BOTH, ""),
            "yes",
        ),
        (
            "How much more is the annual fee of Halden than Northwind?",
            ("compare", BOTH, ""),
            "42,500 EUR",
        ),
        (
            "Which contracts do not renew automatically?",
            ("each", ["contracts"], ""),
            "Halden Freight services contract; Quillon Print packaging contract",
        ),
        (
            "List all contracts that have an annual fee over €100,000",
            ("each", ["contracts"], ""),
            "Halden Freight services contract",
        ),
        (
            "Which of Halden, Northwind and Brightwater renew automatically?",
            ("fact", BOTH, ""),
            "Northwind; Brightwater",
        ),
        ("What is the annual fee of each contract in 2019?", ("each", ["contract"], ""), None),
        (
            "Was Halden's annual fee in 2024 higher than Northwind's in 2019?",
            ("compare", BOTH, ""),
            None,
        ),
        ("Summarise the purchasing report for 2025", ("summary", ["purchasing report"], ""), None),
    ],
)
def test_no_condition_of_the_task_is_lost(agent, model, task, outline, answer):
    model.replies["Outline"] = dict(zip(FIELDS, [*outline, "annual fee"], strict=True))
    run = agent.ask(task)
    assert (run.short_answer, run.status) == (answer, "answered" if answer else "unanswered")


def test_a_described_subject_is_looked_for_in_more_than_the_first_passage(folder, model):
    files = {f"{n}.md": f"# Pump {n}\nThe pump was redesigned and tested." for n in range(5)}
    files["pump.md"] = "# Corvo pump\nThe Corvo pump was redesigned by Ann Roe."
    files["ann.md"] = "# Ann Roe\nShe sits in the Dublin office."
    model.replies["Outline"] = {"kind": "fact", "names": ["Corvo"], "via": "", "find": "office"}
    task = "Which office has the engineer that redesigned the {} pump?"
    run = Agent().ask(task.format("Corvo"), sources=[folder(files)])
    assert (run.short_answer, run.citations[0].source) == ("Dublin", "ann.md")


def test_older_falls_back_from_ages_to_dates(folder, model):
    files = {"a.md": "# Lumo\nBuilt on 2 May 1990.", "b.md": "# Ark\nBuilt on 1 June 1985."}
    model.replies["Outline"] = {
        "kind": "compare",
        "names": ["Lumo", "Ark"],
        "via": "",
        "find": "age",
    }
    model.replies["Reading"] = lambda call: {"answer": "1990" if "1990" in call.prompt else "1985"}
    run = Agent().ask("Which is older, Lumo or Ark?", sources=[folder(files)])
    assert (run.short_answer, run.plan.branches_tried) == ("Ark", 2)
