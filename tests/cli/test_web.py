import json
import os

import pytest

from tests.support.commands import cli, cli_json
from tests.support.lowered_limits import limit_wait_for_an_answer
from tests.support.site import FEE
from tests.support.typing_in import typed_on_a_terminal

TASK = FEE.format("Corvo")
on_a_terminal = pytest.mark.skipif(os.name == "nt", reason="Windows has no pty")


def test_the_first_line_says_that_queries_leave(site):
    result = cli("ask", TASK, "--web")
    assert result.stderr.splitlines()[0].endswith(
        "). The web is on: search queries leave this machine, for searxng"
    )
    assert f"Searched searxng for “{TASK}”, and read 1 page." in result.stderr
    assert f"[1] {site.url}/corvo" in result.stdout


def test_the_setting_turns_it_on_and_the_flag_off(site, monkeypatch):
    monkeypatch.setenv("PLANLEARN_WEB", "true")
    refused = cli("ask", TASK, "--no-web")
    assert (refused.exit_code, site.requests) == (3, [])
    assert "To look on the web" not in refused.stderr
    assert cli_json("ask", TASK)["short_answer"] == "€58,200"


def test_a_pipe_gets_a_hint_and_no_question(site):
    result = cli("ask", TASK, "--json")
    assert json.loads(result.stdout)["status"] == "unanswered"
    assert "ask again with --web" in result.stderr
    assert site.requests == []


@on_a_terminal
def test_a_terminal_is_asked_and_a_yes_gets_the_answer(site):
    status, shown = typed_on_a_terminal(b"y\n", "ask", TASK)
    assert (status, shown.count("[y/N]")) == (0, 1)
    assert "€58,200" in shown


@on_a_terminal
def test_whoever_says_no_is_not_asked_again(site):
    assert "[y/N]" in typed_on_a_terminal(b"\n", "ask", TASK)[1]
    status, shown = typed_on_a_terminal(b"y\n", "ask", TASK)
    assert (status, "[y/N]" in shown, site.requests) == (3, False, [])


@on_a_terminal
def test_a_terminal_that_nobody_answers_does_not_hang(site, monkeypatch):
    limit_wait_for_an_answer(monkeypatch, 0.05)
    status, shown = typed_on_a_terminal(b"", "ask", TASK)
    assert (status, site.requests) == (3, [])
    assert "ask again with --web" in shown


def test_add_takes_pages_beside_files(site, folder):
    added = cli_json("add", f"{site.url}/corvo", folder({"a.md": "Hello."}), f"{site.url}/gone")
    assert (added["added"], added["skipped"][0]["reason"]) == (2, "the site answered 404")
    assert cli_json("ask", TASK)["citations"][0]["source"] == f"{site.url}/corvo"
    assert cli_json("sources", "remove", f"{site.url}/corvo") == {"removed": 1}
