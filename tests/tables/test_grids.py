"""A grid is a table, which a query and a chat can ask."""

import json

import pytest

from planlearn import Agent
from planlearn.domain.grid import GridBudget
from planlearn.domain.source import Scope
from planlearn.grids.grids import Grids
from planlearn.grids.requests import NewGrid
from planlearn.tables.limits import QueryError
from planlearn.tables.tables import Tables
from tests.support.commands import cli, cli_json
from tests.support.plans import lookup, written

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
def strong(open_user, model):
    model.replies["ColumnType"] = {"type": "text", "work": "read"}
    return open_user(profile="large")


@pytest.fixture
async def grid(strong, model, folder):
    """Filled, with one cell confirmed."""
    await strong.add([folder({f"{name}.md": contract(name) for name in TERMS})])
    usual, model.replies["Readings"] = model.replies["Readings"], read
    asked = NewGrid(name="Contracts", folder="", questions=QUESTIONS)
    made = await Grids(strong).define(await asked.definition(strong))
    await Grids(strong).fill(made.id, GridBudget())
    await Grids(strong).confirm(made.id, 0, 2, "90 days")
    model.replies["Readings"] = usual
    model.calls.clear()
    return made


async def rows(user, query, *parameters):
    return [list(row) for row in (await user.tables.query(query, parameters)).result.rows]


@pytest.mark.usefixtures("database")
async def test_a_task_is_answered_from_the_cells_with_their_quotes(grid, strong, model):
    model.replies["WrittenPlan"] = written(sql(QUERY, "Ontario", "3 months"))
    run = await strong.ask(TASK)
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


async def test_values_compare_across_units_or_not_at_all(grid, strong):
    longest = "SELECT name, delivery FROM contracts_grid WHERE delivery > 0 ORDER BY 2"
    assert await rows(strong, longest) == [["Elm", 2], ["Birch", 14], ["Alder", 90], ["Cedar", 365]]
    same = "SELECT name FROM contracts_grid WHERE delivery = $1"
    assert await rows(strong, same, "12 months") == [["Cedar"]]
    refused = {
        (same, "10 business days"): "is in business day",
        ("SELECT sum(rent) FROM contracts_grid",): "EUR per month and EUR per year",
        ("SELECT name FROM contracts_grid WHERE rent > $1", "€500"): "cannot be held against",
    }
    for query, reason in refused.items():
        with pytest.raises(QueryError, match=reason):
            await rows(strong, *query)


async def test_a_query_rests_on_the_rows_that_it_takes(grid, strong):
    rests = {
        "SELECT count(*) FROM contracts_grid g WHERE g.refunds": 4,
        "SELECT name FROM contracts_grid ORDER BY delivery DESC LIMIT 1": 1,
        "SELECT name, delivery / 7 AS weeks FROM contracts_grid WHERE weeks > 10": 2,
        "SELECT name FROM (SELECT name, delivery FROM contracts_grid) WHERE delivery > 99": 1,
        "SELECT avg(delivery) FROM contracts_grid": 5,
    }
    for query, count in rests.items():
        notes = (await strong.tables.query(query)).result.notes
        assert notes[0].startswith(f"This rests on {count} cell"), query


async def test_it_follows_corrections_edits_and_deletion(grid, strong, model, folder):
    model.replies["WrittenPlan"] = written(sql(QUERY, "Ontario", "3 months"))
    await strong.ask(TASK)
    await Grids(strong).confirm(grid.id, 2, 2, "one month")
    folder({"Birch.md": "# Birch\n\nDelivery is 2 years.", "Fir.md": "# Fir\n\nRefunds is yes."})
    run = await strong.ask(TASK)
    assert (run.plan.origin, run.short_answer) == ("replayed", "Alder; Birch; Cedar")
    assert "7 that nobody has confirmed, 3 out of date." in run.answer
    assert "was last filled: Birch.md, Fir.md." in run.answer
    await Grids(strong).delete(grid.id)
    assert await strong.tables.listing() == []


async def test_only_its_owner_sees_it_and_only_with_the_whole_library(grid, strong, model, folder):
    assert [table.name for table in await strong.tables.listing()] == ["contracts_grid"]
    assert await strong.app.user("bob").tables.listing() == []
    assert not (await Tables(strong.app.store, Scope(strong.owner)).catalog()).tables
    model.replies["WrittenPlan"] = written(lookup("Alder", "What is the rent for Alder?"))
    await strong.ask(TASK, sources=[folder({}) / "Alder.md"])

    model.replies["ColumnType"] = {"type": "text", "work": "steps"}
    asked = NewGrid(columns=["who"], rows=[["Alder"]], questions=["Is {who} in Ontario?"])
    other = await Grids(strong).define(await asked.definition(strong))
    await Grids(strong).fill(other.id, GridBudget())
    assert any("Is Alder in Ontario?" in call.prompt for call in model.called("WrittenPlan"))
    assert not any("contracts_grid" in json.dumps(call.body) for call in model.calls)
    assert (await Grids(strong).refresh(grid.id)).left == 0


async def test_a_strong_model_must_read_the_contract_for_a_question_about_one(grid, strong, model):
    from_a_cell = written(sql("SELECT delivery FROM contracts_grid WHERE name = 'Alder'"))
    read_anew = written(lookup("Alder", "What is the delivery for Alder?"))
    model.replies["WrittenPlan"] = lambda call: (
        read_anew if "use lookup" in call.prompt else from_a_cell
    )
    run = await strong.ask("What is the delivery for Alder?")
    assert [step.tool for step in run.branches[0].steps] == ["lookup"]


async def test_code_asks_the_grid_for_a_small_model_only_of_many_rows(grid, open_user):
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
    small = open_user(profile="small")
    runs = {task: await small.ask(task, memory=False) for task in answers}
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
