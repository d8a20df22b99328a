import pytest

from planlearn import PlanlearnError
from planlearn.store import copying


@pytest.fixture
def break_copying(monkeypatch):
    """Once this is called, a copy of a database fails after it has written rows."""

    def fail(*_):
        raise PlanlearnError("The disk is full.")

    return lambda: monkeypatch.setattr(copying.keywords, "add", fail)
