import pytest

from planlearn.toolbox import toolbox


@pytest.fixture(autouse=True)
def retries_at_once(monkeypatch):
    monkeypatch.setattr(toolbox, "BACKOFF_SECONDS", (0, 0))
