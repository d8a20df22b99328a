import asyncio
import json
import os
import stat
import subprocess
import sys
from pathlib import Path

import pytest

from planlearn import Agent, Run
from tests.support.commands import cli
from tests.support.hosting import hosting
from tests.support.http import Client
from tests.support.plans import OFFICE
from tests.support.postgres import PASSWORD
from tests.support.rows import all_rows, checkpointed
from tests.support.sheets import PAYMENTS


@pytest.fixture(autouse=True)
def on_sqlite(environment, monkeypatch):
    monkeypatch.delenv("PLANLEARN_DATABASE_URL", raising=False)


async def command(*arguments):
    return await asyncio.to_thread(cli, *arguments)


async def upload(user, files):
    async with hosting(user.app) as url, Client(url) as client:
        sent = await client.post("/api/v1/sources", files=[("files", one) for one in files.items()])
    assert sent.json()["added"] == len(files)


def but_for_machines(store):
    rows = all_rows(store)
    return rows | {"roots": [root | {"machine": ""} for root in rows["roots"]]}


@pytest.mark.slow
async def test_a_home_goes_to_postgresql_and_through_backups_unchanged(
    stocked, open_user, postgres, postgres_url, folder, tmp_path, monkeypatch
):
    await upload(stocked, PAYMENTS)
    await command("token", "create", "ann")
    run = await stocked.ask(OFFICE.format("Northwind"))
    await Agent().feedback_async(run, "good", note="Always cite.")
    waiting = await stocked.ask(OFFICE.format("Halden"), review=True)
    before = all_rows(stocked.app.store)
    assert all(before[name] for name in ("vectors", "cues", "sheets", "originals", "insights"))

    moved = await command("migrate", "--to", postgres_url)
    assert moved.exit_code == 0 and "runs 2" in moved.stdout and PASSWORD not in moved.output
    team = open_user(database_url=postgres_url)
    assert but_for_machines(team.app.store) == before == all_rows(stocked.app.store)
    assert (await team.add([])).unchanged == (await stocked.add([])).unchanged > 0
    again = await command("migrate", "--to", postgres_url)
    assert again.exit_code == 2 and "has data already" in again.stderr

    # Each database is backed up, and each is restored to.
    second_url, second_home = postgres.database(), tmp_path / "second"
    assert (await command("backup", "laptop.db")).exit_code == 0
    monkeypatch.setenv("PLANLEARN_DATABASE_URL", postgres_url)
    assert (await command("backup", "team.db")).exit_code == 0
    monkeypatch.setenv("PLANLEARN_DATABASE_URL", second_url)
    assert (await command("restore", "laptop.db")).exit_code == 0
    monkeypatch.delenv("PLANLEARN_DATABASE_URL")
    monkeypatch.setenv("PLANLEARN_HOME", str(second_home))
    assert (await command("restore", "team.db")).exit_code == 0
    assert {path.name for path in tmp_path.iterdir()} == {"home", "second", "laptop.db", "team.db"}
    assert stat.S_IMODE((tmp_path / "team.db").stat().st_mode) == 0o600

    assert all_rows(open_user().app.store) == before
    for url in ("", second_url):
        monkeypatch.setenv("PLANLEARN_DATABASE_URL", url)
        restored = open_user()
        assert but_for_machines(restored.app.store) == before
        assert checkpointed(restored.app.store) == {waiting.id}
        replied = await command(
            "runs", "reply", waiting.id, "--approve", "--to", waiting.waiting_for.number, "--json"
        )
        assert json.loads(replied.stdout)["short_answer"] == "Hamburg"
        stages = [getattr(event.data, "stage", "") for event in await restored.events(waiting.id)]
        assert stages.count("recall") == 1
        assert (await restored.add([folder({"new.txt": "Ids go on from the last."})])).added == 1


async def test_restored_folders_are_refreshed_by_their_machine_or_by_the_only_one(
    open_user, postgres, postgres_url, folder, tmp_path, monkeypatch
):
    second_url, elsewhere = postgres.database(), tmp_path / "elsewhere"
    await open_user(database_url=postgres_url).add([folder({"a.txt": "Pines."})])
    monkeypatch.setenv("PLANLEARN_DATABASE_URL", postgres_url)
    await command("backup", "team.db")
    monkeypatch.setenv("PLANLEARN_HOME", str(elsewhere))
    for url in (second_url, ""):
        monkeypatch.setenv("PLANLEARN_DATABASE_URL", url)
        assert (await command("restore", "team.db")).exit_code == 0

    folder({"b.txt": "Firs."})
    assert (await open_user(database_url=second_url).add([])).added == 0
    assert (await open_user(database_url=second_url, home=tmp_path / "home").add([])).added == 1
    assert (await open_user().add([])).added == 1


async def test_backup_and_restore_use_the_database_that_a_server_would(
    user, open_user, postgres, postgres_url, monkeypatch
):
    await user.submit(Run(task="left behind in the home"))
    await open_user(database_url=postgres_url).submit(Run(task="on the server"))
    monkeypatch.setenv("DATABASE_URL", postgres_url)
    assert "from DATABASE_URL" in (await command("backup", "team.db")).stderr

    monkeypatch.setenv("DATABASE_URL", empty := postgres.empty_database())
    refused = await command("backup", "nothing.db")
    assert refused.exit_code == 2 and "no planlearn data" in refused.stderr
    assert postgres.sql("SELECT 1 FROM pg_namespace WHERE nspname = 'planlearn'", empty) == []
    assert (await command("restore", "team.db")).exit_code == 0
    assert [run.task for run in await open_user(database_url=empty).runs(9)] == ["on the server"]


async def test_what_cannot_be_moved_whole_is_not_moved(
    user, postgres_url, open_user, model, break_copying
):
    await user.memory.add("My cat is Quux")
    await upload(user, {"a.txt": "Pines."})
    arrived, release = model.hold(lambda call: True)
    asking = asyncio.create_task(Agent("ann").ask_async("Who signs?"))
    assert await asyncio.to_thread(arrived.wait, 60)
    assert "is running" in (await command("migrate", "--to", postgres_url)).stderr
    release.set()
    await asking

    break_copying()
    assert (await command("migrate", "--to", postgres_url)).exit_code == 1
    assert not any(all_rows(open_user(database_url=postgres_url).app.store).values())
    assert (await command("backup", "half.db")).exit_code == 1
    assert [path.name for path in Path.cwd().iterdir()] == ["home"]


def test_bad_files_are_named_and_left_alone(tmp_path):
    assert "There is no data in" in cli("backup", "a.db").stderr
    assert "Name the database" in cli("migrate").stderr
    assert "Cannot read a.db" in cli("restore", "a.db").stderr
    cli("runs", "list")
    assert "its folder does not exist" in cli("backup", "nowhere/a.db").stderr
    cli("backup", "whole.db")
    for content in (b"", b"not a database" * 100, (tmp_path / "whole.db").read_bytes()[:20_000]):
        (tmp_path / "a.db").write_bytes(content)
        assert "a.db is damaged, or is no backup" in cli("restore", "a.db").stderr
        assert "exists already" in cli("backup", "a.db").stderr
        assert (tmp_path / "a.db").read_bytes() == content


@pytest.mark.slow
def test_a_killed_backup_leaves_no_copy_of_the_data(folder, home, tmp_path):
    cli("add", folder({"a.md": "About zanzibar."}))
    (backups := tmp_path / "backups").mkdir()
    dying = (
        "import os, sys; from planlearn.store.backends.sqlite import Sqlite;"
        "Sqlite.seal = lambda _: os._exit(9);"
        "from planlearn.cli.main import app; app(['backup', sys.argv[1]])"
    )
    assert subprocess.run([sys.executable, "-c", dying, backups / "a.db"]).returncode == 9
    assert list(backups.iterdir()) == []
    cli("sources", "remove", "a.md")
    assert not any(b"zanzibar" in one.read_bytes() for one in home.rglob("*") if one.is_file())
    cli("backup", backups / "a.db")
    assert os.name == "nt" or (backups / "a.db").stat().st_mode & 0o777 == 0o600
