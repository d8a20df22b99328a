import pytest

from tests.support.hosting import hosting
from tests.support.http import Client


@pytest.fixture
async def client(user):
    async with hosting(user.app) as url, Client(url) as connected:
        yield connected
