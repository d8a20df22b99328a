"""One SQLite file, which any number of threads and processes on one machine may share."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import sqlalchemy as sa
from filelock import FileLock

from planlearn.errors import PlanlearnError

BUSY_SECONDS = 60
CONNECTIONS_KEPT = 12
"""Enough for a run's parallel steps. A new one must read the whole schema first."""
# The cache is in KiB, and holds what a search of a large library reads.
PRAGMAS = ("foreign_keys = ON", "synchronous = NORMAL", "secure_delete = ON", "cache_size = -16000")
_NO_ROOM = ("SQLITE_FULL", "SQLITE_IOERR_WRITE", "SQLITE_IOERR_SHM", "SQLITE_IOERR_TRUNCATE")


class Sqlite:
    writers = 1

    def __init__(self, path: Path) -> None:
        self.path = path
        self.name = str(path)
        self._engine = sa.create_engine(
            "sqlite://",
            creator=self.connect,
            poolclass=sa.QueuePool,
            pool_size=CONNECTIONS_KEPT,
            max_overflow=-1,
            pool_use_lifo=True,
        )

    def connect(self) -> sqlite3.Connection:
        db = sqlite3.connect(self.path, BUSY_SECONDS, isolation_level=None, check_same_thread=False)
        for pragma in PRAGMAS:
            db.execute(f"PRAGMA {pragma}")
        return db

    @contextmanager
    def transaction(self, write: bool, turn: str | None) -> Iterator[sa.Connection]:
        with self._explained(), self._engine.begin() as db:
            # A reader that later writes can fail at once as busy, so writers lock up front.
            db.connection.cursor().execute("BEGIN IMMEDIATE" if write else "BEGIN")
            yield db

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (sa.exc.OperationalError, sqlite3.OperationalError) as error:
            cause = getattr(error, "orig", error)
            no_room = getattr(cause, "sqlite_errorname", "").startswith(_NO_ROOM)
            advice = " Free some space, and run it again." * no_room
            raise PlanlearnError(f"The database {self.path} failed: {cause}.{advice}") from error

    def revision(self) -> str | None:
        if not self.path.exists():
            return None
        try:
            with self._explained(), closing(self.connect()) as db:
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

    def migrate(self, upgrade: Callable[[sa.Connection], None]) -> None:
        with FileLock(self.path.with_name("migrate.lock")), self._explained():
            with closing(self.connect()) as raw:
                raw.execute("PRAGMA journal_mode = WAL")
            with self.transaction(True, None) as db:
                upgrade(db)

    def purge(self) -> None:
        # Secure delete misses the copies that moving rows between pages left behind.
        try:
            with closing(self.connect()) as db:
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

    def seal(self) -> None:
        """Make it one file, on the disk, that only its owner can read."""
        with closing(self.connect()) as db:
            db.execute("PRAGMA synchronous = FULL")
            db.execute("PRAGMA journal_mode = DELETE")
        self.path.chmod(0o600)

    def check(self) -> str:
        try:
            with closing(self.connect()) as db:
                (verdict,) = db.execute("PRAGMA quick_check(1)").fetchone()
                (journal,) = db.execute("PRAGMA journal_mode").fetchone()
                db.execute("INSERT INTO passage_index (passage_index) VALUES ('integrity-check')")
        except sqlite3.Error as error:
            verdict = str(error)
        if verdict != "ok":
            raise PlanlearnError(f"{self.path} is damaged ({verdict}). Restore it from a backup.")
        return f"SQLite {sqlite3.sqlite_version}, {journal.upper()} mode"

    def close(self) -> None:
        self._engine.dispose()
