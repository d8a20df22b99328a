import csv
import io

import pytest

from planlearn.domain.grid import Definition, GridBudget
from planlearn.errors import UsageError
from planlearn.grids.grids import Grids
from planlearn.grids.on_disk import define_from_files
from planlearn.grids.questions import read_questions
from planlearn.grids.rows import FOLDER_COLUMNS
from tests.support.reports import ARKO, LUMO, REPORTS, script

FARES, ASSETS = "Fares | = [fares]", "Assets | = [assets]"
TURNOVER = "Turnover | = {Fares} / {Assets} as 0.0%"
VELA = ARKO.replace("Arko", "Vela").replace("2,000", "2,500")


@pytest.fixture
def fill(user, folder, model):
    """A row for each file. With the same name it is the same grid."""
    script(model)

    async def fill_(*questions, files=REPORTS, name="ferries"):
        docs = folder({f"{name}/{file}": text for file, text in files.items()}) / name
        definition = Definition(
            name=name,
            questions=read_questions(questions),
            columns=FOLDER_COLUMNS,
            rows=[],
            folder=str(docs),
            on_disk=True,
            reads=[],
        )
        grid = await define_from_files(user, definition, [], name)
        await Grids(user).fill(grid.id, GridBudget())
        return await Grids(user).contents(grid.id)

    return fill_


def shown(grid):
    return [cell.shown for cell in grid.cells]


@pytest.mark.usefixtures("database")
async def test_a_column_is_worked_out_from_its_row_and_again_when_that_is_corrected(user, fill):
    grid, grids = await fill(FARES, ASSETS, TURNOVER), Grids(user)
    assert shown(grid)[2:] == ["181.8%", "$3,215.4 million", "$5,000 million", "64.3%"]
    assert (grid.status, grid.spent.planner_calls) == ("done", 0)
    assert grid.cell(1, 2).reason == "$3,215.4 million / $5,000 million = 64.3%"
    assert grid.cell(1, 2).evidence == [*grid.cell(1, 0).evidence, *grid.cell(1, 1).evidence]

    await grids.confirm(grid.id, 1, 0, "$4 billion")
    exported = (await grids.exported(grid.id, "csv")).decode("utf-8-sig")
    assert [line[-1] for line in csv.reader(io.StringIO(exported))][1:] == ["181.8%", "80.0%"]

    await grids.confirm(grid.id, 1, 0, "4 billion EUR")
    assert "different units" in (await grids.contents(grid.id)).cell(1, 2).note

    await grids.release(grid.id, 1, 0)
    assert (await grids.contents(grid.id)).cell(1, 2).status == "pending"
    assert shown(await fill(FARES, ASSETS, TURNOVER))[-1] == "64.3%"


async def test_a_confirmed_result_stands_and_is_flagged_when_its_input_changes(user, fill):
    grid, grids = await fill(FARES, ASSETS, TURNOVER), Grids(user)
    await grids.confirm(grid.id, 1, 2, "64.3%")
    assert not (await grids.contents(grid.id)).cell(1, 2).flagged
    await grids.confirm(grid.id, 1, 1, "$1 billion")
    cell = (await grids.contents(grid.id)).cell(1, 2)
    assert (cell.text, cell.flagged) == ("64.3%", True)


async def test_a_formula_that_is_added_later_costs_no_call(fill, model):
    await fill(FARES, ASSETS)
    calls = len(model.calls)
    assert shown(await fill(FARES, ASSETS, TURNOVER))[2::3] == ["181.8%", "64.3%"]
    assert len(model.calls) == calls


async def test_a_folder_of_reports_gives_companies_by_years(fill):
    earlier = LUMO.replace("2030", "2029").replace("2031", "2030").replace("3,215.4", "2,800.0")
    files = {"Arko/2029.md": ARKO, "Lumo/2031.md": LUMO, "Lumo/2030.md": earlier}
    grid = await fill("Fares | = [fares, {year}] as millions", "years: 2029-2031", files=files)
    assert [one.heading for one in grid.questions] == ["Fares 2029", "Fares 2030", "Fares 2031"]
    assert shown(grid)[:3] == ["2 million EUR", "Not found", "Not found"]
    sources = [cell.evidence[0].source.rpartition("/")[2] for cell in grid.cells[3:]]
    assert sources == ["2030.md", "2030.md", "2031.md"]


async def test_a_question_in_words_is_planned_once_for_all_rows(fill, model):
    model.replies["ColumnType"] = {"type": "number", "work": "read"}
    model.replies["Formula"] = {"formula": "[fares] / [fares, -1] - 1", "unit": "%", "decimals": 0}
    grid = await fill("Growth | By what percentage did fares grow?")
    assert (shown(grid), len(model.called("Formula"))) == (["25%", "15%"], 1)


async def test_a_picked_line_teaches_the_input_that_was_not_found(user, fill):
    question = "Share | = [receipts] / [vessels] as 0.0"
    grid = await fill(question, files={"arko.md": ARKO})
    assert shown(grid) == ["Not found"]
    await Grids(user).confirm(grid.id, 0, 0, "2.2", quotes=["Takings | € 2,000"])
    assert shown(await fill(question, files={"vela.md": VELA}, name="others")) == ["2.8"]


@pytest.mark.parametrize("then", ["nothing", "pause", "forget", "erase", "remove its source"])
async def test_a_confirmed_line_is_remembered_until_it_is_forgotten(user, fill, model, then):
    if then == "pause":
        await user.memory.change_settings(paused=True)
    model.replies["Affirmed"] = {"answer": "yes"}
    grid = await fill(FARES, files={"arko.md": ARKO})
    assert shown(grid) == ["30 thousand EUR"]
    await Grids(user).confirm(grid.id, 0, 0, "2,000 thousand EUR", quotes=["Takings | € 2,000"])
    if then == "forget":
        await user.memory.forget((await Grids(user).learning(grid.id)).learning[0].memory_id)
    elif then == "erase":
        await user.erase()
    elif then == "remove its source":
        await user.library.remove((await user.library.sources())[0].id)
    other = await fill("= [Fares] * 2", files={"vela.md": VELA}, name="others")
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
async def test_a_formula_that_cannot_work_is_refused_at_once(fill, lines, why):
    with pytest.raises(UsageError, match=why):
        await fill(*lines)
