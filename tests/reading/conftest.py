import pytest

from planlearn import Agent


@pytest.fixture
def large(monkeypatch):
    monkeypatch.setenv("PLANLEARN_PROFILE", "large")


@pytest.fixture
def review(folder, model):
    """Fills a grid on these files, a row each, with plain columns of one type."""

    def review_(files, *questions, kind="text"):
        model.replies["ColumnType"] = {"type": kind, "work": "read"}
        return Agent().grid(folder(files), questions)

    return review_
