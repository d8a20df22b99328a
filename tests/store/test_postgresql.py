"""What only a shared server brings: other programs, other machines, restarts and paused peers."""

import asyncio
import random
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from pydantic import SecretStr

from planlearn import Agent, Run
from planlearn.config.settings import load_settings, with_platform_database
from planlearn.errors import ConflictError, DatabaseDownError, PlanlearnError, UsageError
from planlearn.progress import silent
from planlearn.store import checkpoints, cues, locks, runs, sources
from planlearn.store.backends import advisory
from planlearn.store.database import Store
from planlearn.store.schema import metadata
from tests.support.commands import cli, cli_json
from tests.support.postgres import PASSWORD


@pytest.mark.filterwarnings("ignore:Did not recognize type")
async def test_many_start_at_once_beside_another_programs_tables(postgres, home, open_user):
    url = postgres.empty_database("TEMPLATE template0 LOCALE_PROVIDER icu ICU_LOCALE 'en-US'")
    postgres.sql(
        """CREATE SCHEMA extensions; CREATE EXTENSION vector SCHEMA extensions;
        CREATE TABLE alembic_version AS SELECT 'theirs' AS version_num;
        CREATE TABLE runs (); CREATE TABLE checkpoints ()""",
        url,
    )

    def start(_):
        with closing(Store(home, SecretStr(url.replace("postgresql:", "postgres:")))) as store:
            checkpoints.set_up(store)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(start, range(4)))
    theirs = postgres.sql("SELECT tablename FROM pg_tables WHERE schemaname = 'public'", url)
    assert sorted(theirs) == [("alembic_version",), ("checkpoints",), ("runs",)]
    assert not home.exists()

    user = open_user(database_url=url)
    with user.app.store.transaction(write=False) as db:
        ours = {
            "include_name": lambda name, kind, _: kind != "table" or name in metadata.tables,
            "compare_type": False,
        }
        assert compare_metadata(MigrationContext.configure(db, opts=ours), metadata) == []
    for root in ("/a", "/B"):  # This locale would leave them in this order.
        await user.app.store.write(sources.add_root, "ann", root, "", "")
    assert await user.app.store.read(sources.root_paths, "ann") == ["/B", "/a"]
    await user.library.upload([("a.txt", b"The bill is unpaid."), ("b.txt", b"Pines.")], silent)
    await user.embed()
    assert len(await user.search("overdue invoice", 5)) == 1
    postgres.sql("ANALYZE", url)
    samples = postgres.sql("SELECT pg_stats::text FROM pg_stats WHERE attname = 'text'", url)
    assert samples == []

    postgres.sql("UPDATE planlearn.alembic_version SET version_num = '9999'", url)
    with pytest.raises(UsageError, match="newer version"):
        Store(home, SecretStr(url))


def test_a_role_without_rights_is_told_what_to_ask_for(postgres, monkeypatch):
    url = postgres.empty_database()
    postgres.sql(f"CREATE ROLE modest LOGIN PASSWORD '{PASSWORD}'")
    monkeypatch.setenv("PLANLEARN_DATABASE_URL", url.replace("//planlearn:", "//modest:"))
    assert "permission denied" in cli("runs", "list").stderr
    postgres.sql("CREATE SCHEMA planlearn AUTHORIZATION modest", url)
    refused = cli("runs", "list")
    assert refused.exit_code == 2 and "CREATE EXTENSION vector" in refused.stderr
    postgres.sql("CREATE EXTENSION vector", url)
    store, *_ = cli_json("doctor")
    assert store["ok"] and "pgvector" in store["detail"]


@pytest.mark.parametrize(
    "url",
    [
        "postgresql://planlearn:hunter2@127.0.0.1:{port}/postgres",
        "postgresql://127.0.0.1:{port}/postgres?user=planlearn&password=hunter2",
        "postgresql://planlearn:a@hunter2@127.0.0.1:{port}/postgres",
        "postgresql://planlearn:hunter2/a@127.0.0.1:{port}/postgres",
        "postgresql://planlearn:hunter2%zz@127.0.0.1:{port}/postgres",
        "postgresql://127.0.0.1:hunter2/postgres",
        "mysql://planlearn:hunter2@127.0.0.1:{port}/postgres",
    ],
)
def test_no_error_repeats_the_password(postgres, monkeypatch, url):
    monkeypatch.setenv("PLANLEARN_DATABASE_URL", url.format(port=postgres.port))
    with pytest.raises(PlanlearnError) as refused:
        Agent().grids()
    assert "hunter2" not in str(refused.value) and refused.value.__cause__ is None


def test_doctor_names_the_server(on_postgres):
    store, *_ = cli_json("doctor")
    assert store["ok"] and "pgvector" in store["detail"] and PASSWORD not in store["detail"]


def test_only_servers_take_database_url(monkeypatch):
    monkeypatch.delenv("PLANLEARN_DATABASE_URL", raising=False)
    monkeypatch.setenv("DATABASE_URL", "postgres://127.0.0.1/a")
    assert load_settings().database_url is None
    settings, said = with_platform_database(load_settings())
    assert settings.database_url.get_secret_value().endswith("/a") and "DATABASE_URL" in said
    ours = load_settings(database_url="postgresql://127.0.0.1/b")
    assert with_platform_database(ours) == (ours, None)
    monkeypatch.setenv("DATABASE_URL", "sqlite:///a.db")
    settings, said = with_platform_database(load_settings())
    assert settings.database_url is None and "ignored" in said


async def test_another_machine_reads_a_folder_but_never_refreshes_it(
    on_postgres, open_user, folder, tmp_path, notices
):
    here, there = open_user(), open_user(home=tmp_path / "elsewhere")
    root = folder({"a.txt": "The bill is unpaid."})
    await here.add([root])
    await here.embed()
    shutil.rmtree(root)
    folder({"b.txt": "On that machine, the same path holds something else."})
    assert [hit.passage.source for hit in await there.search("overdue invoice", 5)] == ["a.txt"]
    assert [source.source for source in await there.library.sources()] == ["a.txt"]
    assert not notices
    assert (await here.add([])).removed == 1
    assert await there.search("overdue invoice", 5) == []


async def test_a_folder_inside_another_machines_is_refreshed_only_by_its_own(
    on_postgres, open_user, folder, tmp_path
):
    here, there = open_user(), open_user(home=tmp_path / "elsewhere")
    root = folder({"inner/theirs.txt": "Only there.", "inner/both.txt": "As it is there."})
    await there.add([root / "inner"])
    shutil.rmtree(root)
    folder({"ours.txt": "Only here."})
    assert (await here.add([root])).removed == 0

    folder({"inner/both.txt": "As it is here, where it is longer."})
    refreshed = await here.add([])
    assert (refreshed.added, refreshed.removed) == (0, 0)
    assert [skipped.source for skipped in refreshed.skipped] == ["inner"]
    taken_over = await here.add([root / "inner"])
    assert (taken_over.added, taken_over.removed) == (1, 1)


async def test_a_paused_writer_stops_only_its_owner_and_not_for_long(
    on_postgres, open_user, monkeypatch
):
    paused, ann = open_user("ann").app.store, open_user("ann")
    with pytest.raises(DatabaseDownError), paused.transaction(write=True, owner="ann") as db:
        runs.create(db, "ann", Run(task="never committed"))
        await ann.app.user("bob").submit(Run(task="not held up"))
        assert db.exec_driver_sql("SELECT 'still here'").scalar()
        monkeypatch.setattr("planlearn.store.turns.FROZEN_SECONDS", 0.2)
        await ann.submit(Run(task="in the end"))
    assert [run.task for run in await ann.runs(9)] == ["in the end"]


async def test_a_restart_is_an_outage_and_locks_come_back(on_postgres, postgres, open_user):
    user, there = open_user(), open_user().app.store
    await user.submit(run := Run(task="x"))
    async with AsyncExitStack() as held:
        await held.enter_async_context(locks.executing(user.app.store, run.id, shared=True))
        await asyncio.to_thread(postgres.stop)
        try:
            with pytest.raises(DatabaseDownError, match="Check that it is running"):
                await user.run(run.id)
        finally:
            await asyncio.to_thread(postgres.start)
        assert await user.run(run.id) == run and await user.is_executing(run.id)
        with pytest.raises(ConflictError):
            await held.enter_async_context(locks.executing(there, run.id))
        await held.enter_async_context(locks.executing(there, run.id, shared=True))
    assert not await user.is_executing(run.id)


async def test_a_lock_that_is_slow_to_come_stops_nothing_else_and_can_be_given_up(
    on_postgres, user, monkeypatch
):
    answer, asked, may_answer = advisory._answer, threading.Event(), threading.Event()

    def slowly(*question):
        assert threading.current_thread() is not threading.main_thread()
        asked.set()
        may_answer.wait()
        return answer(*question)

    async def execute():
        async with locks.executing(user.app.store, "run"):
            pass

    monkeypatch.setattr(advisory, "_answer", slowly)
    waiting = asyncio.create_task(execute())
    assert await asyncio.to_thread(asked.wait, 60)
    waiting.cancel()
    await asyncio.wait([waiting])
    may_answer.set()
    assert not await user.is_executing("run")
    await execute()


async def test_text_that_is_too_long_to_index_is_cut_or_refused(on_postgres, user):
    store, long = user.app.store, random.Random(1).randbytes(1800).hex()
    memory = await user.memory.add("My cat is Quux")
    await store.write(cues.put, user.owner, memory, [cues.Cue("a task", anchor=long)])
    assert await store.read(cues.anchored_in, user.owner, f"is {long}?") == [memory.id]
    with pytest.raises(UsageError, match="too large"):
        await store.write(sources.add_root, user.owner, long, "", "")
