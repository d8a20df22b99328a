"""A later process, or a later day, without starting the one or waiting for the other."""

import time
from types import SimpleNamespace

from planlearn import Agent
from planlearn.agent import journal
from planlearn.api.engine import close_apps


def restarted(**options):
    """An agent that has only what is stored. Earlier ones open the home anew too."""
    close_apps()
    return Agent(**options)


def put_runs_clock_forward(monkeypatch, seconds):
    clock = SimpleNamespace(monotonic=lambda: time.monotonic() + seconds)
    monkeypatch.setattr(journal, "time", clock)
