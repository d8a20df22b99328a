import pytest

from planlearn.api import engine, memory
from planlearn.app import wrapped
from tests.support.chat import replying


@pytest.fixture(autouse=True)
def own_apps(environment, model, monkeypatch):
    """The Python API keeps a home open until the process ends, and each test has another."""
    monkeypatch.setenv("OPENAI_API_KEY", "sk-test")
    # On a busy machine, a recall must not be cut short.
    for module, name in [(wrapped, "CATCH_UP"), (wrapped, "RECALL"), (memory, "RECALL")]:
        monkeypatch.setattr(module, f"{name}_SECONDS", 60)
    model.replies[""] = replying()
    yield
    engine.close_apps()
