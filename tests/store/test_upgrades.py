"""What an earlier release stored opens whole. That release itself writes it, from git."""

import io
import os
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest

from planlearn import Agent, Memory
from tests.support.commands import cli_json
from tests.support.rows import all_rows

FORMAT_1 = "683680c"
NAMES = ["Arko", "Bolt", "Corvo", "Dunlin", "Eider", "Fulmar"]
HERE = Path(__file__).parent


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    command = ["git", "archive", FORMAT_1, "src"]
    archive = subprocess.run(command, cwd=HERE.parents[1], capture_output=True)
    if archive.returncode:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"git has no commit {FORMAT_1}")
    folder = tmp_path_factory.mktemp("release")
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(folder, filter="data")
    return folder / "src"


@pytest.mark.parametrize("kind", ["sqlite", "postgresql"])
def test_format_1_opens_whole_and_its_hidden_confirmations_come_back(
    kind, release, request, monkeypatch, folder, model, open_user
):
    monkeypatch.delenv("PLANLEARN_DATABASE_URL", raising=False)
    if kind == "postgresql":
        url = request.getfixturevalue("postgres").empty_database()
        monkeypatch.setenv("PLANLEARN_DATABASE_URL", url)
    terms = "The annual fee is €84,000. The notice period is 90 days."
    docs = folder({f"{name}.md": f"# {name} contract\n\n{terms}" for name in NAMES})
    writing = [sys.executable, HERE / "format_1.py", docs]
    subprocess.run(writing, env=os.environ | {"PYTHONPATH": str(release)}, check=True)

    agent = Agent()
    fee, spending, kept = (grid := agent.get_grid("folder")).cells[:3]
    assert (fee.text, fee.confirmed, kept.text, kept.confirmed) == ("€1", True, "€3", True)
    assert (
        [(one.by, one.value) for one in fee.history]
        == [(fee.confirmed_by, "€1")]
        == [("default", "€1")]
    )
    (filled,) = grid.cells[3].history
    assert (filled.did, filled.by, filled.value) == ("filled", "scripted", "€84,000") and filled.at
    assert spending.set_aside == "“€2” was confirmed for “What is the spending?”"
    assert [(one.text, one.value) for one in grid.cells[3::3]] == [("€84,000", 84000)] * 5
    assert [one.text for one in agent.get_grid("table").cells] == ["€1", "€84,000"]

    (sent := Path("sent")).mkdir()
    for name in ("table.csv", "table.xlsx"):
        shutil.copy(name, sent)
        assert cli_json("memory", "export", name)["exported"]
    assert ["an export of planlearn" in one.reason for one in agent.add(sent).skipped] == [True] * 2

    model.calls.clear()
    same = agent.grid(docs, [f"{q.heading} | {q.text}" for q in grid.questions], name="folder")
    assert (same.row_ids, model.calls) == (grid.row_ids, [])
    assert [one.text for one in same.cells] == [one.text for one in grid.cells]
    assert not any(one.outdated for one in same.cells)
    taught = {one["text"]: one["uses"] for one in cli_json("memory", "list", "--kind", "question")}
    assert taught["What is the annual fee?"] == taught["Who signs?"] == 1
    assert agent.grid(docs, ["What is the spending?"], name="folder").cells[0].text == "€2"

    folder({"Fulmar.md": "The annual fee is €19,750."})
    agent.grid(docs, [f"{q.heading} | {q.text}" for q in grid.questions], name="folder")
    first, *_, last = all_rows(open_user().app.store)["insights"]
    (change,) = last["changes"]
    assert (first["kind"], change["before"]["value"]) == ("pattern_learned", "€84,000")

    (lesson,) = [one for one in cli_json("memory", "list") if "code reads it" in one["text"]]
    assert lesson["status"] == "retired"
    (searched,) = [
        one for one in cli_json("runs", "list", "--limit", "99") if "notice" in one["task"]
    ]
    run = agent.feedback(searched["id"], "good")
    assert [step.tool for plan in run.branches[:2] for step in plan.steps] == ["lookup"] * 2
    replayed = agent.ask("What is the annual fee for Corvo?")
    assert (replayed.short_answer, replayed.plan.origin) == ("€84,000", "replayed")

    memory, before = Memory(), len(Memory().all())
    memory.add("our carrier is Lumo.")
    assert len(memory.all()) == before
    assert [one.text for one in memory.recall("How do I rebase?")] == ["Always cover security"]
    assert "I prefer tea" in [one.text for one in memory.recall("Which drink shall I have?")]
