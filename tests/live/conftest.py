"""These tests call real services, so they get the real environment and the network."""

import pytest


@pytest.fixture(autouse=True)
def environment(monkeypatch, tmp_path):
    monkeypatch.setenv("PLANLEARN_HOME", str(tmp_path / "home"))
    for name in ("DATABASE_URL", "PLANNER_MODEL", "PROFILE", "CONTEXT_TOKENS", "TOOLS", "MCP"):
        monkeypatch.delenv(f"PLANLEARN_{name}", raising=False)
    monkeypatch.chdir(tmp_path)
