import pytest

from planlearn.integrations import engine
from tests.support.chat import replying


@pytest.fixture(autouse=True)
def own_apps(environment, model, monkeypatch):
    """The Python API keeps a home open until the process ends, and each test has another."""
    monkeypatch.setenv("OPENAI_API_KEY", "sk-test")
    model.replies[""] = replying()
    yield
    engine.close_apps()
