import subprocess
import sys

import pytest

from tests.support.commands import cli

HEAVY = {
    *("langgraph", "langchain_core", "langsmith", "openai", "xllamacpp", "genai_prices", "mcp"),
    *("numpy", "onnxruntime", "tokenizers", "huggingface_hub", "duckdb", "lxml", "pypdfium2"),
    *("fastapi", "uvicorn", "httpx2", "jinja2", "alembic", "psycopg", "pgvector", "procrastinate"),
    *("opentelemetry", "xlsxwriter", "trafilatura", "ddgs"),
}


def imported_by(*arguments):
    command = [sys.executable, "-X", "importtime", "-m", "planlearn", *arguments]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=True)
    return {line.rpartition("|")[2].strip().partition(".")[0] for line in done.stderr.splitlines()}


@pytest.mark.slow
def test_help_and_listing_runs_import_nothing_heavy(monkeypatch):
    monkeypatch.delenv("PLANLEARN_DATABASE_URL", raising=False)
    cli("runs", "list")  # Only the first start on a home needs Alembic.
    for_help, for_list = imported_by("--help"), imported_by("runs", "list")
    assert "typer" in for_help and "sqlalchemy" in for_list
    assert not for_help & (HEAVY | {"sqlalchemy", "pydantic"})
    assert not for_list & HEAVY
