"""A grid is a table, which a query and a chat can ask."""

import json
from pathlib import Path

import pytest

from planlearn import Agent
from planlearn.errors import UsageError
from tests.support.commands import cli, cli_json
from tests.support.plans import lookup, written
from tests.support.scripted_model import outlined, querying

TERMS = {
    "Alder": ("Ontario", "yes", "90 days", "€100 per month"),
    "Birch": ("the Province of Ontario", "yes", "two (2) weeks", "€900 per year"),
    "Cedar": ("Ontario", "yes", "1 year", "€50 per month"),
    "Damson": ("Ontario", "yes", "10 business days", None),
    "Elm": ("Quebec", "no", "48 hours", None),
}
ASKED = {
    "Venue": ("Where are hearings held?", "text"),
    "Refunds": ("Does the seller give refunds?", "yes_no"),
    "Delivery": ("How soon must the seller deliver?", "duration"),
    "Rent": ("What is the rent?", "money"),
}
QUESTIONS = [
    line
    for heading, (text, kind) in ASKED.items()
    for line in (f"{heading} | {text}", f"type: {kind}")
]
TASK = "Which contracts in Ontario give refunds and have a delivery within 3 months?"
QUERY = "SELECT name FROM contracts_grid WHERE venue = $1 AND refunds AND delivery <= $2"


def sql(query, *parameters):
    return {"sql": {"finds": "The contracts", "sql": query, "parameters": list(parameters)}}


def contract(name):
    stated = [f"{heading} is {value}." for heading, value in zip(ASKED, TERMS[name], strict=True)]
    return "\n\n".join([f"# {name}", *(line for line in stated if "None" not in line)])


def read(call):
    """As a strong model that makes no mistake."""
    values = next(values for name, values in TERMS.items() if name in call.prompt)
    entries = [
        {"question": n, "quotes": [f"{heading} is {value}."] * bool(value), "answer": value}
        for n, (heading, value) in enumerate(zip(ASKED, values, strict=True), start=1)
    ]
    return {"entries": entries}


@pytest.fixture
def agent(model, monkeypatch):
    """With a strong model."""
    model.replies["ColumnType"] = {"type": "text", "work": "read"}
    monkeypatch.setenv("PLANLEARN_PROFILE", "large")
    return Agent()


@pytest.fixture
def grid(agent, model, folder):
    """Filled, with one cell confirmed."""
    docs = folder({f"{name}.md": contract(name) for name in TERMS})
    usual, model.replies["Readings"] = model.replies["Readings"], read
    made = agent.grid(docs, QUESTIONS, name="Contracts")
    agent.confirm(made, made.cell(0, 2), "90 days")
    model.replies["Readings"] = usual
    model.calls.clear()
    return made


async def rows(user, query, *parameters):
    return [list(row) for row in (await user.tables.query(query, parameters)).result.rows]


@pytest.mark.usefixtures("database")
def test_a_task_is_answered_from_the_cells_with_their_quotes(grid, agent, model):
    model.replies["WrittenPlan"] = written(sql(QUERY, "Ontario", "3 months"))
    run = agent.ask(TASK)
    assert run.short_answer == "Alder; Birch"
    assert (
        "delivery decimal days “How soon must the seller deliver?”"
        in model.called("WrittenPlan")[0].prompt
    )
    assert not model.called("Readings")
    query, *quotes = run.citations
    assert query.table.rows == (("Alder",), ("Birch",))
    assert [one.quote for one in quotes if one.source == "Birch.md"] == [
        "Venue is the Province of Ontario.",
        "Refunds is yes.",
        "Delivery is two (2) weeks.",
    ]
    assert {one.source for one in quotes} == {"Alder.md", "Birch.md"}
    assert "Delivery: 90 days (confirmed)" in run.answer
    assert run.notes[1:] == [
        "This rests on 6 cells of the grid “Contracts”: 5 that nobody has confirmed.",
        "Rows were left out on 9 cells of the grid: 9 that nobody has confirmed.",
        "Delivery has an answer that cannot be compared in 1 row, with no value: "
        "Damson (“10 business days”).",
    ]


async def test_values_compare_across_units_or_not_at_all(grid, user):
    longest = "SELECT name, delivery FROM contracts_grid WHERE delivery > 0 ORDER BY 2"
    assert await rows(user, longest) == [["Elm", 2], ["Birch", 14], ["Alder", 90], ["Cedar", 365]]
    same = "SELECT name FROM contracts_grid WHERE delivery = $1"
    assert await rows(user, same, "12 months") == [["Cedar"]]
    refused = {
        (same, "10 business days"): "is in business day",
        ("SELECT sum(rent) FROM contracts_grid",): "EUR per month and EUR per year",
        ("SELECT name FROM contracts_grid WHERE rent > $1", "€500"): "cannot be held against",
    }
    for query, reason in refused.items():
        with pytest.raises(UsageError, match=reason):
            await rows(user, *query)


def test_a_query_rests_on_the_rows_that_it_takes(grid):
    rests = {
        "SELECT count(*) FROM contracts_grid g WHERE g.refunds": 4,
        "SELECT name FROM contracts_grid ORDER BY delivery DESC LIMIT 1": 1,
        "SELECT name, delivery / 7 AS weeks FROM contracts_grid WHERE weeks > 10": 2,
        "SELECT name FROM (SELECT name, delivery FROM contracts_grid) WHERE delivery > 99": 1,
        "SELECT avg(delivery) FROM contracts_grid": 5,
    }
    for query, count in rests.items():
        notes = cli_json("sql", query)["notes"]
        assert notes[0].startswith(f"This rests on {count} cell"), query


def test_it_follows_corrections_edits_and_deletion(grid, agent, model, folder):
    model.replies["WrittenPlan"] = written(sql(QUERY, "Ontario", "3 months"))
    agent.ask(TASK)
    agent.confirm(grid, grid.cell(2, 2), "one month")
    folder({"Birch.md": "# Birch\n\nDelivery is 2 years.", "Fir.md": "# Fir\n\nRefunds is yes."})
    run = agent.ask(TASK)
    assert (run.plan.origin, run.short_answer) == ("replayed", "Alder; Birch; Cedar")
    assert "7 that nobody has confirmed, 3 out of date." in run.answer
    assert "was last filled: Birch.md, Fir.md." in run.answer
    agent.delete_grid(grid)
    assert cli_json("tables") == []


def test_only_its_owner_sees_it_and_only_with_the_whole_library(grid, agent, model, folder):
    assert [table["name"] for table in cli_json("tables")] == ["contracts_grid"]
    assert cli_json("tables", "--user", "bob") == []
    model.replies["WrittenPlan"] = written(lookup("Alder", "What is the rent for Alder?"))
    agent.ask(TASK, sources=[folder({}) / "Alder.md"])

    model.replies["ColumnType"] = {"type": "text", "work": "steps"}
    Path("rows.csv").write_text("who\nAlder\n")
    agent.grid("rows.csv", ["Is {who} in Ontario?"])
    assert any("Is Alder in Ontario?" in call.prompt for call in model.called("WrittenPlan"))
    assert not any("contracts_grid" in json.dumps(call.body) for call in model.calls)
    again = agent.grid(folder({}), QUESTIONS, name="Contracts")
    assert [cell.run_id for cell in again.cells] == [cell.run_id for cell in grid.cells]


def test_a_strong_model_must_read_the_contract_for_a_question_about_one(grid, agent, model):
    from_a_cell = written(sql("SELECT delivery FROM contracts_grid WHERE name = 'Alder'"))
    read_anew = written(lookup("Alder", "What is the delivery for Alder?"))
    model.replies["WrittenPlan"] = lambda call: (
        read_anew if "use lookup" in call.prompt else from_a_cell
    )
    run = agent.ask("What is the delivery for Alder?")
    assert [step.tool for step in run.branches[0].steps] == ["lookup"]


@pytest.mark.parametrize(
    ("task", "test", "conditions", "answer"),
    [
        ("Which contracts in Quebec are there?", "venue = 'Quebec'", ["in Quebec"], "Elm"),
        ("Which contracts deliver in 72 hours?", "delivery <= '72 hours'", ["deliver"], "Elm"),
        ("Is there a delivery for Alder?", "name = 'Alder'", ["Alder"], None),
        ("Compare Alder and Elm on delivery", "name IN ('Alder', 'Elm')", [], None),
        ("Which in Quebec allow pets?", "venue = 'Quebec'", ["in Quebec", "allow pets"], None),
    ],
)
def test_a_small_models_own_query_must_be_of_many_rows_and_have_every_condition(
    grid, model, monkeypatch, task, test, conditions, answer
):
    monkeypatch.setenv("PLANLEARN_PROFILE", "small")
    querying(model, {task: f"SELECT name FROM contracts_grid WHERE {test}"})
    model.replies["Outline"] = outlined(expects="list", kind="each")
    model.replies["Conditions"] = {"conditions": conditions}
    run = Agent().ask(task)
    assert model.called("Query")
    assert (run.short_answer if run.branches[0].steps[0].tool == "sql" else None) == answer


def test_code_asks_the_grid_for_a_small_model_only_of_many_rows(grid, monkeypatch):
    answers = {
        TASK: "Alder; Birch",
        "Which contracts must the seller deliver within 72 hours?": "Elm",
        "How many contracts have a delivery over 30 days?": "2",
        "Which contracts do not give refunds?": "Elm",
        "Which contract has the longest delivery?": "Cedar",
        "What is the delivery for Alder?": None,
        "What is the delivery in the Quebec contract?": None,
        "Does Elm give refunds?": None,
        "What is the delivery?": None,
        "Which contracts give no refunds?": None,
        "Which contracts do not give refunds in Ontario?": None,
        "Which contracts in Ontario have a rent?": None,
        "Which contracts in Ontario allow subletting?": None,
    }
    monkeypatch.setenv("PLANLEARN_PROFILE", "small")
    small = Agent()
    runs = {task: small.ask(task, memory=False) for task in answers}
    by_query = {task for task, run in runs.items() if run.branches[0].steps[0].tool == "sql"}
    assert {task: runs[task].short_answer if task in by_query else None for task in runs} == answers


def test_the_commands_list_and_query_it_with_the_rows_own_numbers(folder, model):
    root = folder({"a.md": "# Acme\n\nThe notice period for Acme is 90 days."})
    (table := root.parent / "rows.csv").write_text('supplier,seats\nAcme,"1,200"\nBolt,7\n')
    Agent().grid(table, ["Notice | What is the notice period for {supplier}?"], sources=[root])
    (listed,) = cli_json("tables")
    assert [(one["name"], one["type"], one["unit"]) for one in listed["columns"][:3]] == [
        ("supplier", "text", ""),
        ("seats", "decimal", ""),
        ("notice", "decimal", "days"),
    ]
    result = cli("sql", f"SELECT sum(seats) FROM {listed['name']} WHERE notice < 100")
    assert "1200" in result.stdout
    assert "in 1 row, with no value: Bolt." in result.stderr
