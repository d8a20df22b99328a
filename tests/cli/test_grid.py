import json
import shutil

import openpyxl
import pytest

from tests.support import processes
from tests.support.commands import cli, cli_json
from tests.support.example import EXAMPLE_GRID, EXAMPLE_LIBRARY


@pytest.fixture
def command(tmp_path):
    """The grid's own files are among its sources, as for someone who works in one folder."""
    work = shutil.copytree(EXAMPLE_LIBRARY / "contracts", tmp_path / "work")
    shutil.copy(EXAMPLE_GRID / "suppliers.csv", work)
    (work / "questions.txt").write_text("Notice | What is the notice period for {supplier}?")
    files = ["work/suppliers.csv", "--questions", "work/questions.txt", "--output", "work/out.xlsx"]
    return ["grid", *files, "--source", "work"]


def test_it_previews_fills_and_then_says_what_changed(command, tmp_path, model):
    preview = cli(*command, "--preview")
    assert (preview.exit_code, "Quillon" in preview.stdout) == (0, False)
    assert "The other 1 cell should take about" in preview.stderr
    assert "1 done now, 3 kept" in cli(*command).stdout

    contract = tmp_path / "work/quillon.txt"
    contract.write_bytes(contract.read_bytes().replace(b"period is 30", b"period is 90"))
    again = cli(*command)
    assert "1 done now, 3 kept" in again.stdout
    assert "Quillon Print, Notice: 30 days → 90 days" in again.stdout
    values = openpyxl.load_workbook(tmp_path / "work/out.xlsx")["Values"]
    assert [cell.value for cell in values["C"]] == ["Notice", 45, 60, 120, 90]


def test_a_name_that_is_no_column_is_an_error_before_anything_is_spent(
    command, tmp_path, model, home
):
    (tmp_path / "work/questions.txt").write_text("Who runs {vendor}?")
    refused = cli(*command)
    assert (refused.exit_code, model.calls, home.exists()) == (2, [], False)
    assert "{vendor}, which is no column" in refused.stderr


@pytest.mark.slow
def test_after_kill_9_only_the_cell_in_flight_is_paid_for_again(command, model):
    arrived, release = model.hold(lambda call: "Brightwater" in call.prompt)
    with processes.start(*command) as process:
        assert arrived.wait(120)
        process.kill()
    release.set()
    grid = cli_json(*command)
    assert [cell["value"] for cell in grid["cells"]] == [45, 60, 120, 30]
    asked = [json.dumps(call.body) for call in model.calls]
    assert len(asked) - len(set(asked)) == 1
    assert len(cli_json("runs", "list")) == 4


def test_grids_are_listed_shown_exported_and_deleted(command, tmp_path, model):
    made = cli_json(*command)
    model.calls.clear()
    assert [(one["id"], one["status"]) for one in cli_json("grids", "list")] == [
        (made["id"], "done")
    ]
    assert cli_json("grids", "show", made["id"][:6]) == made
    assert all(
        words in cli("grids", "show", "suppliers").stdout for words in ("(duration)", "45 days")
    )
    assert cli("grids", "export", "suppliers", "copy.json").exit_code == 0
    assert json.loads((tmp_path / "copy.json").read_bytes()) == made
    for wrong in ("work/suppliers.csv", "copy.txt"):
        assert cli("grids", "export", "suppliers", wrong).exit_code == 2
    assert cli("grids", "export", "suppliers", "nowhere/a.csv").exit_code == 2
    assert (tmp_path / "work/suppliers.csv").read_bytes() == (
        EXAMPLE_GRID / "suppliers.csv"
    ).read_bytes()
    assert cli("grids", "delete", "suppliers").exit_code == 0
    assert (cli("grids", "show", "suppliers").exit_code, model.calls) == (2, [])
