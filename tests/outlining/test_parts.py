import pytest

from planlearn import Agent
from planlearn.outlining.parts import questions_in
from tests.support import mixed


def test_one_task_cites_a_document_a_table_and_a_page(site, folder):
    site.pages["/corvo"] = mixed.PAGE
    run = Agent().ask(mixed.TASK, sources=[folder(mixed.FILES)], web=True)
    assert run.short_answer == "45 days; 1500.5; Ines Prado"
    sources = [citation.source for citation in run.citations]
    assert sources == ["corvo-contract.md", "payments.csv", f"{site.url}/corvo"]


@pytest.mark.parametrize(
    ("task", "parts"),
    [
        ("Who owns Corvo and when was it founded?", ["Who owns Corvo?", "When was Corvo founded?"]),
        ("Who owns Corvo? What is its fee?", ["Who owns Corvo?", "What is Corvo's fee?"]),
        ("Where is Corvo, which we pay, based?", None),
        ("Who signed the lease, and when?", None),
        ("Research what Corvo sells and how it ships", None),
    ],
)
def test_only_a_list_of_questions_is_split(task, parts):
    assert questions_in(task) == (parts or [task])
