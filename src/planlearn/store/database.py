"""Opens the database, brings it up to date, and runs functions in transactions."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from functools import cached_property
from pathlib import Path
from typing import Concatenate, ParamSpec, TypeVar

import sqlalchemy as sa
from filelock import FileLock
from pydantic import SecretStr

from planlearn.domain.stamps import new_id
from planlearn.errors import UsageError
from planlearn.store import scratch
from planlearn.store.backends import Backend
from planlearn.store.backends.sqlite import Sqlite
from planlearn.store.locks import FileLocks, Locks
from planlearn.store.schema import REVISION
from planlearn.store.turns import turn_of

P = ParamSpec("P")
T = TypeVar("T")

FILE_NAME = "planlearn.db"
MIGRATIONS = Path(__file__).parent / "migrations"


class Store:
    """The SQLite file in `home`, or the PostgreSQL database at `url`. Any number of threads and
    processes may share it.

    One owner's writes go one at a time on both, so a function may read an owner's rows and then
    write on the strength of what it read. On PostgreSQL, different owners write side by side.
    """

    def __init__(self, home: Path, url: SecretStr | None = None) -> None:
        self.home = home
        self.conninfo: str | None = None
        """For libpq, password included. None on SQLite."""
        self.backend: Backend
        self.locks: Locks
        if url:
            # psycopg is slow to import, and a laptop never needs it.
            from planlearn.store.backends.advisory import AdvisoryLocks
            from planlearn.store.backends.postgresql import Postgresql

            self.backend = server = Postgresql(url.get_secret_value())
            self.conninfo, self.locks = server.conninfo, AdvisoryLocks(server)
        else:
            self.make_home()
            self.backend, self.locks = Sqlite(home / FILE_NAME), FileLocks(home / "locks")
        self.name = self.backend.name
        scratch.clear(home)
        # Those who wait to write must not use up the readers' threads.
        self._writers = ThreadPoolExecutor(self.backend.writers, "planlearn-store")
        try:
            if (found := self.backend.revision()) != REVISION:
                self._migrate(found)
        except BaseException:
            self.close()
            raise

    @cached_property
    def machine(self) -> str:
        """Tells this machine's paths from those of others that share the database."""
        if not self.conninfo:
            return ""
        self.make_home()
        # A host's name is no use: a laptop's changes, and containers can have the same one.
        with FileLock(self.home / "machine.lock"):
            if not (file := self.home / "machine").exists():
                file.write_text(new_id(), encoding="ascii")
            return file.read_text(encoding="ascii")

    def transaction(
        self, *, write: bool, owner: str | None = None
    ) -> AbstractContextManager[sa.Connection]:
        """Blocks. A writer names the owner whose rows it changes."""
        return self.backend.transaction(write, turn_of(owner) if write and owner else None)

    async def read(
        self, query: Callable[Concatenate[sa.Connection, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        def work() -> T:
            with self.transaction(write=False) as db:
                return query(db, *args, **kwargs)

        return await asyncio.to_thread(work)

    async def write(
        self,
        change: Callable[Concatenate[sa.Connection, str, P], T],
        owner: str,
        *args: P.args,
        **kwargs: P.kwargs,
    ) -> T:
        return await self._write(owner, lambda db: change(db, owner, *args, **kwargs))

    async def write_unlocked(
        self, change: Callable[Concatenate[sa.Connection, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """In nobody's turn, so what `change` reads may be out of date by the time it writes."""
        return await self._write(None, lambda db: change(db, *args, **kwargs))

    async def purge(self) -> None:
        """Clear away what was deleted. On SQLite it takes as long as copying the database."""
        await asyncio.to_thread(scratch.clear, self.home)
        await asyncio.wrap_future(self._writers.submit(self.backend.purge))

    def make_home(self) -> None:
        try:
            self.home.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise UsageError(
                f"Cannot use {self.home} as the data folder: {error.strerror}. "
                "Set PLANLEARN_HOME to a folder that you can write to."
            ) from None

    def close(self) -> None:
        self._writers.shutdown()
        self.locks.close()
        self.backend.close()

    async def _write(self, owner: str | None, change: Callable[[sa.Connection], T]) -> T:
        def work() -> T:
            with self.transaction(write=True, owner=owner) as db:
                return change(db)

        return await asyncio.wrap_future(self._writers.submit(work))

    def _migrate(self, found: str | None) -> None:
        # Alembic is slow to import, and nearly every start finds nothing to do.
        from alembic import command
        from alembic.config import Config
        from alembic.script import ScriptDirectory

        config = Config()
        config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
        known = {script.revision for script in ScriptDirectory.from_config(config).walk_revisions()}
        if found is not None and found not in known:
            raise UsageError(
                f"{self.name} was written by a newer version of planlearn (data format {found}; "
                f"this one reads up to {REVISION}). It was left as it is. Upgrade planlearn."
            )

        def upgrade(db: sa.Connection) -> None:
            config.attributes["connection"] = db
            command.upgrade(config, "head")

        self.backend.migrate(upgrade)
