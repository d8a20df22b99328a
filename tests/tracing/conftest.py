import logging

import pytest

from planlearn.tracing import otlp
from planlearn.tracing.logs import JsonLines


@pytest.fixture
def flush_within(monkeypatch):
    """Sets how many seconds an exit waits for the collector."""
    return lambda seconds: monkeypatch.setattr(otlp, "FLUSH_SECONDS", seconds)


@pytest.fixture
def json_log(caplog):
    """`caplog`, written as a server writes its log with `log_format = "json"`."""
    caplog.set_level(logging.INFO, "planlearn")
    caplog.handler.setFormatter(JsonLines())
    return caplog
