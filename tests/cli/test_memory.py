import json

import pytest

from tests.support.commands import cli, cli_json
from tests.support.example import EXAMPLE_LIBRARY
from tests.support.plans import OFFICE

FIELDS = "id kind text status uses wins losses created_at last_used_at expires_at source_run"


def test_a_memory_from_adding_to_forgetting(tmp_path):
    added = cli_json("memory", "add", "Always cover [bold]security", "--ttl", 30)
    assert added.keys() >= set(FIELDS.split())
    assert (added["kind"], bool(added["expires_at"])) == ("preference", True)
    short = added["id"][:6]
    assert (
        cli_json("memory", "edit", short, "Always cover testing", "--ttl", 0)["expires_at"] is None
    )
    assert cli_json("memory", "pin", short)["status"] == "pinned"
    assert "It was: Always cover [bold]security" in cli("memory", "show", short).stdout
    assert [found["id"] for found in cli_json("memory", "search", "tests")] == [added["id"]]
    assert cli_json("memory", "export", tmp_path / "m.jsonl")["exported"] == 1
    assert cli("memory", "forget", short).exit_code == 0
    assert cli_json("memory", "list") == []
    assert cli_json("memory", "import", tmp_path / "m.jsonl") == {
        "added": 1,
        "known": 0,
        "conflicts": [],
    }
    assert "not enough evidence" in cli("memory", "trial", short).stdout


def test_pausing_deleting_and_erasing():
    assert cli_json("memory", "pause")["paused"] and not cli_json("memory", "unpause")["paused"]
    assert (
        cli_json("runs", "keep", 30)["keep_runs_days"]
        == cli_json("runs", "keep")["keep_runs_days"]
        == 30
    )
    runs = [
        cli_json("ask", f"Remember that {text}") for text in ("I live in Ayr", "I work at Corvo")
    ]
    assert cli("runs", "delete", runs[0]["id"]).exit_code == 0
    assert cli("memory", "forget", "--all").exit_code == 2
    assert (len(cli_json("runs", "list")), len(cli_json("memory", "list"))) == (1, 2)
    assert cli_json("memory", "forget", "--all", "--yes") == {"forgotten": 2}
    assert cli_json("runs", "list") == []


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["memory", "show", "nope"], "no memory 'nope'"),
        (["memory", "edit", "nope"], "new text"),
        (["memory", "forget"], "either"),
        (["memory", "import", "gone.jsonl"], "gone.jsonl"),
        (["memory", "export", "no/folder.jsonl"], "folder"),
        (["runs", "keep", "soon"], "days"),
        (["eval", "gone.csv"], "gone.csv"),
    ],
)
def test_wrong_use_names_the_cause(arguments, cause):
    result = cli(*arguments)
    assert (result.exit_code, cause in result.stderr) == (2, True)


def test_eval_writes_json_and_a_report_in_which_text_stays_text(tmp_path):
    (tmp_path / "learn.csv").write_text(f"question,answer\n{OFFICE.format('Northwind')},Lisbon\n")
    row = {"question": OFFICE.format("Halden"), "answer": ["Hamburg", "<script>"]}
    (tmp_path / "test.jsonl").write_text(json.dumps(row))
    found = cli_json("eval", "test.jsonl", "--learn", "learn.csv", "--source", EXAMPLE_LIBRARY)
    assert (found["f1"]["on"], found["tokens"]["difference"], found["replayed"]) == (1, -330, 1)
    assert json.loads((tmp_path / "planlearn-eval.json").read_text()) == found
    report = (tmp_path / "planlearn-eval.html").read_text()
    assert "<polyline" in report and "not enough evidence" in report and "<script" not in report
