import csv
from pathlib import Path

import pytest

from planlearn import Agent, Memory
from planlearn.errors import UsageError
from tests.support.commands import cli
from tests.support.grid_client import grid_client
from tests.support.reports import ARKO, LUMO, REPORTS, script

FARES, ASSETS = "Fares | = [fares]", "Assets | = [assets]"
TURNOVER = "Turnover | = {Fares} / {Assets} as 0.0%"
VELA = ARKO.replace("Arko", "Vela").replace("2,000", "2,500")


@pytest.fixture
def fill(folder, model):
    """A row for each file. With the same name it is the same grid."""
    script(model)

    def fill_(*questions, files=REPORTS, name="ferries"):
        docs = folder({f"{name}/{file}": text for file, text in files.items()}) / name
        return Agent().grid(docs, questions)

    return fill_


def confirm(grid, row, column, text, **more):
    Agent().confirm(grid, grid.cell(row, column), text, **more)


def result_in(grid):
    return Agent().get_grid(grid).cell(1, 2)


def last_column(file):
    return [line[-1] for line in csv.reader(Path(file).read_text("utf-8-sig").splitlines())]


def shown(grid):
    return [cell.shown for cell in grid.cells]


@pytest.mark.usefixtures("database")
async def test_a_column_is_worked_out_from_its_row_and_again_when_that_is_corrected(user, fill):
    grid = fill(FARES, ASSETS, TURNOVER)
    assert shown(grid)[2:] == ["181.8%", "$3,215.4 million", "$5,000 million", "64.3%"]
    assert (grid.status, grid.spent.planner_calls) == ("done", 0)
    assert grid.cell(1, 2).reason == "$3,215.4 million / $5,000 million = 64.3%"
    assert grid.cell(1, 2).evidence == [*grid.cell(1, 0).evidence, *grid.cell(1, 1).evidence]

    confirm(grid, 1, 0, "$4 billion")
    Agent().export_grid(grid, "ferries.csv")
    assert last_column("ferries.csv")[1:] == ["181.8%", "80.0%"]

    confirm(grid, 1, 0, "4 billion EUR")
    assert "different units" in result_in(grid).note

    async with grid_client(user.app) as client:
        await client.release(grid.id, 1, 0)
    assert result_in(grid).status == "pending"
    assert shown(fill(FARES, ASSETS, TURNOVER))[-1] == "64.3%"


def test_a_confirmed_result_stands_and_is_flagged_when_its_input_changes(fill):
    grid = fill(FARES, ASSETS, TURNOVER)
    confirm(grid, 1, 2, "64.3%")
    assert not result_in(grid).flagged
    confirm(grid, 1, 1, "$1 billion")
    cell = result_in(grid)
    assert (cell.text, cell.flagged) == ("64.3%", True)


def test_a_formula_that_is_added_later_costs_no_call(fill, model):
    fill(FARES, ASSETS)
    calls = len(model.calls)
    assert shown(fill(FARES, ASSETS, TURNOVER))[2::3] == ["181.8%", "64.3%"]
    assert len(model.calls) == calls


def test_a_folder_of_reports_gives_companies_by_years(fill):
    earlier = LUMO.replace("2030", "2029").replace("2031", "2030").replace("3,215.4", "2,800.0")
    files = {"Arko/2029.md": ARKO, "Lumo/2031.md": LUMO, "Lumo/2030.md": earlier}
    grid = fill("Fares | = [fares, {year}] as millions", "years: 2029-2031", files=files)
    assert [one.heading for one in grid.questions] == ["Fares 2029", "Fares 2030", "Fares 2031"]
    assert shown(grid)[:3] == ["2 million EUR", "Not found", "Not found"]
    sources = [cell.evidence[0].source.rpartition("/")[2] for cell in grid.cells[3:]]
    assert sources == ["2030.md", "2030.md", "2031.md"]


def test_a_question_in_words_is_planned_once_for_all_rows(fill, model):
    model.replies["ColumnType"] = {"type": "number", "work": "read"}
    model.replies["Formula"] = {"formula": "[fares] / [fares, -1] - 1", "unit": "%", "decimals": 0}
    grid = fill("Growth | By what percentage did fares grow?")
    assert (shown(grid), len(model.called("Formula"))) == (["25%", "15%"], 1)


@pytest.mark.parametrize("lacking", ["arko.md", "orsa.md"])
def test_a_report_that_lacks_a_line_costs_no_second_plan(fill, model, lacking):
    model.replies["ColumnType"] = {"type": "number", "work": "read"}
    model.replies["Formula"] = {"formula": "[payouts] / [fares]", "unit": "%", "decimals": 0}
    question = "Payout | What percentage of fares were payouts?"
    grid = fill(question, files={"lumo.md": LUMO, lacking: ARKO})
    assert sorted(shown(grid)) == ["12%", "Not found"]
    assert len(model.called("Formula")) == 1


def test_a_value_given_where_a_line_was_not_found_leaves_the_formula(fill, model):
    model.replies["ColumnType"] = {"type": "number", "work": "read"}
    model.replies["Formula"] = {"formula": "[payouts] / [fares]", "unit": "%", "decimals": 0}
    question = "Payout | What percentage of fares were payouts?"
    confirm(fill(question, files={"arko.md": ARKO}), 0, 0, "30%")
    assert shown(fill(question, files={"lumo.md": LUMO}, name="others")) == ["12%"]
    assert len(model.called("Formula")) == 1


def test_a_picked_line_teaches_the_input_that_was_not_found(fill):
    question = "Share | = [receipts] / [vessels] as 0.0"
    grid = fill(question, files={"arko.md": ARKO})
    assert shown(grid) == ["Not found"]
    confirm(grid, 0, 0, "2.2", quotes=["Takings | € 2,000"])
    assert shown(fill(question, files={"vela.md": VELA}, name="others")) == ["2.8"]


@pytest.mark.parametrize("then", ["nothing", "pause", "forget", "erase", "remove its source"])
def test_a_confirmed_line_is_remembered_until_it_is_forgotten(fill, model, then):
    if then == "pause":
        cli("memory", "pause")
    model.replies["Affirmed"] = {"answer": "yes"}
    grid = fill(FARES, files={"arko.md": ARKO})
    assert shown(grid) == ["30 thousand EUR"]
    confirm(grid, 0, 0, "2,000 thousand EUR", quotes=["Takings | € 2,000"])
    if then == "forget":
        Memory().forget(Agent().get_grid(grid).learning[0].memory_id)
    elif then == "erase":
        Memory().forget_all()
    elif then == "remove its source":
        cli("sources", "remove", "arko.md")
    other = fill("= [Fares] * 2", files={"vela.md": VELA}, name="others")
    assert shown(other) == ["5,000 thousand EUR" if then == "nothing" else "60 thousand EUR"]


@pytest.mark.parametrize(
    ("lines", "why"),
    [
        (["= fares / 2"], "must be in brackets"),
        (["= [fares, 2030-2031]"], "more than one year"),
        (["= [fares] /"], "not written as arithmetic"),
        ([FARES, "= {Fares} / [assets]"], "or all {columns}"),
        ([TURNOVER, FARES, ASSETS], "which is no column"),
        ([FARES, "years: 2030-2031"], "must name {year}"),
    ],
)
def test_a_formula_that_cannot_work_is_refused_at_once(fill, lines, why):
    with pytest.raises(UsageError, match=why):
        fill(*lines)
