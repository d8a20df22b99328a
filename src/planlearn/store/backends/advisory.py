"""Locks that every machine sees. One connection holds all those of a process."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any

import psycopg

from planlearn.errors import DatabaseDownError
from planlearn.store.backends import driver
from planlearn.store.backends.postgresql import Postgresql
from planlearn.store.turns import LOCKS, lock_key


class AdvisoryLocks:
    def __init__(self, server: Postgresql) -> None:
        self._server = server
        self._connection: psycopg.Connection[Any] | None = None
        self._held: dict[str, bool] = {}
        """Whether each is shared. PostgreSQL would let this session take one twice."""
        # It alone uses the connection, in the order asked, so a silent server stops no event loop.
        self._thread = ThreadPoolExecutor(1, "planlearn-locks")

    async def take(self, name: str, shared: bool) -> bool:
        taking = self._thread.submit(self._take, name, shared)
        try:
            return await asyncio.wrap_future(taking)
        except asyncio.CancelledError:
            self._thread.submit(lambda: self._free(name) if taking.result() else None)
            raise

    async def free(self, name: str) -> None:
        await asyncio.shield(asyncio.wrap_future(self._thread.submit(self._free, name)))

    def is_held(self, name: str) -> bool:
        asking = self._thread.submit(self._ask, f"SELECT EXISTS (SELECT FROM {LOCKS})", name)
        return asking.result() or name in self._held

    def close(self) -> None:
        self._thread.shutdown()
        if self._connection:
            self._connection.close()

    def _take(self, name: str, shared: bool) -> bool:
        if name in self._held or not self._ask(_call("try_advisory_lock", shared), name):
            return False
        self._held[name] = shared
        return True

    def _free(self, name: str) -> None:
        with suppress(DatabaseDownError):  # The lock went with the connection.
            self._ask(_call("advisory_unlock", self._held.pop(name)), name)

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
