"""Practice: a search on a task that went wrong, scored by the user's correction."""

import pytest

from planlearn import Budget, tool
from planlearn.app import App
from planlearn.config.settings import load_settings
from planlearn.domain.practice import BUDGET, may_be_right
from planlearn.domain.run import Exercise, Feedback, Run
from planlearn.errors import ConflictError
from planlearn.evals.practice import practise
from tests.support.commands import cli, cli_json
from tests.support.example import EXAMPLE_LIBRARY
from tests.support.plans import lookup, written
from tests.support.scripted_model import entry

TASK = "Where does the contact for {} sit?"
OWNER = lookup("Northwind", "Who is the account owner for Northwind?", "name")
OFFICE = lookup("{s1}", "Which office does {s1} work in?")


def teaching(call):
    """A planner that stops one step short, until it is told that the answer is wrong."""
    return written(OFFICE, first=2) if "not the right one" in call.prompt else written(OWNER)


@pytest.fixture
async def wrong(stocked, model):
    """A run that a small model got wrong, and that has its correction."""
    model.replies["Reading"], reading = {"answer": "Ines Prado"}, model.replies["Reading"]
    run = await stocked.ask(TASK.format("Northwind"))
    model.replies["Reading"], model.replies["WrittenPlan"] = reading, teaching
    said = Feedback(verdict="bad", answer="Lisbon", note="The contact for Northwind is in Lisbon.")
    await stocked.feedback(run.id, said)
    model.calls.clear()
    return run


async def test_a_strong_model_teaches_once_and_a_small_one_replays(
    wrong, stocked, open_user, model
):
    report = await practise(open_user(planner_model="gpt-4.1"), BUDGET, 10)
    (task,) = report.tasks
    assert (task.outcome, task.answer, task.branches_tried, report.left) == (
        "learned",
        "Lisbon",
        2,
        0,
    )
    assert report.usage.model_calls == len(model.calls)
    assert {call.body["model"] for call in model.called("WrittenPlan")} == {"gpt-4.1"}
    assert not any("Lisbon" in str(call.body) for call in model.called("WrittenPlan"))
    (pattern,) = report.learned
    assert "Lisbon" not in pattern.model_dump_json()
    run = await stocked.ask(TASK.format("Halden"))
    assert (run.short_answer, run.plan.pattern_id) == ("Hamburg", pattern.id)
    assert run.usage.planner_calls == 0
    assert (await stocked.memory.get(pattern.id)).status == "proven"
    assert (await stocked.history.curve()).runs == 2


async def test_a_changed_correction_takes_back_what_it_taught(wrong, open_user):
    teacher = open_user(planner_model="gpt-4.1")
    (pattern,) = (await practise(teacher, BUDGET, 10)).learned
    await teacher.feedback(wrong.id, Feedback(verdict="bad", answer="Porto"))
    assert (await teacher.memory.get(pattern.id)).status == "retired"
    report = await practise(teacher, BUDGET, 10)
    assert ([task.outcome for task in report.tasks], report.learned) == (["not reached"], [])
    assert (await teacher.run(report.tasks[0].run_id)).short_answer is None


async def test_what_one_model_could_not_reach_is_due_again_for_another(wrong, stocked, open_user):
    assert [task.outcome for task in (await practise(stocked, BUDGET, 10)).tasks] == ["not reached"]
    assert await stocked.practice.due() == []
    assert len(await open_user(planner_model="gpt-4.1").practice.due()) == 1


async def test_only_tasks_that_went_wrong_are_due_and_corrected_ones_first(wrong, stocked):
    await stocked.ask(wrong.task)
    await stocked.ask("What is the annual fee for Halden?")
    await stocked.ask("Save that to fee.md")
    await stocked.ask("What is the annual fee for Initech?", memory=False)
    absent = await stocked.ask("What is the annual fee for Umbrella?")
    await stocked.feedback(absent.id, Feedback(verdict="good"))
    unanswered = await stocked.ask("What is the annual fee for Globex?")
    assert [run.task for run in await stocked.practice.due()] == [wrong.task, unanswered.task]
    await stocked.memory.change_settings(paused=True)
    with pytest.raises(ConflictError, match="Learning is paused"):
        await practise(stocked, BUDGET, 10)


async def test_it_stays_under_its_budget_and_the_task_stays_due(wrong, open_user):
    report = await practise(open_user(planner_model="gpt-4.1"), Budget(max_tokens=500), 10)
    assert (report.out_of_budget, report.left, report.learned) == (True, 1, [])
    assert report.usage.tokens <= 500


async def test_it_is_offered_no_tool_that_changes_things(wrong, model):
    @tool
    def move_desk(name: str) -> str:
        """Moves someone's desk."""
        raise AssertionError(name)

    async with App(load_settings(planner_model="gpt-4.1"), tools=[move_desk]) as app:
        report = await practise(app.user("default"), BUDGET, 10)
    assert report.learned
    assert not any("move_desk" in str(call.body) for call in model.calls)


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


async def test_a_note_that_defines_the_answer_does_not_rewrite_the_task(stocked, open_user, model):
    run = await stocked.ask("Which firm is our carrier?")
    await stocked.feedback(
        run.id, Feedback(verdict="bad", answer="Lumo", note="Our carrier is Lumo")
    )
    model.calls.clear()
    model.replies["WrittenPlan"] = written(OWNER)
    await practise(open_user(planner_model="gpt-4.1"), BUDGET, 10)
    assert model.called("WrittenPlan")
    assert not any("Lumo" in call.prompt for call in model.called("WrittenPlan"))


async def test_practice_towards_a_correction_that_was_withdrawn_is_cancelled(wrong, stocked):
    (begun,) = await stocked.practice.due()
    await stocked.submit(begun)
    await stocked.feedback(wrong.id, Feedback(verdict="good"))
    assert (await stocked.run(begun.id)).status == "cancelled"


async def test_a_task_that_was_interrupted_is_taken_up_again(wrong, open_user):
    teacher = open_user(planner_model="gpt-4.1")
    (begun,) = await teacher.practice.due()
    await teacher.submit(begun)
    for number in range(60):
        await teacher.submit(Run(task=f"A later task, number {number}"))
    (task,) = (await practise(teacher, BUDGET, 10)).tasks
    assert (task.run_id, task.outcome) == (begun.id, "learned")


async def test_a_step_that_practice_mended_is_mended_in_other_plans_too(strong, model):
    def vague(name):
        return lookup(name, f"Who looks after {name}?", "name")

    reading = model.replies["Readings"]
    model.replies["Readings"] = lambda call: (
        {"entries": [entry(None)]} if "looks after" in call.prompt else reading(call)
    )
    model.replies["WrittenPlan"] = written(vague("Northwind"))
    run = await strong.ask("Name our contact for Northwind", strategy="single")
    await strong.feedback(run.id, Feedback(verdict="bad", answer="Ines Prado"))
    model.replies["WrittenPlan"] = written(OWNER)
    (pattern,) = (await practise(strong, BUDGET, 10)).learned

    model.replies["WrittenPlan"] = written(vague("Halden"), OFFICE)
    run = await strong.ask("Find the desk of whoever has Halden")
    assert (run.short_answer, run.plan.branch.change) == ("Hamburg", "Do s1 as practised")
    assert pattern.id in run.memories_used
    await strong.feedback(run.id, Feedback(verdict="bad"))
    assert (await strong.memory.with_ids([pattern.id]))[0].losses == 1

    await strong.memory.forget(pattern.id)
    model.replies["WrittenPlan"] = written(vague("Quillon"), OFFICE)
    assert (await strong.ask("Where may I visit the Quillon people?")).status == "unanswered"
