"""The two databases: how each is connected to, locked, cleaned and checked."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Protocol

import sqlalchemy as sa


class Backend(Protocol):
    name: str
    """For messages. It has no password in it."""
    writers: int
    """How many threads can usefully write at once."""

    def transaction(self, write: bool, turn: str | None) -> AbstractContextManager[sa.Connection]:
        """A reader sees one moment's data. Writers that name the same `turn` go one by one."""

    def revision(self) -> str | None:
        """The data's format. None if there is no data yet."""

    def migrate(self, upgrade: Callable[[sa.Connection], None]) -> None:
        """Run `upgrade` in a transaction, in one process at a time."""

    def purge(self) -> None:
        """Clear away what was deleted."""

    def check(self) -> str:
        """Say what it is, or raise an error that says what is wrong with it."""

    def close(self) -> None: ...
