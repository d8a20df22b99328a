"""A run that an earlier release left waiting goes on."""

import os
import subprocess
import sys

import pytest

from planlearn import Agent
from tests.store import test_upgrades

release = test_upgrades.release

ASK = """
import sys, planlearn
task = "What is the annual fee for Arko? Save it to fee.md"
print(planlearn.Agent().ask(task, sources=sys.argv[1]).id)
"""


@pytest.mark.parametrize("kind", ["sqlite", "postgresql"])
def test_a_run_that_waited_to_save_its_answer_saves_it(
    kind, release, request, monkeypatch, folder, home
):
    monkeypatch.delenv("PLANLEARN_DATABASE_URL", raising=False)
    if kind == "postgresql":
        url = request.getfixturevalue("postgres").empty_database()
        monkeypatch.setenv("PLANLEARN_DATABASE_URL", url)
    docs = folder({"arko.md": "# Arko contract\n\nThe annual fee is €84,000."})
    old = os.environ | {"PYTHONPATH": str(release)}
    run_id = subprocess.check_output([sys.executable, "-c", ASK, docs], env=old, text=True).strip()

    agent = Agent()
    run = agent.get_run(run_id)
    shown = run.waiting_for.arguments["content"]
    assert agent.reply(run, approve=True).status == "answered"
    assert (home / "output" / "fee.md").read_text("utf-8") == shown
