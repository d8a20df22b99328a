from contextlib import AsyncExitStack
from datetime import UTC, datetime, timedelta
from functools import cache

import pytest

from planlearn.server import dashboard, revocation
from planlearn.server.demo import alerts
from planlearn.store import admissions, tokens
from planlearn.workers import scheduler
from tests.support.hosting import hosting
from tests.support.http import Client


@pytest.fixture
async def start(open_user):
    """Serves the home on a real socket with these settings, and gives a client."""
    async with AsyncExitStack() as stack:

        async def start_(**settings):
            url = await stack.enter_async_context(hosting(open_user(**settings).app))
            client = await stack.enter_async_context(Client(url))
            await client.post("/api/v1/sources/example")
            return client

        yield start_


@pytest.fixture
async def client(start):
    return await start()


@pytest.fixture
def set_clock(monkeypatch):
    """Stops the clock of limits and sessions, this long after the moment of the first call."""
    first_call = cache(lambda: datetime.now(UTC))

    def set_(**later):
        moment = first_call() + timedelta(**later)
        for module in (admissions, tokens):
            monkeypatch.setattr(module, "now", lambda: moment)

    return set_


@pytest.fixture
def quick_revocation(monkeypatch):
    monkeypatch.setattr(revocation, "CHECK_SECONDS", 0.05)


@pytest.fixture
def quick_takeover(monkeypatch):
    monkeypatch.setattr(scheduler, "ADOPT_SECONDS", 0.05)


@pytest.fixture
def quick_heartbeat(monkeypatch):
    monkeypatch.setattr(alerts, "HEARTBEAT_SECONDS", 0.1)


@pytest.fixture
def unbuilt_dashboard(monkeypatch, tmp_path):
    monkeypatch.setattr(dashboard, "STATIC", tmp_path / "none")
