"""Moving all users' data: to PostgreSQL, into a backup, and back out of one. All of it blocks.

A backup is a SQLite file whichever database it came from, so it can be restored to either.
"""

import os
import shutil
from contextlib import closing
from pathlib import Path

from pydantic import BaseModel, SecretStr

from planlearn.config.settings import Settings
from planlearn.errors import ConflictError, PlanlearnError, UsageError
from planlearn.memory.erasure import overdue_runs
from planlearn.outputs import check_place, whole
from planlearn.progress import Reporter
from planlearn.store import history, learning_settings, locks
from planlearn.store.backends.sqlite import Sqlite
from planlearn.store.copying import copy
from planlearn.store.database import FILE_NAME, Store
from planlearn.store.erasure import delete_runs
from planlearn.store.scratch import scratch


class Copied(BaseModel):
    source: str
    target: str
    rows: dict[str, int]


def migrate(settings: Settings, url: SecretStr, report: Reporter) -> Copied:
    """The home's SQLite file stays as it is."""
    with closing(_existing(settings.home, None)) as source:
        with source.transaction(write=False) as db:
            busy = [run.id for _, run in history.under_way(db) if locks.is_held(source, run.id)]
        if busy:
            raise ConflictError(
                f"Run {busy[0]} is running, and what it does next would be left behind. "
                "Stop it, and any `planlearn serve` on this home, first."
            )
        with closing(Store(settings.home, url)) as target:
            return Copied(source=source.name, target=target.name, rows=copy(source, target, report))


def back_up(settings: Settings, file: Path, report: Reporter) -> Copied:
    """Safe while others write. The file appears only once it is whole."""
    if file.exists():
        raise UsageError(f"{file} exists already. Give the backup another name.")
    check_place(file)
    with closing(_existing(settings.home, settings.database_url)) as source:
        _delete_overdue_runs(source)
        source.make_home()
        with scratch(settings.home) as folder:
            with closing(Store(folder)) as target:
                rows = copy(source, target, report, as_backup=True)
            with closing(Sqlite(folder / FILE_NAME)) as written:
                written.seal()
            with whole(file) as draft:
                draft.touch(mode=0o600)
                shutil.move(written.path, draft)
        return Copied(source=source.name, target=str(file), rows=rows)


def restore(settings: Settings, file: Path, report: Reporter) -> Copied:
    """From a copy of the file, since one from an older version has to be brought up to date."""
    if not file.is_file() or not os.access(file, os.R_OK):
        raise UsageError(f"Cannot read {file}. Name a file that `planlearn backup` wrote.")
    with closing(Store(settings.home, settings.database_url)) as target:
        target.make_home()
        with scratch(settings.home) as folder:
            _check_backup(Path(shutil.copyfile(file, folder / FILE_NAME)), file)
            try:
                source = Store(folder)
            except UsageError as error:
                raise UsageError(str(error).replace(str(folder / FILE_NAME), str(file))) from None
            with closing(source):
                rows = copy(source, target, report)
        return Copied(source=str(file), target=target.name, rows=rows)


def _existing(home: Path, url: SecretStr | None) -> Store:
    """Opening a store would make one, and a mistake would then give a backup of nothing."""
    if url:
        from planlearn.store.backends.postgresql import Postgresql  # psycopg is slow to import.

        with closing(Postgresql(url.get_secret_value())) as server:
            if server.revision() is None:
                raise UsageError(
                    f"There is no planlearn data in {server.name}. To back up the home's SQLite "
                    "file, unset DATABASE_URL and PLANLEARN_DATABASE_URL."
                )
    elif not (home / FILE_NAME).exists():
        raise UsageError(f"There is no data in {home}. Is PLANLEARN_HOME set as you meant?")
    return Store(home, url)


def _check_backup(copied: Path, named: Path) -> None:
    with closing(Sqlite(copied)) as backup:
        try:
            is_ours = backup.revision() and backup.check()
        except PlanlearnError:
            is_ours = None
    if not is_ours:
        raise UsageError(f"{named} is damaged, or is no backup of planlearn. Nothing was restored.")


def _delete_overdue_runs(store: Store) -> None:
    with store.transaction(write=False) as db:
        overdue = {one: overdue_runs(db, one) for one in learning_settings.with_retention(db)}
    for owner, run_ids in overdue.items():
        with store.transaction(write=True, owner=owner) as db:
            delete_runs(db, owner, run_ids)
    if any(overdue.values()):
        store.backend.purge()
