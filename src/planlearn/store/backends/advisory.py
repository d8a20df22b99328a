"""Locks that every machine sees. One connection holds all those of a process."""

import threading
from contextlib import suppress
from typing import Any

import psycopg

from planlearn.core.errors import DatabaseDownError
from planlearn.store.backends import driver
from planlearn.store.backends.postgresql import LOCKS, Postgresql
from planlearn.store.dialect import lock_key


class AdvisoryLocks:
    def __init__(self, server: Postgresql) -> None:
        self._server = server
        self._connection: psycopg.Connection[Any] | None = None
        self._held: dict[str, bool] = {}
        """Whether each is shared. PostgreSQL would let this session take one twice."""
        self._using = threading.Lock()

    def take(self, name: str, shared: bool) -> bool:
        with self._using:
            if name in self._held or not self._ask(_call("try_advisory_lock", shared), name):
                return False
            self._held[name] = shared
            return True

    def free(self, name: str) -> None:
        with self._using, suppress(DatabaseDownError):  # The lock went with the connection.
            self._ask(_call("advisory_unlock", self._held.pop(name)), name)

    def is_held(self, name: str) -> bool:
        with self._using:
            return self._ask(f"SELECT EXISTS (SELECT FROM {LOCKS})", name) or name in self._held

    def close(self) -> None:
        if self._connection:
            self._connection.close()

    def _ask(self, query: str, name: str) -> bool:
        with self._server.explaining():
            if self._connection:
                with suppress(psycopg.OperationalError):
                    return _answer(self._connection, query, name)
                self._connection.close()
            # The server may have restarted, and forgotten what this process holds.
            self._connection = driver.connect(self._server.conninfo)
            for held, shared in self._held.items():
                _answer(self._connection, _call("try_advisory_lock", shared), held)
            return _answer(self._connection, query, name)


def _call(function: str, shared: bool) -> str:
    return f"SELECT pg_{function}{'_shared' * shared}(%(key)s)"


def _answer(connection: psycopg.Connection[Any], query: str, name: str) -> bool:
    return connection.execute(query, {"key": lock_key(f"work/{name}")}).fetchone() == (True,)
