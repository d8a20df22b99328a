"""The demo says what came out, whatever the model makes of the contracts."""

import re

import pytest

from tests.support.commands import cli, cli_json
from tests.support.grid_client import GRIDS, grid_client
from tests.support.scripted_model import error

A_LENGTH = r"[\w-]+ \(\d+\) (?:days|hours)"


def reader(*subjects):
    """A small model that gives the length of time in any clause that has one of these words."""

    def read(call):
        text = call.prompt.partition("Question: ")[0]
        length = re.search(A_LENGTH, text) if any(one in text for one in subjects) else None
        return {"answer": length[0] if length else "unknown"}

    return read


@pytest.mark.slow
def test_one_correction_mends_the_other_contracts_and_no_trace_is_left(model, home):
    model.replies["Reading"] = reader("invoice", "fall due", "data breach")
    shown = cli("demo").stdout
    assert "5 of 8 agree with the answer key." in shown
    assert "The model: seven (7) days" in shown
    assert "✓ sixty (60) days, was ten (10) days" in shown
    assert "nobody corrected: 1 of 3 before, 3 of 3 now." in shown
    assert not home.exists()


def test_it_claims_no_gain_that_it_did_not_make(model):
    model.replies["Reading"] = reader()
    shown = cli_json("demo")
    assert [run["status"] for run in shown["runs"]] == ["unanswered"] * 11
    assert [cell["text"] for cell in shown["grid"]["cells"] if cell["text"]] == ["thirty (30) days"]


def test_a_model_that_fails_is_an_error_and_no_score(model):
    model.intercept = lambda call: error(401, "no such key")
    result = cli("demo")
    assert (result.exit_code, result.stdout) == (1, "")


async def test_the_example_grid_can_be_laid_out_again_and_asked(user, model):
    model.replies["Reading"] = reader("invoice", "data breach")
    async with grid_client(user.app) as client:
        first, second = [(await client.post(f"{GRIDS}/example")).json() for _ in range(2)]
        assert first["counts"] == second["counts"] == {"pending": 8}
        assert len(await client.json("/api/v1/sources")) == 4
        await client.delete(f"{GRIDS}/{first['id']}")
        await client.fill(second["id"])
        run = await client.ask("Which contracts have a time to pay over 6 weeks?")
    assert (run["short_answer"], run["citations"][1]["locator"]) == (
        "Dunmarrow Cleaning",
        "§ 7.2 Price, page 2",
    )
