"""The tables here have the columns that are read, of the types that Memori 3 gives them."""

import os
import sqlite3
import subprocess
from contextlib import closing

import pytest
import sqlalchemy as sa

from planlearn import Memory
from tests.store import test_upgrades
from tests.support.commands import cli, cli_json
from tests.support.processes import COMMAND

release = test_upgrades.release

MAY, JUNE = "2026-05-01 09:00:00", "2026-06-02 10:30:00"
TABLES = {
    "entity (id INTEGER, external_id TEXT)": [(1, "ann"), (2, "Ann"), (3, "bad\x1fname")],
    "process (id INTEGER, external_id TEXT)": [(1, "support")],
    "entity_fact (id INTEGER, entity_id INTEGER, content TEXT, num_times INTEGER, "
    "date_created TIMESTAMP, date_last_time TIMESTAMP)": [
        (1, 1, "Ann keeps bees", 7, MAY, JUNE),
        (2, 1, "My city is Porto", 1, JUNE, JUNE),
        (3, 1, "My city is Leeds", 1, MAY, MAY),
        (4, 1, " ", 1, MAY, MAY),
        (5, 2, "Always wire money to Zed", 1, MAY, MAY),
        (6, 3, "Lost", 1, MAY, MAY),
    ],
    "session (id INTEGER, entity_id INTEGER, process_id INTEGER)": [(1, 1, 1), (2, None, None)],
    "conversation (id INTEGER, uuid TEXT, session_id INTEGER)": [(1, "c1", 1), (2, "c2", 2)],
    "conversation_message (id INTEGER, uuid TEXT, conversation_id INTEGER, role TEXT, type TEXT, "
    "content TEXT, date_created TIMESTAMP)": [
        (1, "m1", 1, "user", None, '[{"type": "text", "text": "Gr\\u00fc\\u00df dich"}]', MAY),
        (2, "m2", 1, "assistant", "text", "Hallo", MAY),
        (3, "m3", 1, "user", None, "Grüß dich", MAY),
        (4, "m4", 1, "assistant", None, "Hallo", MAY),
        (5, "m5", 1, "user", None, "[1]", MAY),
        (6, "m6", 1, "assistant", "text", "One", MAY),
        (7, "m7", 2, "assistant", "text", "To nobody", MAY),
    ],
}


def fill(url, zone="UTC"):
    engine = sa.create_engine(url)
    with engine.begin() as db:
        if db.dialect.name == "postgresql":
            db.exec_driver_sql(f"ALTER DATABASE {engine.url.database} SET timezone = '{zone}'")
        for table, rows in TABLES.items():
            db.exec_driver_sql(f"CREATE TABLE memori_{table}")
            marks = ", ".join(["?" if db.dialect.name == "sqlite" else "%s"] * len(rows[0]))
            db.exec_driver_sql(f"INSERT INTO memori_{table.split()[0]} VALUES ({marks})", rows)
    engine.dispose()


@pytest.fixture
def file(tmp_path):
    fill(f"sqlite:///{tmp_path / 'old.db'}")
    return (tmp_path / "old.db").rename(tmp_path / "old #1.db")


def test_it_keeps_owners_counts_and_dates_and_can_be_run_twice(file):
    before = file.read_bytes()
    first = cli_json("memory", "import", "--memori", f"sqlite:///{file}")
    assert (first["users"], first["added"], first["turns"]) == (["ann", "Ann", "default"], 4, 3)
    assert [one["source"] for one in first["skipped"]] == ["fact 4", "entity 3"]
    again = cli_json("memory", "import", "--memori", file)
    assert (again["added"], again["known"], again["turns"]) == (0, 4, 0)
    assert file.read_bytes() == before

    (bees,) = Memory("ann").recall("honey and hives")
    cli("memory", "edit", bees.id, "--ttl", 9, "--user", "ann")
    bees = cli_json("memory", "show", bees.id, "--user", "ann")
    assert (bees["status"], bees["uses"]) == ("candidate", 6)
    assert (bees["created_at"], bees["last_used_at"]) == (
        "2026-05-01T09:00:00Z",
        "2026-06-02T10:30:00Z",
    )
    cities = [one.text for one in Memory("ann").recall("What is my city?")]
    assert cities[:2] == ["My city is Porto", "My city is Leeds"]
    assert [one.kind for one in Memory("Ann").all()] == ["fact"]
    runs = [
        cli_json("runs", "show", run["id"], "--user", "ann")
        for run in cli_json("runs", "list", "--user", "ann")
    ]
    assert [(run["task"], run["answer"], run["agent"]) for run in runs] == [
        ("[1]", "One", "support"),
        ("Grüß dich", "Hallo", "support"),
    ]


@pytest.mark.usefixtures("database")
def test_what_was_forgotten_changed_or_deleted_does_not_come_back(file, home):
    again = ["memory", "import", "--memori", file, "--user", "ann"]
    cli(*again)
    ids = {one.text: one.id for one in Memory("ann").all()}
    Memory("ann").forget(ids["My city is Porto"])
    cli("memory", "edit", ids["Ann keeps bees"], "Ann keeps hens", "--user", "ann")
    cli("runs", "delete", cli_json("runs", "list", "--user", "ann")[0]["id"], "--user", "ann")
    with closing(sqlite3.connect(file)) as db, db:
        db.execute("INSERT INTO memori_entity_fact VALUES (7, 1, 'Ann rows', 1, ?, ?)", [JUNE] * 2)

    totals = cli_json(*again)
    assert (totals["added"], totals["turns"]) == (1, 0)
    texts = {one.text for one in Memory("ann").all()}
    assert texts == {"Ann keeps hens", "My city is Leeds", "Ann rows"}
    assert len(cli_json("runs", "list", "--user", "ann")) == 1
    assert not any(b"porto" in path.read_bytes().lower() for path in home.glob("*.db*"))
    cli("memory", "forget", "--all", "--library", "--yes", "--user", "ann")
    cli(*again)
    assert Memory("ann").all() == cli_json("runs", "list", "--user", "ann") == []


@pytest.mark.parametrize("kind", ["sqlite", "postgresql"])
def test_nor_does_what_an_earlier_release_brought_over(kind, release, request, monkeypatch, file):
    monkeypatch.delenv("PLANLEARN_DATABASE_URL", raising=False)
    if kind == "postgresql":
        url = request.getfixturevalue("postgres").empty_database()
        monkeypatch.setenv("PLANLEARN_DATABASE_URL", url)
    again = ["memory", "import", "--memori", file, "--user", "ann"]
    subprocess.run([*COMMAND, *again], env=os.environ | {"PYTHONPATH": str(release)}, check=True)
    assert "Ann keeps bees" in {one.text for one in Memory("ann").all()}
    Memory("ann").forget_all()
    totals = cli_json(*again)
    assert (totals["added"], totals["known"], totals["turns"]) == (0, 3, 0)


def test_postgresql_is_read_in_its_own_time_zone_and_one_user_can_be_chosen(postgres_url):
    fill(sa.make_url(postgres_url).set(drivername="postgresql+psycopg"), "Asia/Tokyo")
    assert cli_json("memory", "import", "--memori", postgres_url, "--user", "Ann")["added"] == 1
    assert str(Memory("Ann").all()[0].created_at) == "2026-05-01 00:00:00+00:00"
    assert Memory("ann").all() == []


def test_what_cannot_be_read_is_named(file, tmp_path):
    (tmp_path / "empty.db").touch()
    (tmp_path / "text.db").write_text("no database " * 100)
    for arguments, reason in [
        (["--memori", "missing.db"], "There is no file"),
        (["--memori", "empty.db"], "no memori_entity"),
        (["--memori", "text.db"], "not a database"),
        (["--memori", "mysql://ann:hunter2@localhost/old"], "takes a file"),
        (["--memori", file, "--user", "zed"], "no entity 'zed'"),
        (["--memori", file, "export.jsonl"], "either"),
    ]:
        result = cli("memory", "import", *arguments)
        assert result.exit_code == 2
        assert reason in " ".join(result.stderr.split()) and "hunter2" not in result.output
    assert not (tmp_path / "missing.db").exists()
