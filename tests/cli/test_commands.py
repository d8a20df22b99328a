import json

import pytest

from tests.support import processes
from tests.support.commands import cli, cli_json
from tests.support.example import EXAMPLE_LIBRARY
from tests.support.files import pdf
from tests.support.plans import OFFICE

TASK = OFFICE.format("Northwind")


def test_ask_names_the_model_first_and_ends_with_quotes_and_usage():
    result = cli("ask", TASK, "--source", EXAMPLE_LIBRARY)
    assert result.exit_code == 0
    assert result.stderr.startswith("Model: scripted (text is sent to 127.0.0.1:")
    assert "s1 Who is the account owner for Northwind? → Ines Prado" in result.stderr
    lines = result.stdout.splitlines()
    assert lines[0] == "Lisbon"
    assert "[2] staff/people.md, Ines Prado" in lines
    assert lines[-1].startswith("550 tokens · 5 model calls · cost unknown · ")


@pytest.mark.slow
def test_a_new_process_replays_what_the_last_one_learned():
    first = processes.run_json("ask", TASK, "--source", EXAMPLE_LIBRARY)
    second = processes.run_json("ask", OFFICE.format("Halden Freight"))
    assert (second["plan"]["origin"], second["usage"]["planner_calls"]) == ("replayed", 0)
    assert cli_json("runs", "show", first["id"][:8]) == first
    assert [run["id"] for run in cli_json("runs", "list")] == [second["id"], first["id"]]
    assert [memory["id"] for memory in cli_json("memory", "list")] == second["memories_used"]
    assert cli_json("runs", "list", "--user", "other") == []
    assert "{name}" in cli("memory", "list").stdout


def test_a_run_has_the_documented_fields():
    run = cli_json("ask", TASK, "--source", EXAMPLE_LIBRARY)
    assert run.keys() >= {
        "id",
        "task",
        "status",
        "answer",
        "short_answer",
        "memories_used",
        "score",
    }
    assert run["citations"][0].keys() >= {"n", "source", "title", "locator", "quote"}
    assert run["plan"].keys() >= {"origin", "steps", "branches_tried"}
    assert run["plan"]["steps"][0].keys() >= {"id", "tool", "args", "status", "result"}
    assert run["usage"].keys() >= {
        "model_calls",
        "planner_calls",
        "input_tokens",
        "output_tokens",
        "cost_usd",
        "seconds",
    }


def test_feedback_counts_for_the_pattern():
    run = cli_json("ask", TASK, "--source", EXAMPLE_LIBRARY)
    assert cli("feedback", run["id"]).exit_code == 2
    assert (
        cli_json("feedback", run["id"], "--bad", "--answer", "Porto")["feedback"]["answer"]
        == "Porto"
    )
    cli("feedback", run["id"], "--bad")
    assert cli_json("memory", "list", "--kind", "pattern")[0]["losses"] == 1


def test_the_library_commands(model):
    assert cli_json("add", EXAMPLE_LIBRARY)["added"] == 11
    assert cli_json("add", EXAMPLE_LIBRARY)["unchanged"] == 11
    (hit,) = cli_json("search", "who moves our goods", "-k", 1)
    assert hit.keys() == {"source", "title", "locator", "text", "score"}
    assert cli_json("sources", "remove", "about.md") == {"removed": 1}
    assert len(cli_json("sources", "list")) == 10
    assert model.calls == []


@pytest.mark.parametrize(
    ("arguments", "status", "said"),
    [
        (["ask", ""], 2, "task is empty"),
        (["ask", "x" * 5000], 2, "too long"),
        (["ask", TASK, "--source", "nowhere"], 2, "nowhere does not exist"),
        (["ask", TASK, "--max-tokens", "0"], 2, "--max-tokens"),
        (["ask", TASK, "--max-cost", "1"], 2, "price of scripted is not known"),
        (["ask", TASK, "--output", "report.docx"], 2, ".md or .html"),
        (["ask", TASK, "--user", " "], 2, "user name"),
        (["runs", "show", "nothing"], 2, "no run 'nothing'"),
        (["serve", "--host", "0.0.0.0"], 2, "Refusing to listen"),
        (["ask", TASK], 3, "nothing to read"),
        (["ask", TASK, "--source", EXAMPLE_LIBRARY, "--max-steps", "1"], 3, "runs resume"),
    ],
)
def test_exit_statuses_and_messages(arguments, status, said):
    result = cli(*arguments)
    assert result.exit_code == status
    assert said in result.output


def test_a_failure_is_still_one_json_value(model):
    assert "empty" in cli_json("ask", "")["error"]
    model.intercept = lambda call: "junk"
    result = cli("ask", TASK, "--source", EXAMPLE_LIBRARY, "--json")
    assert (result.exit_code, json.loads(result.stdout)["status"]) == (1, "failed")


@pytest.mark.parametrize("name", ["report.md", "report.html"])
def test_a_sources_text_stays_text_in_the_terminal_and_in_a_file(folder, tmp_path, name):
    text = "# Corvo\nThe annual fee is €84,000 \x1b[2J[red] <script>x</script> ![a](http://x.test/a.png)"
    result = cli(
        "ask",
        "What is the annual fee for Corvo?",
        "--source",
        folder({"a.md": text}),
        "--output",
        name,
    )
    assert "\x1b" not in result.output
    assert "[red]" in result.stdout
    saved = (tmp_path / name).read_text(encoding="utf-8")
    assert "€84,000" in saved
    assert "<script>" not in saved
    assert ("![a](" in saved) == name.endswith("html")


def test_the_doctor_checks_each_part(model):
    assert [(check["name"], check["ok"]) for check in cli_json("doctor")] == [
        ("store", True),
        ("embedder", True),
        ("model", True),
    ]
    model.intercept = lambda call: "junk"
    result = cli("doctor")
    assert result.exit_code == 1
    assert "✗ model" in result.stdout


def test_add_takes_a_password_and_search_shows_a_rows_header(folder):
    table = "| Port | Tons |\n|--|--|\n" + "| Hull | 1 |\n" * 90 + "| Leith | 2 |"
    root = folder({"a.pdf": pdf("Otters.", password="s3same"), "b.md": table})
    assert cli_json("add", root, "--password", "s3same")["added"] == 2
    assert cli_json("search", "leith")[0]["text"] == "Port | Tons\n| Leith | 2 |"
