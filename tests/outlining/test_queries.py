"""A small model writes the query for a task that is not in English."""

import pytest

from planlearn import Agent
from tests.support.plans import OFFICE
from tests.support.scripted_model import leaning, querying
from tests.support.sheets import PAYMENTS

PAID = "What was the total paid to {} in {}?"


@pytest.fixture
def payer(folder):
    Agent().add(folder(PAYMENTS))
    return Agent()


def paid(name, month):
    tests = f"supplier = '{name}' AND in_period(date, '{month}')"
    return {PAID.format(name, month): f"SELECT sum(amount) AS total FROM payments WHERE {tests}"}


def test_a_small_model_is_shown_the_cells_that_the_task_names(folder, model):
    names = "\n".join(f"Firm {n},{n}" for n in range(50))
    querying(model, {"How many vans has tarn?": "SELECT vans FROM fleet WHERE firm = 'tarn'"})
    fleet = folder({"fleet.csv": f"Firm,Vans\n{names}\nTarn Haulage,77\n"})
    assert Agent().ask("How many vans has tarn?", sources=fleet).short_answer == "77"
    assert "firm text ('Tarn Haulage', " in model.called("Query")[0].prompt


def test_a_query_that_copies_a_cell_still_replays_for_another_name(payer, model):
    ((task, query),) = paid("Acme Limited", "January").items()
    querying(model, {task: query.replace("Acme Limited", "ACME Ltd")})
    assert payer.ask(task).short_answer == "1,300 EUR"
    second = payer.ask(PAID.format("Bolt Freight", "February"))
    assert (second.plan.origin, second.short_answer) == ("replayed", "2,010.25 EUR")


@pytest.mark.parametrize(
    ("name", "month", "reason"),
    [
        ("Bolt Frieght", "January", "The nearest: “Bolt Freight”"),
        ("zenith", "January", "No supplier in payments is “zenith”"),
        ("Corvo Labs", "April", "it runs from 2025-01-03 to 2025-02-27"),
        ("Corvo Labs", "February", "No row matches"),
    ],
)
def test_no_match_is_never_a_zero_or_everybodys_total(payer, model, name, month, reason):
    querying(model, paid(name, month))
    run = payer.ask(PAID.format(name, month))
    assert (run.status, run.short_answer) == ("unanswered", None)
    assert reason in run.answer


def test_a_condition_that_the_query_leaves_out_is_named(payer, model):
    task = "How many payments to Acme under €1,000 were disputed since February?"
    tests = "supplier = 'Acme' AND amount < 1000 AND date >= '2025-02-01'"
    querying(model, {task: f"SELECT count(*) FROM payments WHERE {tests}"})
    model.replies["Conditions"] = {
        "conditions": ["to Acme", "under €1,000", "disputed", "since February"]
    }
    assert "The query takes no account of these words: disputed." in payer.ask(task).notes


@pytest.mark.parametrize(
    ("task", "query", "values"),
    [
        (
            "Who are the first {} payees?",
            "SELECT supplier FROM payments LIMIT {}",
            [(1, 1), (2, 2)],
        ),
        (
            "How many payments were over €{}?",
            "SELECT count(*) FROM payments WHERE amount > {}",
            [("1,000", 1000), ("2,000", 2000)],
        ),
        (
            "How many payments were over €{} thousand?",
            "SELECT count(*) FROM payments WHERE amount > {}",
            [("3", 3000), ("2", 2000)],
        ),
    ],
)
def test_a_number_that_stays_in_a_query_is_not_replayed_for_another(
    payer, model, task, query, values
):
    querying(model, {task.format(said): query.format(number) for said, number in values})
    for said, number in values:
        (step,) = payer.ask(task.format(said)).plan.steps
        assert step.args["sql"] == query.format(number)


def test_documents_keep_their_questions(agent, folder, model):
    querying(model, {})
    agent.add(folder({"paid.csv": "Payee,Amount\nNorthwind,€5\n"}))
    assert agent.ask("What is the annual fee for Halden Freight?").short_answer == "€126,500"
    assert not model.called("Holding")

    model.replies["Holding"] = leaning({"answer": "none"}, none=0.99, amount=0.01)
    assert (
        agent.ask("What is the annual fee for Northwind?", memory=False).short_answer == "€84,000"
    )

    task = "How much did we pay Northwind?"
    querying(model, {task: "SELECT sum(amount) FROM paid WHERE payee = 'Northwind'"})
    model.replies["Holding"] = leaning({"answer": "none"}, none=0.6, amount=0.4)
    assert agent.ask(OFFICE.format("Northwind")).short_answer == "Lisbon"
    assert not model.called("Query")
    assert agent.ask(task).short_answer == "5 EUR"


@pytest.mark.parametrize("query", ["SELECT amount FROM paid WHERE payee = 'Halden'", "DROP paid"])
def test_the_documents_are_read_if_a_query_fails(agent, folder, model, query):
    agent.add(folder({"paid.csv": "Payee,Amount,Fee\nNorthwind,€5,€1\n"}))
    querying(model, {"What is the annual fee for Halden?": query})
    assert agent.ask("What is the annual fee for Halden?").short_answer == "€126,500"
    assert model.called("Query")
