import asyncio
import re

import pytest

from planlearn import Agent, Budget, Memory, Run
from planlearn.errors import ConflictError, ModelError
from tests.support.commands import cli_json
from tests.support.grid_client import GRIDS, grid_client
from tests.support.http import frames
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
def fill(docs, tmp_path):
    """It is the same grid each time."""

    async def fill_(*questions, names=CONTRACTS, **limits):
        (tmp_path / "rows.csv").write_text("\n".join(["supplier", *names]))
        budget = Budget(**limits)
        return await Agent().grid_async("rows.csv", questions, sources=docs, budget=budget)

    return fill_


@pytest.fixture
def lay_out(docs):
    """Gives the id of a grid that is not filled yet."""

    async def lay_out_(client, *questions, names=CONTRACTS):
        await Agent().add_async(docs)
        rows = [[name] for name in names]
        return await client.lay_out(questions=questions, columns=["supplier"], rows=rows)

    return lay_out_


def runs_of(grid):
    return {cell.run_id for cell in grid.cells}


def shown(grid):
    return [cell.shown for cell in grid.cells]


def edit(path, old, new):
    path.write_text(path.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")


async def test_plain_columns_need_no_planner_and_a_second_filling_does_only_what_changed(
    model, docs, fill
):
    first = await fill(FEE, NOTICE)
    assert shown(first)[4:] == ["€19,750", "30 days", "€126,500", "Not stated"]
    assert (first.status, first.estimate.cells, len(model.called("Outline"))) == ("done", 2, 0)
    (quote,) = first.cells[0].evidence
    assert (quote.source, quote.quote) == ("Arko.md", "The annual fee is €84,000.")

    # Neither the order of rows and questions, nor a document on someone else, changes a cell.
    (docs / "other.md").write_text("# Eider contract\n\nThe notice period is 60 days.")
    assert runs_of(await fill(NOTICE, FEE, names=reversed(CONTRACTS))) == runs_of(first)
    edit(docs / "Bolt.md", "45 days", "60 days")
    (docs / "new.md").write_text("# Dunlin amendment\n\nThe notice period is 120 days.")
    second = await fill(FEE, NOTICE)
    again = [new.row for old, new in zip(first.cells, second.cells, strict=True) if old != new]
    assert again == [1, 1, 3, 3]
    changes = [(cell.previous, cell.shown) for cell in second.cells if cell.has_changed]
    assert changes == [("45 days", "60 days"), ("Not stated", "120 days")]
    reworded = await fill("Fee | What is the yearly fee for {supplier}?", NOTICE)
    assert [cell.column for cell in reworded.cells if cell.run_id not in runs_of(second)] == [0] * 4


async def test_a_plain_cell_has_the_whole_record_of_a_run(user, fill):
    (cell,) = (await fill(FEE, names=["Arko"])).cells
    async with grid_client(user.app) as client:
        events = await client.get(f"/api/v1/runs/{cell.run_id}/events")
        said = [frame["data"] async for frame in frames(events)]
        run = await client.json(f"/api/v1/runs/{cell.run_id}")

    def each(kind, field):
        return [one[field] for one in said if one["type"] == kind]

    assert each("stage", "stage") == ["recall", "plan", "execute", "evaluate", "learn"]
    assert each("status", "status") == ["queued", "running", "answered"]
    (finished,) = each("step_finished", "step")
    assert (finished["result"], [finished]) == ("€84,000", run["plan"]["steps"])


async def test_a_cell_of_two_hops_is_done_again_when_the_second_source_changes(docs, fill):
    edit(docs / "Arko.md", "90 days.", "90 days. The account owner is Ines Prado.")
    (docs / "staff.md").write_text("# Ines Prado\n\nShe works in the Lisbon office.")
    office = "Which office does the account owner for {supplier} work in?"
    assert shown(await fill(office, names=["Arko"])) == ["Lisbon"]
    edit(docs / "staff.md", "Lisbon", "Dublin")
    assert shown(await fill(office, names=["Arko"])) == ["Dublin"]


async def test_a_row_that_was_read_is_not_paid_for_again_when_its_filling_is_cut_short(
    user, model, fill, monkeypatch
):
    monkeypatch.setenv("PLANLEARN_PROFILE", "large")
    submit, submitted = type(user).submit, []

    async def failing_once(self, run, key):
        submitted.append(key)
        if len(submitted) == 2:
            raise ModelError("The power went.")
        await submit(self, run, key)

    monkeypatch.setattr(type(user), "submit", failing_once)
    with pytest.raises(ModelError):
        await fill(FEE, NOTICE, names=["Arko"])
    assert shown(await fill(FEE, NOTICE, names=["Arko"])) == ["€84,000", "90 days"]
    assert len(model.called("Readings")) == 1


def test_the_rows_of_a_folder_read_only_their_own_files(folder):
    files = {"arko/a.txt": CONTRACTS["Arko"], "arko/b.txt": "Hello.", "bolt.txt": "We are Bolt."}
    grid = Agent().grid(folder(files), ["What is the annual fee?"])
    assert grid.rows == [["Arko", "arko/"], ["Bolt", "bolt.txt"]]
    assert shown(grid) == ["€84,000", "Not stated"]


async def test_one_budget_holds_for_runs_side_by_side_and_a_larger_one_goes_on(model, fill):
    before = await fill(FEE, NOTICE, names=["Arko"])
    stopped = await fill(FEE, NOTICE, max_tokens=650)
    runs = await asyncio.to_thread(cli_json, "runs", "list")
    spent = sum(Run(**run).usage.tokens for run in runs) - before.spent.tokens
    assert (stopped.status, stopped.message) == ("stopped", "The budget ran out.")
    assert 0 < spent <= 650
    assert (await fill(FEE, NOTICE)).counts == {"answered": 7, "unanswered": 1}
    asked = [call.prompt for call in model.calls]
    assert len(asked) == len(set(asked))


async def test_it_can_be_stopped_and_what_was_confirmed_meanwhile_stays(user, model, fill):
    agent = Agent()
    arrived, release = model.hold(lambda call: "Bolt" in call.prompt)
    filling = asyncio.create_task(fill(FEE))
    await asyncio.to_thread(arrived.wait, 60)
    with pytest.raises(ConflictError, match="being filled"):
        await fill(FEE)
    grid = await agent.get_grid_async("rows")
    await agent.confirm_async(grid, grid.cell(2, 0), "€1")
    async with grid_client(user.app) as client:
        await client.post(f"{GRIDS}/{grid.id}/stop")
    assert shown(await filling) == ["€84,000", "Not asked yet", "€1", "Not asked yet"]

    release.set()
    arrived, release = model.hold(lambda call: "Dunlin" in call.prompt)
    filling = asyncio.create_task(fill(FEE))
    await asyncio.to_thread(arrived.wait, 60)
    await agent.confirm_async(grid, grid.cell(3, 0), None)
    release.set()
    assert shown(await filling) == ["€84,000", "€58,200", "€1", "Not stated"]


async def test_a_model_that_is_down_stops_it_and_failed_cells_are_tried_again(model, fill):
    model.intercept = lambda call: error(401, "No such key.") if call.name == "Reading" else None
    with pytest.raises(ModelError, match="3 runs in a row"):
        await fill(FEE)
    model.intercept = lambda call: None
    assert (await fill(FEE)).counts == {"answered": 4}


@pytest.mark.usefixtures("database")
async def test_a_correction_is_never_overwritten(user, docs, fill):
    for number, name in enumerate(CONTRACTS, start=1):
        edit(
            docs / f"{name}.md",
            "The annual",
            f"With tax, the fee comes to €{number}00,000. The annual",
        )
    agent, first = Agent(), await fill(FEE)
    corrected = await agent.confirm_async(first, first.cell(0, 0), "100000")
    assert corrected.evidence[0].quote == "With tax, the fee comes to €100,000."
    assert (await agent.get_run_async(corrected.run_id)).feedback.verdict == "bad"
    await agent.feedback_async(first.cells[1].run_id, "good")
    async with grid_client(user.app) as client:
        redone = await client.fill(first.id, redo_column=0)
        assert [cell["text"] for cell in redone["cells"][:2]] == ["100000 EUR", "€58,200"]
        memories = await Memory().all_async()
        assert [(one.kind, one.wins, one.losses) for one in memories] == [("question", 1, 1)]

        edit(docs / "Arko.md", "€100,000", "€5")
        kept = (await fill(FEE)).cells[0]
        assert (kept.text, kept.outdated, kept.since.text) == ("100000 EUR", True, "€84,000")
        for question in (NOTICE, FEE):
            changed = await client.patch(f"{GRIDS}/{first.id}", json={"questions": [question]})
            changed.raise_for_status()
        assert (await agent.get_grid_async(first)).cells[0].text == "100000 EUR"
        assert (await client.release(first.id, 0, 0))["status"] == "pending"


async def test_a_renamed_column_keeps_its_cells_and_its_heading_is_free_again(fill):
    grid = await fill(FEE, names=["Arko", "Bolt"])
    await Agent().confirm_async(grid, grid.cell(1, 0), "€1")
    renamed = FEE.replace("Fee |", "Cost |")
    for _ in range(2):
        cells = (await fill(f"Fee | {NOTICE}", renamed, names=["Arko", "Bolt"])).cells
        assert [cell.text for cell in cells] == ["90 days", "€84,000", "45 days", "€1"]
        assert cells[1].run_id == grid.cells[0].run_id
        assert cells[3].confirmed and not cells[3].outdated


async def test_a_strong_model_is_told_of_a_correction(open_user, model, lay_out):
    async with grid_client(open_user(profile="large").app) as client:
        grid_id = await lay_out(client, FEE, names=["Arko", "Bolt"])
        await client.confirm(grid_id, 0, 0, "€84,000", note="Leave tax out.")
        await client.fill(grid_id)
    assert re.search("The annual fee is €84,000.*Leave tax out", model.called("Readings")[0].prompt)


async def test_erasing_takes_the_grids_too(home, fill):
    grid = await fill("What is the zqxjk for {supplier}?", names=["Arko"])
    await Agent().confirm_async(grid, grid.cell(0, 0), "vwxzq")
    await Memory().forget_all_async()
    assert await Agent().grids_async() == []
    stored = b"".join(path.read_bytes() for path in home.glob("planlearn.db*"))
    assert not re.search(b"zqxjk|vwxzq", stored)


async def test_a_row_with_no_name_is_never_asked_about(user, model, lay_out):
    async with grid_client(user.app) as client:
        grid_id = await lay_out(client, FEE, names=[""])
        await client.fill(grid_id, redo_column=0)
    assert (shown(await Agent().get_grid_async(grid_id)), model.calls) == (["Not stated"], [])


async def test_a_row_keeps_its_own_files_when_the_folder_changes_before_a_filling_resumes(
    open_user, model, docs
):
    agent, question = Agent(), "What is the annual fee for {name}?"
    grid = await agent.grid_async(docs, [question], budget=Budget(max_tokens=1))
    arrived, release = model.hold(lambda call: True)
    async with grid_client(open_user().app) as client:
        await client.begin(grid.id)
        await asyncio.to_thread(arrived.wait, 60)
    release.set()
    (docs / "Arko.md").unlink()
    await agent.add_async()
    async with grid_client(open_user().app) as client:
        await client.ended(grid.id)
    assert shown(await agent.get_grid_async(grid)) == [
        "Not found",
        "€58,200",
        "€19,750",
        "€126,500",
    ]
