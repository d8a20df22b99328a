import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from planlearn import Run
from planlearn.store import runs
from planlearn.store.database import Store
from planlearn.store.schema import metadata
from tests.support.commands import cli
from tests.support.made_once import MIGRATE


@pytest.fixture(autouse=True)
def migrating_each_home(environment, monkeypatch):
    monkeypatch.delenv("PLANLEARN_DATABASE_URL", raising=False)
    monkeypatch.setattr(Store, "_migrate", MIGRATE)


def test_the_migrations_make_the_schema_and_every_row_has_an_owner(home):
    with closing(Store(home)) as store, store.transaction(write=False) as db:
        derived = ("passage_index", "vector_changes", "cue_words")
        ours = {"include_name": lambda name, *_: not (name or "").startswith(derived)}
        assert compare_metadata(MigrationContext.configure(db, opts=ours), metadata) == []
        assert db.exec_driver_sql("PRAGMA journal_mode").scalar() == "wal"
    assert all(not table.c.owner.nullable for table in metadata.tables.values())


def test_data_from_a_newer_version_is_refused_untouched(home):
    cli("runs", "list")
    with closing(sqlite3.connect(home / "planlearn.db")) as db, db:
        db.execute("UPDATE alembic_version SET version_num = '9999'")
    before = (home / "planlearn.db").read_bytes()
    refused = cli("runs", "list")
    assert refused.exit_code == 2 and "newer version" in refused.stderr
    assert (home / "planlearn.db").read_bytes() == before


def test_a_damaged_file_is_named_and_kept(home):
    home.mkdir()
    (home / "planlearn.db").write_bytes(b"not a database" * 100)
    assert "left as it is" in cli("runs", "list").stderr
    assert (home / "planlearn.db").read_bytes() == b"not a database" * 100


def test_several_can_open_a_new_home_at_once(home):
    with ThreadPoolExecutor(4) as pool:
        stores = list(pool.map(Store, [home] * 4))
    for store in stores:
        with closing(store), store.transaction(write=False) as db:
            assert db.exec_driver_sql("SELECT count(*) FROM alembic_version").scalar() == 1


def test_a_writer_with_an_old_epoch_can_write_nothing(home):
    run = Run(task="x")
    with closing(Store(home)) as store, store.transaction(write=True) as db:
        runs.create(db, "ann", run)
        (_, old), (_, new) = runs.claim(db, "ann", run.id), runs.claim(db, "ann", run.id)
        runs.save(db, "ann", run, new, [])
        with pytest.raises(runs.OwnershipLostError):
            runs.save(db, "ann", run, old, [])
