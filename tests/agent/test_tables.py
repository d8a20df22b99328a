"""Tasks that a table answers."""

import pytest

from planlearn import Agent
from tests.support.commands import cli
from tests.support.plans import OFFICE, lookup, written
from tests.support.sheets import FEBRUARY, JANUARY, PAYMENTS

PAID = "What was the total paid to {} in {}?"
TOTAL = "SELECT sum(amount) AS total FROM payments WHERE supplier = $1"


def sql(query, *parameters):
    return {"sql": {"finds": "The total", "sql": query, "parameters": list(parameters)}}


@pytest.fixture
def payer(folder):
    Agent().add(folder(PAYMENTS))
    return Agent()


def test_code_writes_the_query_for_a_small_model(payer, model):
    answers = {
        "How many payments were over €250?": "3",
        "How many suppliers did we pay in February?": "2",
        "What was the average quantity for Bolt Freight?": "2",
        "What is the largest payment?": "2,000.25 EUR",
        "Which supplier received the most?": "Bolt Freight",
        "Top 2 offices by quantity": "Hamburg, 12; Lisbon, 11",
        "Which office is the most common?": "Hamburg",
        "How much more did we pay Bolt Freight than Corvo Labs?": "2,270.25 EUR",
        "Did we pay Corvo Labs more than Acme?": "no",
        "Which supplier comes before Corvo Labs?": "Acme Ltd.",
        "What was the last office?": "Hamburg",
        "How much did we spend before February 2025, not in Lisbon?": "399.50 EUR",
        "How much did we pay from 17 January 2025 to 14 February 2025?": "2,439.75 EUR",
        "Total amount excluding January": "2,085.25 EUR",
        "Total amount by month": "2025-01, 1,640 EUR; 2025-02, 2,085.25 EUR",
    }
    found = {task: payer.ask(task, memory=False).short_answer for task in answers}
    assert found == answers
    assert {call.name for call in model.calls} == {"Understanding"}


def test_the_model_picks_a_column_that_the_task_leaves_open(folder, model):
    model.replies["ColumnChoice"] = {"column": "mass"}
    crates = folder({"crates.csv": "Crate,Height,Mass\nOak,9,1\nElm,2,5\n"})
    run = Agent().ask("Which crate is the heaviest?", sources=[crates])
    assert run.short_answer == "Elm"
    schema = model.called("ColumnChoice")[0].body["response_format"]["json_schema"]["schema"]
    assert schema["properties"]["column"]["enum"] == ["height", "mass"]


def test_a_query_replays_on_the_next_file_until_its_columns_change(folder):
    root = folder({"jan.csv": JANUARY})
    first = Agent().ask(PAID.format("Acme Limited", "January"), sources=[root / "jan.csv"])
    assert (first.short_answer, first.citations[0].source) == ("1,300 EUR", "jan.csv")
    folder({"feb.csv": FEBRUARY})
    second = Agent().ask(PAID.format("Bolt Freight", "February"), sources=[root / "feb.csv"])
    assert (second.plan.origin, second.short_answer) == ("replayed", "2,010.25 EUR")
    assert second.citations[0].quote == (
        "SELECT sum(amount) AS total FROM feb WHERE supplier = $1 AND in_period(date, $2) "
        "with $1 = Bolt Freight, $2 = February → 2,010.25 EUR"
    )
    folder({"mar.csv": "Date,Supplier,Office,Quantity,Cost\n2025-03-02,Corvo Labs,Dublin,1,€7\n"})
    third = Agent().ask(PAID.format("Corvo Labs", "March"), sources=[root])
    assert "have changed" in third.earlier_plans[0].steps[0].problem
    assert (third.plan.pattern_id, third.short_answer) == (None, "7 EUR")


def test_no_match_is_never_a_zero_or_everybodys_total(payer):
    reasons = {
        PAID.format("Bolt Frieght", "January"): "The nearest: “Bolt Freight”",
        "How much did we pay zenith?": "No supplier in payments is “zenith”",
        "How many payments went to Zenith?": "No supplier in payments is “Zenith”",
        PAID.format("Corvo Labs", "April"): "it runs from 2025-01-03 to 2025-02-27",
        PAID.format("Corvo Labs", "February"): "No row matches",
    }
    for task, reason in reasons.items():
        run = payer.ask(task)
        assert (run.status, run.short_answer) == ("unanswered", None)
        assert reason in run.answer


def test_a_word_that_the_query_leaves_out_is_named(payer):
    run = payer.ask("How many payments were disputed?")
    assert run.notes == ["The query takes no account of these words: disputed."]


def test_documents_keep_their_questions_at_the_same_cost(agent, folder):
    tasks = [OFFICE.format("Northwind"), "What is the annual fee for Halden Freight?"]
    before = [agent.ask(task, memory=False) for task in tasks]
    agent.add(folder({"paid.csv": "Payee,Amount\nNorthwind,€5\nHalden Freight,€6\n"}))
    after = [agent.ask(task, memory=False) for task in tasks]
    assert [(run.short_answer, run.usage.tokens) for run in after] == [
        (run.short_answer, run.usage.tokens) for run in before
    ]
    assert agent.ask("How much did we pay Northwind?").short_answer == "5 EUR"


def test_beside_documents_a_table_gets_the_questions_of_its_rows(agent, folder):
    vans = (
        "Van,Depot,Last service,Stops per day,Fault rate\n"
        "Heron,Porto,2025-01-10,40,2\nReturn,Ghent,2025-02-11,25,1\nOtter,Porto,2025-06-12,30,3\n"
        "Still,Turin,,5,0\n"
    )
    agent.add(folder({"vans.csv": vans}))
    answers = {
        "Which depot owns Otter?": "Porto",
        "How many stops per day does Heron make?": "40",
        "Which vans were last serviced before March 2025?": "Heron; Return",
        "Which vans have not been serviced since March 2025?": "Heron; Return; Still",
        "Which van in Porto had the last service?": "Otter",
        "When was Heron last serviced?": "2025-01-10",
        "Which depot owns Still?": "Turin",
    }
    assert {task: agent.ask(task).short_answer for task in answers} == answers
    for task in (
        "How should a van return faults?",
        "Who manages the Porto depot?",
        "Which vans were not serviced between February 2025 and March 2025?",
    ):
        assert "sql" not in [step.tool for step in agent.ask(task).plan.steps]


def test_a_strong_model_sees_schemas_and_its_literals_become_slots(strong_agent, folder, model):
    model.replies["WrittenPlan"] = written(lookup("Halden", "What is the annual fee?", "number"))
    strong_agent.ask("What is Halden's annual fee?", memory=False)
    assert "sql" not in str(model.called("WrittenPlan")[0].body)
    strong_agent.add(folder(PAYMENTS))
    quarter = {"calculate": {"expression": "{s1} / 4"}}
    model.replies["WrittenPlan"] = written(sql(TOTAL.replace("$1", "'Corvo Labs'")), quarter)
    first = strong_agent.ask("What is a quarter of our spending with Corvo Labs?")
    assert "payments, 7 rows: date date" in model.called("WrittenPlan")[1].prompt
    assert (first.short_answer, first.plan.steps[0].args["sql"]) == ("10 EUR", TOTAL)
    second = strong_agent.ask("What is a quarter of our spending with Acme?")
    assert (second.plan.origin, second.short_answer) == ("replayed", "343.75 EUR")


def test_an_earlier_result_is_bound_and_a_borrowed_cell_is_not_learned(strong_agent, folder, model):
    strong_agent.add(folder(PAYMENTS))
    office = lookup("Ines Prado", "Which office does Ines Prado work in?", "place")
    query = "SELECT sum(amount) FROM payments WHERE office = '{s1}' AND supplier <> $1"
    model.replies["WrittenPlan"] = [
        written(sql("DELETE FROM payments")),
        written(office, sql(query, "Corvo Labs")),
    ]
    run = strong_agent.ask("What did the office of Ines Prado spend, leaving out the laboratory?")
    assert run.short_answer == "1,200.50 EUR"
    assert [citation.table is None for citation in run.citations] == [True, False]
    assert run.citations[1].table.parameters == ("Corvo Labs", "Lisbon")
    assert run.memories_learned == []


def test_a_run_reaches_only_the_tables_of_its_sources(folder, model, monkeypatch):
    monkeypatch.setenv("PLANLEARN_PROFILE", "large")
    root = folder({**PAYMENTS, "wages.csv": "Who,Wage\nAda,9\n"})
    Agent().add(root)
    model.replies["WrittenPlan"] = written(sql("SELECT sum(wage) FROM wages"))
    run = Agent().ask("What are the wages?", sources=[root / "payments_2025_01.csv"])
    assert "a query reads one or more of payments_2025_01" in run.error
    assert "Ada" not in str(model.calls[0].body)


def test_reports_have_the_result_as_a_table_of_plain_text(folder, tmp_path):
    costs = folder({"costs.csv": "Team,Cost\n<b>A|B</b>,€5\nCrew,€2\n"})
    for name in ("a.md", "a.html"):
        cli("ask", "Total cost by team", "--source", costs, "--output", name)
    markdown, page = ((tmp_path / name).read_text("utf-8") for name in ("a.md", "a.html"))
    assert "| team | total (EUR) |\n    | --- | --: |\n    | \\<b\\>A\\|B" in markdown
    assert '<td>&lt;b&gt;A|B&lt;/b&gt;</td><td class="n">5</td>' in page
