import io
import json
import os
import shlex
import sys

import pytest

from planlearn.cli.keyboard import Keyboard
from planlearn.cli.terminal import Terminal
from tests.support.commands import cli
from tests.support.typing_in import piped

FEE = "What is the annual fee for Corvo?"
NOTICE = 's1 lookup about="Corvo" question="What is the notice period for Corvo?"'


@pytest.fixture(autouse=True)
def library(folder):
    fees = {
        "corvo.md": "The annual fee for Corvo is €58,200. The notice period for Corvo is 45 days.",
        "tarn.md": "The annual fee for Tarn is €19,750.",
    }
    cli("add", folder(fees))


def test_with_no_terminal_a_run_waits_and_the_commands_that_it_shows_answer_it(tmp_path):
    asked = piped("y\n", "ask", FEE, "--review")
    assert (asked.exit_code, asked.stdout) == (4, "")
    lines = asked.stderr.splitlines()
    approve, edit, _ = (shlex.split(line)[1:] for line in lines if "runs reply" in line)
    assert cli(*approve[:3]).exit_code == cli("runs", "resume", approve[2]).exit_code == 4

    plan = "\r\n".join(line for line in lines if line.startswith(("  s1", "  answer")))
    edited = plan.replace("annual fee", "notice period").replace("number", "text")
    (tmp_path / "FILE").write_text(edited, encoding="utf-16")
    assert cli(*edit).stdout.startswith("45 days")
    assert "not waiting" in cli(*approve).stderr


def test_a_person_answers_a_question_edits_the_plan_and_denies_the_call(monkeypatch, home):
    async def read(_keyboard, _prompt, start=""):
        return typed.pop(0)

    typed = ["", "Corvo", "maybe", "e", "s1 oops", NOTICE, "", "n"]
    monkeypatch.setattr(Terminal, "has_a_keyboard", True)
    monkeypatch.setattr(Keyboard, "read", read)
    monkeypatch.setattr(Keyboard, "forget_typed_ahead", lambda _: None)
    asked = cli("ask", "What is their annual fee? Save it to fee.md", "--review")
    assert (asked.exit_code, typed, asked.stdout.split("\n")[0]) == (0, [], "45 days")
    assert "no tool 'oops'" in asked.stderr
    assert not (home / "output").exists()


@pytest.mark.skipif(os.name == "nt", reason="Windows has no pty")
async def test_keys_that_were_pressed_before_a_request_do_not_answer_it(monkeypatch):
    ours, theirs = os.openpty()
    with os.fdopen(theirs) as keys, os.fdopen(ours, "wb", 0) as hands:
        monkeypatch.setattr(sys, "stdin", keys)
        monkeypatch.setattr(sys, "stderr", io.StringIO())
        keyboard = Keyboard()
        hands.write(b"y\n")
        keyboard.forget_typed_ahead()
        hands.write(b"n\n")
        assert await keyboard.read("") == "n"


def test_a_chat_has_follow_ups_and_feedback():
    said = ["/good", FEE, "and for Tarn?", "thanks", "/answer €1", "x" * 4001, "Save that to a.md"]
    chat = piped("\n".join([*said, "/quit", FEE]), "chat", "--json")
    first, second, thanks, saving = json.loads(chat.stdout)
    assert (first["short_answer"], second["short_answer"]) == ("€58,200", "€19,750")
    assert (second["feedback"]["answer"], thanks["feedback"]) == ("€1", None)
    assert "**€1**" in saving["waiting_for"]["arguments"]["content"]
    assert all(problem in chat.stderr for problem in ("no answer to judge", "too long"))

    again = piped("and for Corvo?", "chat", "--continue")
    assert again.stdout.startswith("€58,200")
