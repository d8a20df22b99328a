"""Our own files: what they may replace, and that they are no evidence."""

import errno
import io
import os
from email.message import EmailMessage
from pathlib import Path

import openpyxl
import pytest

from planlearn import Agent
from planlearn.errors import PlanlearnError, UsageError
from tests.support.commands import cli, cli_json
from tests.support.files import archive
from tests.support.other_versions import note_export_by_its_headings_alone
from tests.support.uploading import upload

TASK = "What is the annual fee for Corvo?"
CORVO = "# Corvo\nThe annual fee is €84,000."


def edited(name, content):
    if not name.endswith(".xlsx"):
        return content + b"\r\nChecked by Ann\r\n"
    workbook, file = openpyxl.load_workbook(io.BytesIO(content)), io.BytesIO()
    workbook["Values"]["F2"] = "Checked by Ann"
    workbook.save(file)
    return file.getvalue()


@pytest.fixture
def exports(folder, tmp_path):
    """Made in another home, so that this one has no record of them."""
    docs, elsewhere = folder({"corvo.md": CORVO}), tmp_path / "elsewhere"
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PLANLEARN_HOME", str(elsewhere))
        patch.delenv("PLANLEARN_DATABASE_URL", raising=False)
        agent = Agent()
        grid = agent.grid(docs, ["What is the annual fee?"])
        (made := elsewhere / "exports").mkdir()
        for kind in ("xlsx", "csv", "json"):
            agent.export_grid(grid, made / f"grid.{kind}")
        for kind in ("md", "html"):
            cli("ask", TASK, "--output", made / f"answer.{kind}")
        cli("memory", "export", made / "memory.jsonl")
    Agent().add(docs)
    assert len(list(made.iterdir())) == 6
    return {file.name: file.read_bytes() for file in made.iterdir()}


async def test_an_export_replaces_an_export_and_never_what_a_person_wrote(user, exports, tmp_path):
    for name, content in exports.items():
        path = tmp_path / name
        for _ in range(2):
            await user.outputs.write(path, content)
        for theirs, said in [(edited(name, content), "changed"), (b"a,b\n1,2\n", "no earlier")]:
            path.write_bytes(theirs)
            with pytest.raises(UsageError, match=said):
                await user.outputs.write(path, content)
            assert path.read_bytes() == theirs


async def test_an_export_from_elsewhere_is_known_by_its_form(user, exports, folder):
    for name in exports.keys() - {"grid.csv"}:
        await user.outputs.write(path := folder({name: exports[name]}) / name, "New")
        assert path.read_text() == "New"


async def test_exports_in_a_folder_are_no_evidence_unless_named(user, client, exports, folder):
    await user.outputs.note(exports["grid.csv"])
    changed = {f"edited-{name}": edited(name, content) for name, content in exports.items()}
    own = {"prices.csv": "\ufeffname,fee\r\nBolt,5\r\n"}
    added = await user.add([docs := folder(exports | changed | own)])
    assert {one.source for one in added.skipped if "export" in one.reason} == {*exports, *changed}
    assert (added.added, added.unchanged) == (1, 1)
    assert (await user.add([docs / "grid.xlsx"])).added == 1
    sent = await upload(client, dict.fromkeys(["sent/a.csv", "alone.csv"], exports["grid.csv"]))
    assert (sent["added"], [one["source"] for one in sent["skipped"]]) == (1, ["sent/a.csv"])


async def test_an_export_with_no_digest_is_kept_beside_the_new_one(user, exports, folder):
    await note_export_by_its_headings_alone(user, exports["grid.csv"])
    for name in ("grid.csv", "answer.md"):
        corrected = exports[name].replace(b"84,000", b"48,000")
        root = folder({name: corrected})
        for _ in range(2):
            await user.outputs.write(root / name, exports[name])
        (kept,) = root.glob(name.replace(".", ".before-*."))
        assert (kept.read_bytes(), (root / name).read_bytes()) == (corrected, exports[name])


async def test_an_export_that_is_packed_attached_or_saved_again_is_no_evidence(
    user, client, exports
):
    await user.outputs.note(exports["grid.csv"])
    mail = EmailMessage()
    mail.set_content("Herons wade.")
    mail.add_attachment(exports["answer.md"].decode(), filename="answer.md", cte="8bit")
    text = exports["grid.csv"].decode("utf-8-sig")
    files = {
        "all.zip": archive(exports | {"own.txt": "Otters swim."}),
        "in/mail.eml": mail.as_bytes(),
        "in/plain.csv": text.encode(),
        "in/excel.csv": text.replace(",", ";").encode("cp1252"),
    }
    sent = await upload(client, files)
    assert sent["added"] == 2
    assert {one["source"] for one in sent["skipped"] if "export" in one["reason"]} == set(files)
    assert {
        hit.passage.source for hit in await user.search("84,000", 9) if "84" in hit.passage.text
    } == {"corvo.md"}


async def test_a_full_disk_leaves_the_earlier_file_whole_and_nothing_else(
    user, monkeypatch, tmp_path
):
    (out := tmp_path / "out").mkdir()
    await user.outputs.write(out / "a.md", "Before")

    def fail(_file):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(PlanlearnError, match="No space left"):
        await user.outputs.write(out / "a.md", "After")
    assert {path.name: path.read_text() for path in out.iterdir()} == {"a.md": "Before"}


def test_a_command_refuses_its_output_before_anything_is_spent(folder, model):
    docs = folder({"corvo.md": CORVO, "asked.json": "{}"})
    Path("asked.csv").write_text(f"question,answer\n{TASK},84000\n")
    for command, said in [
        (["ask", TASK, "--source", docs, "--output", docs / "corvo.md"], "no earlier export"),
        (["ask", TASK, "--source", docs, "--output", "nowhere/a.md"], "folder does not exist"),
        (["eval", "asked.csv", "--source", docs, "--output", docs / "asked.html"], "asked.json"),
        (["memory", "export", docs / "corvo.md"], "no earlier export"),
    ]:
        result = cli(*command)
        assert result.exit_code == 2 and said in " ".join(result.stderr.split())
    assert (model.calls, (docs / "corvo.md").read_text(encoding="utf-8")) == ([], CORVO)


@pytest.mark.parametrize("kind", ["csv", "xlsx"])
def test_a_grid_neither_overwrites_a_source_nor_answers_from_its_own_export(folder, kind):
    docs = folder({"corvo.md": CORVO, "about.md": "Otters.", f"prices.{kind}": "a,b\n1,2\n"})
    Path("rows.csv").write_text("supplier\nCorvo\n")
    Path("asked.txt").write_text("Fee | What is the annual fee for {supplier}?")
    command = ["grid", "rows.csv", "--questions", "asked.txt", "--source", docs, "--output"]
    assert cli(*command, docs / f"prices.{kind}").exit_code == 2
    for _ in range(2):
        assert cli_json(*command, docs / f"january.{kind}")["cells"][0]["text"] == "€84,000"
    (docs / "corvo.md").unlink()
    assert cli_json(*command, docs / f"february.{kind}")["cells"][0]["text"] is None
    assert "84,000" not in cli("search", "Corvo fee").stdout
