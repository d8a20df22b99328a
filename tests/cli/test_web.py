import io
import json
import os
import sys

import pytest

from planlearn.cli import offer
from planlearn.cli.main import app
from tests.support.commands import cli, cli_json
from tests.support.site import FEE

TASK = FEE.format("Corvo")
on_a_terminal = pytest.mark.skipif(os.name == "nt", reason="Windows has no pty")


class Screen(io.StringIO):
    def isatty(self):
        return True


def type_at_the_prompt(answer):
    """The exit status of `ask`, and all that it shows, on a terminal where this has been typed."""
    ours, theirs = os.openpty()
    os.write(ours, answer)
    shown = Screen()
    with os.fdopen(theirs) as keyboard, pytest.MonkeyPatch.context() as patch:
        for name, stream in {"stdin": keyboard, "stdout": shown, "stderr": shown}.items():
            patch.setattr(sys, name, stream)
        status = app(["ask", TASK], standalone_mode=False)
        os.close(ours)
    return status, shown.getvalue()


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
    status, shown = type_at_the_prompt(b"y\n")
    assert (status, shown.count("[y/N]")) == (0, 1)
    assert "€58,200" in shown


@on_a_terminal
def test_whoever_says_no_is_not_asked_again(site):
    assert "[y/N]" in type_at_the_prompt(b"\n")[1]
    status, shown = type_at_the_prompt(b"y\n")
    assert (status, "[y/N]" in shown, site.requests) == (3, False, [])


@on_a_terminal
def test_a_terminal_that_nobody_answers_does_not_hang(site, monkeypatch):
    monkeypatch.setattr(offer, "ANSWER_SECONDS", 0.05)
    status, shown = type_at_the_prompt(b"")
    assert (status, site.requests) == (3, [])
    assert "ask again with --web" in shown


def test_add_takes_pages_beside_files(site, folder):
    added = cli_json("add", f"{site.url}/corvo", folder({"a.md": "Hello."}), f"{site.url}/gone")
    assert (added["added"], added["skipped"][0]["reason"]) == (2, "the site answered 404")
    assert cli_json("ask", TASK)["citations"][0]["source"] == f"{site.url}/corvo"
    assert cli_json("sources", "remove", f"{site.url}/corvo") == {"removed": 1}
