"""What a person has put into a grid stays, and what is no longer true says so."""

import json

import openpyxl
import pytest

from planlearn import Agent, PlanlearnError
from tests.support.commands import cli, cli_json
from tests.support.scripted_model import error

TERMS = "The annual fee is {}. The notice period is {}. Invoices are payable within 14 days."
NOTICE = "Notice | What is the notice period for {supplier}?"
COMMAND = ["--questions", "questions.txt", "--source", "docs", "--output", "out.xlsx"]


@pytest.fixture(autouse=True)
def docs(folder, tmp_path):
    (tmp_path / "rows.csv").write_text("supplier\nArko\nBolt\n")
    (tmp_path / "questions.txt").write_text(NOTICE)
    terms = {"Arko": ("€84,000", "90 days"), "Bolt": ("€58,200", "45 days")}
    return folder(
        {f"{name}.md": f"# {name}\n\n{TERMS.format(*its)}" for name, its in terms.items()}
    )


def fill(*more, rows="rows.csv"):
    return cli_json("grid", rows, *COMMAND, *more)


def texts(grid):
    return [cell["text"] for cell in grid["cells"]]


def correct(text, **how):
    grid = Agent().get_grid("rows")
    return Agent().confirm(grid, grid.cells[0], text, **how)


def evidence(path="out.xlsx"):
    headings, *lines = openpyxl.load_workbook(path)["Evidence"].values
    return [dict(zip(headings, line, strict=True)) for line in lines]


def test_a_correction_has_a_quote_only_if_it_is_picked_or_borne_out(model):
    fill()
    model.replies["Affirmed"] = {"answer": "no"}
    assert correct("14 days", note="By the side letter.").evidence == []
    fill()
    line = evidence()[0]
    assert (line["Status"], line["Corrected from"]) == ("corrected", "90 days")
    assert line["Reviewer's note"] == "By the side letter."
    (picked,) = correct("14 days", quotes=["payable  within 14 days"]).evidence
    assert picked.quote == "Invoices are payable within 14 days."
    with pytest.raises(PlanlearnError, match="in 2 places"):
        correct("14 days", quotes=["days"])
    with pytest.raises(PlanlearnError, match="not in that row's documents"):
        correct("14 days", quotes=["Notice is two weeks."])


def test_a_renamed_rows_file_is_the_same_grid_and_a_copy_keeps_off_its_export(tmp_path):
    first = fill()
    correct("1 day")
    (tmp_path / "rows.csv").rename(tmp_path / "new.csv")
    for _ in range(2):
        again = fill(rows="new.csv")
        assert (again["id"], texts(again)) == (first["id"], ["1 day", "45 days"])
    (tmp_path / "rows.csv").write_text("supplier\nArko\n")
    refused = cli("grid", "rows.csv", *COMMAND)
    assert (refused.exit_code, evidence()[0]["Answer"]) == (2, "1 day")


def test_a_grid_and_its_exports_say_that_a_source_has_changed(docs, model, tmp_path):
    fill()
    (docs / "Bolt.md").write_text("# Bolt\n\n" + TERMS.format("€58,200", "60 days"))
    model.calls.clear()
    assert cli_json("grids", "list")[0]["outdated"] == 1
    for name in ("out.xlsx", "out.csv"):
        cli("grids", "export", "rows", name)
    assert [line["Status"] for line in evidence()] == ["answered", "out of date"]
    assert "Bolt,45 days [out of date]" in (tmp_path / "out.csv").read_text()
    assert model.calls == []
    assert fill()["outdated"] == 0


def test_a_deleted_row_leaves_no_quote(docs, home):
    Agent().grid(docs, [NOTICE.replace("supplier", "name")])
    for run in cli_json("runs", "list"):
        cli("runs", "delete", run["id"])
    (docs / "Bolt.md").unlink()
    assert len(Agent().grid(docs, [NOTICE.replace("supplier", "name")]).cells) == 1
    assert b"45 days" not in b"".join(path.read_bytes() for path in home.glob("planlearn.db*"))


def test_a_row_that_comes_back_has_its_quotes_and_its_history(tmp_path):
    fill()
    before = correct("90 days")
    for rows in ("supplier\nBolt\n", "supplier\nArko\nBolt\n"):
        (tmp_path / "rows.csv").write_text(rows)
        fill()
    after = Agent().get_grid("rows").cells[0]
    assert before.evidence and (after.evidence, after.history) == (before.evidence, before.history)


def test_a_question_that_looks_like_a_comment_is_named_and_can_be_asked(tmp_path):
    asked = "# of days | What is the notice period for {supplier}?"
    (tmp_path / "questions.txt").write_text(f"# Ours\n{asked}\n\\{asked}")
    grid = fill()
    assert [one["heading"] for one in grid["questions"]] == ["# of days"]
    assert len(grid["notes"]) == 1 and "# of days" in grid["notes"][0]


def test_names_with_commas_are_one_column(tmp_path):
    (tmp_path / "rows.csv").write_text('supplier\nArko, Inc.\n"Bolt, Ltd"\nCorvo, LLC\n')
    assert fill()["rows"] == [["Arko, Inc."], ["Bolt, Ltd"], ["Corvo, LLC"]]


def test_what_is_done_is_written_when_the_model_fails(model, tmp_path):
    (tmp_path / "rows.csv").write_text("supplier,n\nArko,0\nBolt,1\nBolt,2\nBolt,3\n")
    model.intercept = lambda call: error(400, "No.") if "for Bolt" in call.prompt else None
    assert cli("grid", "rows.csv", *COMMAND).exit_code == 1
    assert evidence()[0]["Answer"] == "90 days"


def test_edits_in_the_workbook_come_back_and_undo_no_later_correction(model, tmp_path):
    fill()
    book = openpyxl.load_workbook("out.xlsx")
    book["Values"]["B3"] = 60
    book.save("edited.xlsx")
    model.calls.clear()
    arko, bolt = fill("--reviewed", "edited.xlsx")["cells"]
    assert (arko["text"], arko["was_right"], len(arko["evidence"])) == ("90 days", True, 1)
    assert (bolt["text"], bolt["was_right"], bolt["evidence"]) == ("60 days", False, [])
    assert model.calls == []
    grid = Agent().get_grid("rows")
    for cell in grid.cells:
        Agent().confirm(grid, cell, None)
    assert texts(fill("--reviewed", "edited.xlsx")) == [None, None]


def test_an_old_export_confirms_nothing_that_has_changed_since(docs, tmp_path):
    fill()
    for name in ("old.xlsx", "old.csv"):
        cli("grids", "export", "rows", name)
    correct("1 day")
    (docs / "Bolt.md").write_text("# Bolt\n\n" + TERMS.format("€58,200", "60 days"))
    fill()
    grid = fill("--reviewed", "old.xlsx")
    assert (texts(grid), grid["cells"][1]["confirmed"]) == (["1 day", "60 days"], False)
    assert texts(fill("--reviewed", "old.csv")) == ["1 day", "60 days"]


@pytest.mark.parametrize("name", ["old.xlsx", "old.csv"])
def test_an_old_export_keeps_no_cell_from_being_read_again(docs, name):
    fill()
    cli("grids", "export", "rows", name)
    (docs / "Bolt.md").write_text("# Bolt\n\n" + TERMS.format("€58,200", "60 days"))
    done = cli("grid", "rows.csv", *COMMAND, "--reviewed", name, "--json")
    cells = [(cell["text"], cell["confirmed"]) for cell in json.loads(done.stdout)["cells"]]
    assert cells == [("90 days", True), ("60 days", False)]
    assert "changed: “Bolt, Notice”" in done.stderr


def test_an_export_still_confirms_cells_that_are_only_to_be_done_again(tmp_path):
    fill()
    cli("grids", "export", "rows", "old.csv")
    (tmp_path / "questions.txt").write_text(f"{NOTICE}\nguideline: In days.")
    assert [cell["confirmed"] for cell in fill("--reviewed", "old.csv")["cells"]] == [True, True]


def test_a_sheets_columns_may_be_in_any_order(tmp_path):
    (tmp_path / "old.csv").write_text("Notice,Supplier\n2 days,Bolt\nn/a,Arko\n")
    assert texts(fill("--reviewed", "old.csv")) == [None, "2 days"]


def test_reviewed_answers_that_fit_nowhere_are_named(tmp_path):
    lines = [("Arko", "notice", "Not stated"), ("Zed", "Notice", "1 day"), ("Bolt", "Fee", "€1")]
    said = (json.dumps({"row": row, "column": name, "text": text}) for row, name, text in lines)
    (tmp_path / "old.jsonl").write_text("\r\n".join(said), encoding="utf-8-sig")
    done = cli("grid", "rows.csv", *COMMAND, "--reviewed", "old.jsonl", "--json")
    assert texts(json.loads(done.stdout)) == [None, "45 days"]
    assert "“Zed”" in done.stderr and "“Fee”" in done.stderr
    (tmp_path / "old.jsonl").write_text('{"row": "Arko"}')
    assert "line 1" in cli("grid", "rows.csv", *COMMAND, "--reviewed", "old.jsonl").stderr
