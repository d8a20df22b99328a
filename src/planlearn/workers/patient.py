"""Procrastinate's worker stops at the first query that fails. This has it wait out an outage."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from typing import Any

import psycopg
from procrastinate.connector import BaseConnector
from procrastinate.exceptions import ConnectorException
from procrastinate.jobs import Job
from procrastinate.manager import JobManager

from planlearn.errors import DatabaseDownError

RETRY_SECONDS = 1.0

MayFetch = Callable[[Iterable[str]], Awaitable[bool]]
"""Given the queues that a job would be from."""


class PatientManager(JobManager):
    def __init__(self, connector: BaseConnector, may_fetch: MayFetch) -> None:
        super().__init__(connector)
        self.closing = False
        """No more is waited for. What is left undone looks like a death to the other workers."""
        self._may_fetch = may_fetch
        self._fetched: set[int | None] = set()
        self._in_doubt: set[int] = set()

    async def fetch_job(self, queues: Iterable[str] | None, worker_id: int) -> Job | None:
        if self.closing:  # This stops a worker that missed being cancelled.
            raise ConnectorException
        try:
            job = await self._fetched_unawares(worker_id)
            if job is None and await self._may_fetch(queues or ()):
                job = await super().fetch_job(queues, worker_id)
        except (ConnectorException, DatabaseDownError) as error:
            if not _is_outage(error):
                raise
            self._in_doubt.add(worker_id)
            return None
        if job:
            self._fetched.add(job.id)
        return job

    async def finish_job(self, job: Job, *args: Any, **kwargs: Any) -> None:
        # It is refused if the job was handed on, which is as good as finished for this worker.
        with suppress(ConnectorException):
            await self._persist(super().finish_job, job, *args, **kwargs)
        self._fetched.discard(job.id)

    async def update_heartbeat(self, worker_id: int) -> None:
        await self._persist(super().update_heartbeat, worker_id)

    async def defer_periodic_job(self, *args: Any, **kwargs: Any) -> int | None:
        try:
            return await super().defer_periodic_job(*args, **kwargs)
        except ConnectorException as error:
            if not _is_outage(error):
                raise
            return None  # The next one finds all that this one would have.

    async def listen_for_jobs(self, **kwargs: Any) -> None:
        await self._persist(super().listen_for_jobs, **kwargs)

    async def _fetched_unawares(self, worker_id: int) -> Job | None:
        """A fetch whose reply was lost has still made the job this worker's."""
        if worker_id not in self._in_doubt:
            return None
        mine = await self.list_jobs_async(status="doing", worker_id=worker_id)
        self._in_doubt.remove(worker_id)
        return next((job for job in mine if job.id not in self._fetched), None)

    async def _persist(
        self, call: Callable[..., Awaitable[None]], *args: Any, **kwargs: Any
    ) -> None:
        while True:
            try:
                return await call(*args, **kwargs)
            except ConnectorException as error:
                if not _is_outage(error):
                    raise
                if self.closing:
                    return None
            await asyncio.sleep(RETRY_SECONDS)


def _is_outage(error: Exception) -> bool:
    lost = isinstance(error.__cause__, psycopg.OperationalError)
    return lost or isinstance(error, DatabaseDownError)
