"""Practice: a search on a task that went wrong, scored by the user's correction."""

import asyncio

import pytest

from planlearn import Memory, Run
from planlearn.domain.practice import may_be_right
from planlearn.domain.run import Exercise
from tests.support.commands import cli, cli_json
from tests.support.example import EXAMPLE_LIBRARY
from tests.support.memories import with_id
from tests.support.plans import lookup, written
from tests.support.scripted_model import entry

TASK = "Where does the contact for {} sit?"
OWNER = lookup("Northwind", "Who is the account owner for Northwind?", "name")
OFFICE = lookup("{s1}", "Which office does {s1} work in?")
DESKS = '''
from planlearn import tool

@tool
def move_desk(name: str) -> str:
    """Moves someone's desk."""
    raise AssertionError(name)

@tool(read_only=True)
def find_desk(name: str) -> None:
    """Finds someone's desk."""
'''


def teaching(call):
    """A planner that stops one step short, until it is told that the answer is wrong."""
    return written(OFFICE, first=2) if "not the right one" in call.prompt else written(OWNER)


@pytest.fixture
def wrong(agent, model):
    """A run that a small model got wrong, and that has its correction."""
    model.replies["Reading"], reading = {"answer": "Ines Prado"}, model.replies["Reading"]
    run = agent.ask(TASK.format("Northwind"))
    model.replies["Reading"], model.replies["WrittenPlan"] = reading, teaching
    agent.feedback(run, "bad", answer="Lisbon", note="The contact for Northwind is in Lisbon.")
    model.calls.clear()
    return run


def taught(*options):
    """The report of a practice in which a strong model plans."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PLANLEARN_PLANNER_MODEL", "gpt-4.1")
        return cli_json("practice", *options)


def outcomes(report):
    return [task["outcome"] for task in report["tasks"]]


async def test_a_strong_model_teaches_once_and_a_small_one_replays(wrong, agent, user, model):
    report = await asyncio.to_thread(taught)
    (task,) = report["tasks"]
    assert (task["outcome"], task["answer"], task["branches_tried"]) == ("learned", "Lisbon", 2)
    assert (report["left"], report["usage"]["model_calls"]) == (0, len(model.calls))
    assert {call.body["model"] for call in model.called("WrittenPlan")} == {"gpt-4.1"}
    assert not any("Lisbon" in str(call.body) for call in model.called("WrittenPlan"))
    (pattern,) = report["learned"]
    assert "Lisbon" not in str(pattern)
    run = agent.ask(TASK.format("Halden"))
    assert (run.short_answer, run.plan.pattern_id) == ("Hamburg", pattern["id"])
    assert run.usage.planner_calls == 0
    assert with_id(pattern["id"]).status == "proven"
    assert (await user.history.curve()).runs == 2


def test_a_changed_correction_takes_back_what_it_taught(wrong, agent):
    (pattern,) = taught()["learned"]
    agent.feedback(wrong, "bad", answer="Porto")
    assert with_id(pattern["id"]).status == "retired"
    report = taught()
    assert (outcomes(report), report["learned"]) == (["not reached"], [])
    assert agent.get_run(report["tasks"][0]["run_id"]).short_answer is None


def test_what_one_model_could_not_reach_is_due_again_for_another(wrong):
    report = cli_json("practice")
    assert (outcomes(report), report["left"]) == (["not reached"], 0)
    assert [task["task"] for task in taught()["tasks"]] == [wrong.task]


async def test_only_tasks_that_went_wrong_are_due_and_corrected_ones_first(wrong, agent, user):
    agent.ask(wrong.task)
    agent.ask("What is the annual fee for Halden?")
    agent.ask("Save that to fee.md")
    agent.ask("What is the annual fee for Initech?", memory=False)
    agent.feedback(agent.ask("What is the annual fee for Umbrella?"), "good")
    unanswered = agent.ask("What is the annual fee for Globex?")
    assert [run.task for run in await user.practice.due()] == [wrong.task, unanswered.task]
    await asyncio.to_thread(cli, "memory", "pause")
    assert "Learning is paused" in (await asyncio.to_thread(taught))["error"]


def test_it_stays_under_its_budget_and_the_task_stays_due(wrong):
    report = taught("--max-tokens", 500)
    assert (report["out_of_budget"], report["left"], report["learned"]) == (True, 1, [])
    assert report["usage"]["input_tokens"] + report["usage"]["output_tokens"] <= 500


def test_it_is_offered_no_tool_that_changes_things(wrong, model, home):
    (home / "desks.py").write_text(DESKS)
    (home / "config.toml").write_text('tools = ["desks.py:move_desk", "desks.py:find_desk"]')
    assert taught()["learned"]
    sent = str([call.body for call in model.calls])
    assert "find_desk" in sent and "move_desk" not in sent


def test_the_command_reports_what_it_learned(model, monkeypatch):
    assert "Nothing to practise" in cli("practice").stdout
    run = cli_json("ask", TASK.format("Northwind"), "--source", EXAMPLE_LIBRARY)
    cli("feedback", run["id"], "--bad", "--answer", "Lisbon")
    monkeypatch.setenv("PLANLEARN_PLANNER_MODEL", "gpt-4.1")
    model.replies["WrittenPlan"] = teaching
    done = cli("practice")
    assert "Dropped branch 1: Its answer is not the right one." in done.stderr
    assert "Learned pattern" in done.stdout
    assert cli_json("practice")["tasks"] == []


@pytest.mark.parametrize(
    ("answer", "wrong", "may_be"),
    [
        ("Corvo Freight", "Halden Freight Ltd", True),
        ("Halden Freight Ltd", None, False),
        ("Corvo Freight", "Corvo Freight", False),
    ],
)
def test_an_answer_that_only_looks_like_the_correction_does_not_reach_it(answer, wrong, may_be):
    exercise = Exercise(run_id="", right="Corvo Freight Ltd", wrong=wrong, planner="")
    assert may_be_right(answer, exercise) == may_be


def test_a_note_that_defines_the_answer_does_not_rewrite_the_task(agent, model):
    run = agent.ask("Which firm is our carrier?")
    agent.feedback(run, "bad", answer="Lumo", note="Our carrier is Lumo")
    model.calls.clear()
    model.replies["WrittenPlan"] = written(OWNER)
    taught()
    assert model.called("WrittenPlan")
    assert not any("Lumo" in call.prompt for call in model.called("WrittenPlan"))


async def test_practice_towards_a_correction_that_was_withdrawn_is_cancelled(wrong, agent, user):
    (begun,) = await user.practice.due()
    await user.submit(begun)
    agent.feedback(wrong, "good")
    assert agent.get_run(begun.id).status == "cancelled"


async def test_a_task_that_was_interrupted_is_taken_up_again(wrong, open_user):
    teacher = open_user(planner_model="gpt-4.1")
    (begun,) = await teacher.practice.due()
    await teacher.submit(begun)
    for number in range(60):
        await teacher.submit(Run(task=f"A later task, number {number}"))
    (task,) = (await asyncio.to_thread(taught))["tasks"]
    assert (task["run_id"], task["outcome"]) == (begun.id, "learned")


def test_a_step_that_practice_mended_is_mended_in_other_plans_too(strong_agent, model):
    def vague(name):
        return lookup(name, f"Who looks after {name}?", "name")

    reading = model.replies["Readings"]
    model.replies["Readings"] = lambda call: (
        {"entries": [entry(None)]} if "looks after" in call.prompt else reading(call)
    )
    model.replies["WrittenPlan"] = written(vague("Northwind"))
    run = strong_agent.ask("Name our contact for Northwind", strategy="single")
    strong_agent.feedback(run, "bad", answer="Ines Prado")
    model.replies["WrittenPlan"] = written(OWNER)
    (pattern,) = cli_json("practice")["learned"]

    model.replies["WrittenPlan"] = written(vague("Halden"), OFFICE)
    run = strong_agent.ask("Find the desk of whoever has Halden")
    assert (run.short_answer, run.plan.branch.change) == ("Hamburg", "Do s1 as practised")
    assert pattern["id"] in run.memories_used
    strong_agent.feedback(run, "bad")
    assert with_id(pattern["id"]).losses == 1

    Memory().forget(pattern["id"])
    model.replies["WrittenPlan"] = written(vague("Quillon"), OFFICE)
    assert strong_agent.ask("Where may I visit the Quillon people?").status == "unanswered"
