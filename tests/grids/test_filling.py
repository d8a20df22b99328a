import asyncio
import re

import pytest

from planlearn.domain.events import StepFinished
from planlearn.domain.grid import Definition, GridBudget
from planlearn.domain.run import Feedback
from planlearn.errors import ConflictError, ModelError
from planlearn.grids.grids import Grids
from planlearn.grids.on_disk import define_from_files
from planlearn.grids.questions import read_questions
from planlearn.grids.rows import FOLDER_COLUMNS
from tests.support.scripted_model import error

FEE, NOTICE = (
    "Fee | What is the annual fee for {supplier}?",
    "What is the notice period for {supplier}?",
)
CONTRACTS = {
    "Arko": "The annual fee is €84,000. The notice period is 90 days.",
    "Bolt": "The annual fee is €58,200. The notice period is 45 days.",
    "Corvo": "The annual fee is €19,750. The notice period is 30 days.",
    "Dunlin": "The annual fee is €126,500. Deliveries come by road.",
}


@pytest.fixture
def docs(folder):
    return folder(
        {f"{name}.md": f"# {name} contract\n\n{text}" for name, text in CONTRACTS.items()}
    )


@pytest.fixture
def grids(user):
    return Grids(user)


@pytest.fixture
def define(user, docs):
    async def define_(*questions, names=CONTRACTS):
        definition = Definition(
            name="review",
            questions=read_questions(questions),
            columns=["supplier"],
            rows=[[name] for name in names],
        )
        return await define_from_files(user, definition, [docs], "review")

    return define_


@pytest.fixture
def fill(grids):
    async def fill_(grid, **limits):
        await grids.fill(grid.id, GridBudget(**limits))
        return await grids.contents(grid.id)

    return fill_


def shown(grid):
    return [cell.shown for cell in grid.cells]


def edit(path, old, new):
    path.write_text(path.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")


async def test_plain_columns_need_no_planner_and_a_second_filling_does_only_what_changed(
    user, model, docs, define, fill
):
    first = await fill(await define(FEE, NOTICE))
    assert shown(first)[4:] == ["€19,750", "30 days", "€126,500", "Not stated"]
    assert (first.status, first.estimate.cells, len(model.called("Outline"))) == ("done", 2, 0)
    (quote,) = first.cells[0].evidence
    assert (quote.source, quote.quote) == ("Arko.md", "The annual fee is €84,000.")

    # Neither the order of rows and questions, nor a document on someone else, changes a cell.
    (docs / "other.md").write_text("# Eider contract\n\nThe notice period is 60 days.")
    assert (await define(NOTICE, FEE, names=reversed(CONTRACTS))).left == 0
    edit(docs / "Bolt.md", "45 days", "60 days")
    (docs / "new.md").write_text("# Dunlin amendment\n\nThe notice period is 120 days.")
    second = await fill(await define(FEE, NOTICE))
    again = [new.row for old, new in zip(first.cells, second.cells, strict=True) if old != new]
    assert again == [1, 1, 3, 3]
    changes = [(cell.previous, cell.shown) for cell in second.cells if cell.has_changed]
    assert changes == [("45 days", "60 days"), ("Not stated", "120 days")]
    assert (await define("Fee | What is the yearly fee for {supplier}?", NOTICE)).left == 4


async def test_a_plain_cell_has_the_whole_record_of_a_run(user, define, fill):
    (cell,) = (await fill(await define(FEE, names=["Arko"]))).cells
    said = [event.data for event in await user.events(cell.run_id)]
    stages = [one.stage for one in said if one.type == "stage"]
    assert stages == ["recall", "plan", "execute", "evaluate", "learn"]
    assert [one.status for one in said if one.type == "status"] == ["queued", "running", "answered"]
    (finished,) = [one.step for one in said if isinstance(one, StepFinished)]
    assert (finished.result, [finished]) == ("€84,000", (await user.run(cell.run_id)).plan.steps)


async def test_a_cell_of_two_hops_is_done_again_when_the_second_source_changes(docs, define, fill):
    edit(docs / "Arko.md", "90 days.", "90 days. The account owner is Ines Prado.")
    (docs / "staff.md").write_text("# Ines Prado\n\nShe works in the Lisbon office.")
    office = "Which office does the account owner for {supplier} work in?"
    assert shown(await fill(await define(office, names=["Arko"]))) == ["Lisbon"]
    edit(docs / "staff.md", "Lisbon", "Dublin")
    assert shown(await fill(await define(office, names=["Arko"]))) == ["Dublin"]


async def test_a_row_that_was_read_is_not_paid_for_again_when_its_filling_is_cut_short(
    open_user, model, define, monkeypatch
):
    grid, user = await define(FEE, NOTICE, names=["Arko"]), open_user(profile="large")
    submit, submitted = type(user).submit, []

    async def failing_once(self, run, key):
        submitted.append(key)
        if len(submitted) == 2:
            raise ModelError("The power went.")
        await submit(self, run, key)

    monkeypatch.setattr(type(user), "submit", failing_once)
    with pytest.raises(ModelError):
        await Grids(user).fill(grid.id, GridBudget())
    await Grids(user).fill(grid.id, GridBudget())
    assert shown(await Grids(user).contents(grid.id)) == ["€84,000", "90 days"]
    assert len(model.called("Readings")) == 1


async def test_the_rows_of_a_folder_read_only_their_own_files(user, folder, fill):
    files = {"arko/a.txt": CONTRACTS["Arko"], "arko/b.txt": "Hello.", "bolt.txt": "We are Bolt."}
    definition = Definition(
        name="review",
        questions=read_questions(["What is the annual fee?"]),
        columns=FOLDER_COLUMNS,
        rows=[],
        folder=str(folder(files)),
        on_disk=True,
        reads=[],
    )
    grid = await fill(await define_from_files(user, definition, [], "review"))
    assert grid.rows == [["Arko", "arko/"], ["Bolt", "bolt.txt"]]
    assert shown(grid) == ["€84,000", "Not stated"]


async def test_one_budget_holds_for_runs_side_by_side_and_a_larger_one_goes_on(
    user, model, define, fill
):
    before = await fill(await define(FEE, NOTICE, names=["Arko"]))
    stopped = await fill(await define(FEE, NOTICE), max_tokens=650)
    spent = sum(run.usage.tokens for run in await user.runs(50)) - before.spent.tokens
    assert (stopped.status, stopped.message) == ("stopped", "The budget ran out.")
    assert 0 < spent <= 650
    assert (await fill(await define(FEE, NOTICE))).counts == {"answered": 7, "unanswered": 1}
    asked = [call.prompt for call in model.calls]
    assert len(asked) == len(set(asked))


async def test_it_can_be_stopped_and_what_was_confirmed_meanwhile_stays(model, grids, define, fill):
    grid = await define(FEE)
    arrived, release = model.hold(lambda call: "Bolt" in call.prompt)
    filling = asyncio.create_task(fill(grid))
    await asyncio.to_thread(arrived.wait, 60)
    with pytest.raises(ConflictError, match="being filled"):
        await define(FEE)
    await grids.confirm(grid.id, 2, 0, "€1")
    await grids.stop(grid.id)
    assert shown(await filling) == ["€84,000", "Not asked yet", "€1", "Not asked yet"]

    release.set()
    arrived, release = model.hold(lambda call: "Dunlin" in call.prompt)
    filling = asyncio.create_task(fill(await define(FEE)))
    await asyncio.to_thread(arrived.wait, 60)
    await grids.confirm(grid.id, 3, 0, None)
    release.set()
    assert shown(await filling) == ["€84,000", "€58,200", "€1", "Not stated"]


async def test_a_model_that_is_down_stops_it_and_failed_cells_are_tried_again(model, define, fill):
    model.intercept = lambda call: error(401, "No such key.") if call.name == "Reading" else None
    with pytest.raises(ModelError, match="3 runs in a row"):
        await fill(await define(FEE))
    model.intercept = lambda call: None
    assert (await fill(await define(FEE))).counts == {"answered": 4}


@pytest.mark.usefixtures("database")
async def test_a_correction_is_never_overwritten(user, model, docs, grids, define, fill):
    for number, name in enumerate(CONTRACTS, start=1):
        edit(
            docs / f"{name}.md",
            "The annual",
            f"With tax, the fee comes to €{number}00,000. The annual",
        )
    first = await fill(await define(FEE))
    corrected = await grids.confirm(first.id, 0, 0, "100000")
    assert corrected.evidence[0].quote == "With tax, the fee comes to €100,000."
    assert (await user.run(corrected.run_id)).feedback.verdict == "bad"
    await user.feedback(first.cells[1].run_id, Feedback(verdict="good"))
    await grids.redo_column(first.id, 0)
    assert shown(await fill(first))[:2] == ["100000 EUR", "€58,200"]
    assert [(one.kind, one.wins, one.losses) for one in await user.memory.newest()] == [
        ("question", 1, 1)
    ]

    edit(docs / "Arko.md", "€100,000", "€5")
    kept = (await fill(await define(FEE))).cells[0]
    assert (kept.text, kept.outdated, kept.since.text) == ("100000 EUR", True, "€84,000")
    await define(NOTICE)
    assert (await grids.contents((await define(FEE)).id)).cells[0].text == "100000 EUR"
    assert (await grids.release(first.id, 0, 0)).status == "pending"


async def test_a_renamed_column_keeps_its_cells_and_its_heading_is_free_again(grids, define, fill):
    grid = await fill(await define(FEE, names=["Arko", "Bolt"]))
    await grids.confirm(grid.id, 1, 0, "€1")
    renamed = FEE.replace("Fee |", "Cost |")
    for _ in range(2):
        await define(f"Fee | {NOTICE}", renamed, names=["Arko", "Bolt"])
        cells = (await grids.contents(grid.id)).cells
        assert [cell.text for cell in cells] == [None, "€84,000", None, "€1"]
        assert cells[3].confirmed and not cells[3].outdated


async def test_a_strong_model_is_told_of_a_correction(open_user, model, define):
    grid, grids = await define(FEE, names=["Arko", "Bolt"]), Grids(open_user(profile="large"))
    await grids.confirm(grid.id, 0, 0, "€84,000", "Leave tax out.")
    await grids.fill(grid.id, GridBudget())
    assert re.search("The annual fee is €84,000.*Leave tax out", model.called("Readings")[0].prompt)


async def test_erasing_takes_the_grids_too(user, home, grids, define):
    grid = await define("What is the zqxjk for {supplier}?")
    await grids.confirm(grid.id, 0, 0, "vwxzq")
    await user.erase()
    assert await grids.newest() == []
    stored = b"".join(path.read_bytes() for path in home.glob("planlearn.db*"))
    assert not re.search(b"zqxjk|vwxzq", stored)


async def test_a_row_with_no_name_is_never_asked_about(model, grids, define, fill):
    grid = await define(FEE, names=[""])
    await grids.redo_column(grid.id, 0)
    assert (shown(await fill(grid)), model.calls) == (["Not stated"], [])


async def test_a_row_keeps_its_own_files_when_the_folder_changes_before_filling(user, docs, fill):
    definition = Definition(
        name="review",
        questions=read_questions(["What is the annual fee for {name}?"]),
        columns=FOLDER_COLUMNS,
        rows=[],
        folder=str(docs),
        on_disk=True,
        reads=[],
    )
    grid = await define_from_files(user, definition, [], "review")
    (docs / "Arko.md").unlink()
    await user.add([])
    assert shown(await fill(grid)) == ["Not found", "€58,200", "€19,750", "€126,500"]
