"""Which of a model's answers count as being in the passage."""

import pytest

from planlearn import Agent
from tests.support.scripted_model import outlined


@pytest.mark.parametrize(
    ("task", "said", "answer"),
    [
        ("What does Corvo call the field for the due date?", "due_date", "due_date"),
        ("What does Corvo call the field for the due date?", "due date", "due_date"),
    ],
)
def test_an_identifier_is_given_as_the_source_spells_it(folder, model, task, said, answer):
    model.replies["Reading"] = {"answer": said}
    notes = folder({"corvo.md": "# Corvo\n\nCorvo's bills have a field called due_date."})
    assert Agent().ask(task, sources=[notes]).short_answer == answer


def test_a_name_s_handbook_is_looked_for_under_the_name(folder, model):
    handbook = outlined("Corvo's handbook")
    model.replies |= {"Outline": handbook, "Reading": {"answer": "OPS-12"}}
    notes = folder({"corvo.md": "# Corvo\n\nTicket OPS-12 blocks OPS-123."})
    run = Agent().ask("Which ticket blocks OPS-123 in Corvo's handbook?", sources=[notes])
    assert run.short_answer == "OPS-12"
