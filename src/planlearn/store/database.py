"""Opens the SQLite file, brings it up to date, and runs functions in transactions."""

import asyncio
import sqlite3
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Concatenate, ParamSpec, TypeVar

import sqlalchemy as sa
from filelock import FileLock

from planlearn.core.errors import PlanlearnError, UsageError
from planlearn.store.schema import REVISION

P = ParamSpec("P")
T = TypeVar("T")

BUSY_SECONDS = 60
MIGRATIONS = Path(__file__).parent / "migrations"


class Store:
    """One home's database. Any number of threads and processes may share it."""

    def __init__(self, home: Path) -> None:
        self.home = home
        self.path = home / "planlearn.db"
        try:
            home.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise UsageError(
                f"Cannot use {home} as the data folder: {error.strerror}. "
                "Set PLANLEARN_HOME to a folder that you can write to."
            ) from None
        self._engine = sa.create_engine(
            "sqlite://", creator=self._connect, poolclass=sa.QueuePool, max_overflow=-1
        )
        # SQLite has one writer at a time. Those who wait for it must not use up the readers'
        # threads.
        self._writers = ThreadPoolExecutor(1, "planlearn-store")
        if self._revision() != REVISION:
            self._migrate()

    @contextmanager
    def transaction(self, *, write: bool) -> Iterator[sa.Connection]:
        try:
            with self._engine.begin() as db:
                # A reader that later writes can fail at once as busy, so writers lock up front.
                db.exec_driver_sql("BEGIN IMMEDIATE" if write else "BEGIN")
                yield db
        except sa.exc.OperationalError as error:
            raise PlanlearnError(f"The database {self.path} failed: {error.orig}.") from error

    async def read(
        self, query: Callable[Concatenate[sa.Connection, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        return await asyncio.to_thread(self._run, False, lambda db: query(db, *args, **kwargs))

    async def write(
        self, change: Callable[Concatenate[sa.Connection, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        work = self._writers.submit(self._run, True, lambda db: change(db, *args, **kwargs))
        return await asyncio.wrap_future(work)

    async def purge(self) -> None:
        """Leave nothing that was deleted in the files. It takes as long as copying the database."""
        await asyncio.wrap_future(self._writers.submit(self._purge))

    def close(self) -> None:
        self._writers.shutdown()
        self._engine.dispose()

    def _run(self, write: bool, work: Callable[[sa.Connection], T]) -> T:
        with self.transaction(write=write) as db:
            return work(db)

    def _purge(self) -> None:
        # Secure delete misses the copies that moving rows between pages left behind.
        try:
            with closing(self._connect()) as db:
                db.execute("VACUUM")
                (is_busy, *_) = db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
            problem = "another process is reading it" if is_busy else None
        except sqlite3.Error as error:
            problem = str(error)
        if problem:
            raise PlanlearnError(
                f"It is deleted, but may still be in the files of {self.path}: {problem}. "
                "The next erasure clears it."
            )

    def _connect(self) -> sqlite3.Connection:
        db = sqlite3.connect(self.path, BUSY_SECONDS, isolation_level=None, check_same_thread=False)
        db.create_function(
            "casefold", 1, str.casefold, deterministic=True
        )  # lower() is ASCII only.
        for pragma in ("foreign_keys = ON", "synchronous = NORMAL", "secure_delete = ON"):
            db.execute(f"PRAGMA {pragma}")
        return db

    def _revision(self) -> str | None:
        if not self.path.exists():
            return None
        try:
            with closing(self._connect()) as db:
                table = "SELECT 1 FROM sqlite_master WHERE name = 'alembic_version'"
                if not db.execute(table).fetchone():
                    return None
                row = db.execute("SELECT version_num FROM alembic_version").fetchone()
        except sqlite3.Error as error:
            raise PlanlearnError(
                f"Cannot open {self.path}: {error}. It was left as it is. "
                "Restore it from a backup, or set PLANLEARN_HOME to another folder."
            ) from None
        return str(row[0]) if row else None

    def _migrate(self) -> None:
        # Alembic is slow to import, and nearly every start finds nothing to do.
        from alembic import command
        from alembic.config import Config
        from alembic.script import ScriptDirectory

        config = Config()
        config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
        known = {script.revision for script in ScriptDirectory.from_config(config).walk_revisions()}
        if (found := self._revision()) is not None and found not in known:
            raise UsageError(
                f"{self.path} was written by a newer version of planlearn (data format {found}; "
                f"this one reads up to {REVISION}). It was left as it is. Upgrade planlearn."
            )
        with FileLock(self.home / "migrate.lock"):
            with closing(self._connect()) as raw:
                raw.execute("PRAGMA journal_mode = WAL")
            with self.transaction(write=True) as db:
                config.attributes["connection"] = db
                command.upgrade(config, "head")
