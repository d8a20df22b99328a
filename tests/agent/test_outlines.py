"""Code mends a small model's outline. Each wrong outline here is a kind that such a model
writes."""

import pytest

from planlearn.agent.planning.outline import Outline, build_plan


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
def test_the_plan_follows_the_task(task, outline, labels):
    fields = dict(zip(Outline.model_fields, outline, strict=True))
    assert [step.label for step in build_plan(Outline(**fields), task).steps] == labels
