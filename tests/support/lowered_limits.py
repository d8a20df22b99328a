"""Brings within a test's reach the limits that have no setting."""

from datetime import timedelta


def limit_uploads(monkeypatch, size):
    """As the server tells the dashboard."""
    monkeypatch.setattr("planlearn.server.routes.sources.MAX_UPLOAD_BYTES", size)


def limit_query_memory(monkeypatch, size):
    monkeypatch.setattr("planlearn.formats.isolation.MAX_MEMORY_BYTES", size)


def limit_query_time(monkeypatch, seconds):
    monkeypatch.setattr("planlearn.tables.limits.MAX_SECONDS", seconds)


def limit_wait_for_an_answer(monkeypatch, seconds):
    """To the offer of looking on the web."""
    monkeypatch.setattr("planlearn.cli.offer.ANSWER_SECONDS", seconds)


def spare_no_page_for_being_in_use(monkeypatch):
    monkeypatch.setattr("planlearn.app.app.IN_USE", timedelta(0))
