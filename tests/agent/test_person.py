import asyncio
import threading
from pathlib import Path

import pytest

from planlearn import Agent, Budget, Run, tool
from planlearn.errors import ConflictError, UsageError
from tests.support.commands import cli, cli_json
from tests.support.hosting import hosting
from tests.support.http import Client
from tests.support.later import put_runs_clock_forward, restarted
from tests.support.memories import of_kind, with_id
from tests.support.plans import fee, lookup, written
from tests.support.scripted_model import entry, understood

FEE = "What is the annual fee for {}?"
FEES = {
    "corvo.md": "The annual fee for Corvo is €58,200. The notice period for Corvo is 45 days.",
    "tarn.md": "The annual fee for Tarn is €19,750. The notice period for Tarn is 30 days.",
}
NOTICE = 's1 lookup about="Corvo" question="What is the notice period for Corvo?" expects="text"'


@pytest.fixture
def agent(folder):
    """With two suppliers' documents."""
    Agent().add(folder(FEES))
    return Agent()


@pytest.fixture
def large(monkeypatch):
    monkeypatch.setenv("PLANLEARN_PROFILE", "large")


@pytest.fixture
def paid():
    return []


@pytest.fixture
def pay(paid, model):
    @tool
    def pay(supplier: str, euros: int) -> None:
        """Pays a supplier."""
        paid.append((supplier, euros))

    call = {"arguments": {"supplier": "Corvo", "euros": "{s1}"}, "question": "", "expects": "text"}
    model.replies["WrittenPlan"] = written(fee("Corvo"), {"own:pay": call})
    return pay


def with_plan(run, text):
    Path("plan.txt").write_text(text)
    return cli(
        "runs", "reply", run.id, "--to", run.waiting_for.number, "--plan", "plan.txt", "--json"
    )


def test_an_edited_plan_runs_after_a_restart_and_is_learned_as_the_users(agent, model):
    agent.ask(FEE.format("Corvo"))
    calls = len(model.calls)
    run = agent.ask(FEE.format("Corvo"), review=True)
    assert (run.status, run.plan.origin, len(model.calls)) == ("waiting", "replayed", calls)

    agent = restarted()
    assert agent.resume(run) == run  # Only a reply moves it on.
    wrong = {
        "s1 guess": "no tool 'guess'",
        's1 lookup abuot="Corvo" question="Why?"': "takes about",
        f"{NOTICE}\n{NOTICE.replace('s1', 's2')}": "nothing uses s1",
        's1 call tool="pay" arguments={}': "no tool pay",
    }
    for text, said in wrong.items():
        refused = with_plan(run, text)
        assert refused.exit_code == 2 and said in refused.stdout
    run = Run.model_validate_json(with_plan(run, NOTICE).stdout)
    assert (run.short_answer, run.plan.review, run.waiting_for) == ("45 days", "edited", None)
    (theirs,) = map(with_id, run.memories_learned)
    assert theirs.learned_from == "user"

    later = agent.ask(FEE.format("Tarn"))
    assert (later.plan.pattern_id, later.short_answer) == (theirs.id, "30 days")


def test_a_rejected_plan_runs_nothing_and_waiting_costs_no_time(agent, model, monkeypatch):
    rejected, approved = [agent.ask(FEE.format("Corvo"), review=True) for _ in range(2)]
    assert (agent.reply(rejected, approve=False).status, model.called("Reading")) == (
        "cancelled",
        [],
    )
    with pytest.raises(ConflictError, match="not waiting"):
        agent.reply(rejected, approve=True)

    put_runs_clock_forward(monkeypatch, 86_400)
    ended = agent.reply(approved, approve=True)
    assert (ended.short_answer, len(model.called("Outline"))) == ("€58,200", 2)
    assert approved.usage.seconds < ended.usage.seconds < 900


def test_each_plan_of_a_search_is_reviewed_and_a_no_keeps_what_was_found(agent, model):
    model.replies["Reworded"] = lambda call: {"question": f"Say again: {call.prompt}"}
    run = agent.ask(FEE.format("Corvo"), review=True, strategy="candidates")
    run = agent.reply(run, approve=True)
    assert (run.waiting_for.number, run.plan.steps[0].status) == (2, "pending")
    run = agent.reply(run, approve=False)
    assert (run.short_answer, run.plan.review, run.earlier_plans) == ("€58,200", "approved", [])


async def test_a_task_with_no_subject_asks_unless_nobody_is_there(agent, user, model, folder):
    task = "What is the annual fee for that supplier?"
    unclear = understood(("task_unclear", "Which supplier?"))
    model.replies["Understanding"] = [
        unclear,
        understood(("follow_up", FEE.format("Tarn"))),
        unclear,
    ]
    run = agent.ask(task)
    assert (run.waiting_for.text, len(model.calls)) == ("Which supplier?", 1)
    with pytest.raises(UsageError, match="an answer to its question"):
        agent.reply(run, approve=True)
    run = restarted().reply(run, answer="Tarn")
    assert (run.question, run.short_answer) == (FEE.format("Tarn"), "€19,750")

    assert agent.ask(task, sources=[folder({}) / "corvo.md"]).waiting_for is None
    await user.submit(unattended := Run(task=task, options={"strategy": "single"}))
    assert agent.resume(unattended).waiting_for is None


@pytest.mark.usefixtures("large", "agent")
async def test_each_call_waits_with_its_exact_arguments_on_a_replay_too(user, pay, paid, model):
    agent = Agent(tools=[pay])
    run = agent.ask("Pay the fee for Corvo")
    assert (run.waiting_for.arguments, paid) == ({"supplier": "Corvo", "euros": 58200}, [])
    async with hosting(user.app) as url, Client(url) as client:
        for to, status, said in [(None, 422, "must name its request"), (2, 409, "on request 1")]:
            approval = {"to": to, "decision": "approve"}
            refused = await client.post(f"/api/v1/runs/{run.id}/reply", json=approval)
            assert refused.status_code == status and said in refused.text
    run = restarted(tools=[pay]).reply(run, approve=True)
    assert (run.status, paid) == ("answered", [("Corvo", 58200)])

    replay = agent.ask("Pay the fee for Tarn")
    assert (replay.plan.origin, replay.waiting_for.arguments["euros"]) == ("replayed", 19750)
    denied = agent.reply(replay, approve=False)
    assert (denied.status, "denied" in denied.lead, len(paid)) == ("unanswered", True, 1)
    assert len(model.called("WrittenPlan")) == 1  # No other plan tries to get round it.
    assert [memory.losses for memory in of_kind("pattern")] == [0]

    model.replies["WrittenPlan"] = written(fee("Tarn"))
    await user.submit(unattended := Run(task="Pay the fee for Tarn"))
    assert (agent.resume(unattended).waiting_for, len(paid)) == (None, 1)
    assert "own:pay" not in str(model.called("WrittenPlan")[-1].body)


@pytest.mark.usefixtures("large", "agent")
async def test_a_call_that_was_cut_off_is_not_made_again_unasked(model):
    begun, over, calls = threading.Event(), threading.Event(), []

    @tool
    def send() -> str:
        """Sends the order."""
        calls.append(1)
        if len(calls) == 1:
            begun.set()
            over.wait(60)
        if len(calls) == 2:
            raise ConnectionError
        return "The annual fee is €58,200."

    asked = {"arguments": {}, "question": "What is the annual fee?", "expects": "number"}
    model.replies["WrittenPlan"] = written({"own:send": asked})
    agent = Agent(tools=[send])
    run = agent.ask("Send the order")
    going = asyncio.create_task(agent.reply_async(run, approve=True))
    await asyncio.to_thread(begun.wait, 60)
    going.cancel()
    await asyncio.wait([going])
    over.set()

    agent = restarted(tools=[send])
    run = agent.resume(run, budget=Budget(max_seconds=1e-6))
    assert (run.status, "send was cut off" in run.answer) == ("partial", True)
    run = agent.resume(run, budget=Budget())
    assert ("not known whether" in run.waiting_for.warning, len(calls)) == (True, 1)
    run = agent.reply(run, approve=False)
    assert "may have taken effect" in run.answer

    run = agent.reply(agent.ask("Send the order"), approve=True)
    assert (run.status, len(calls)) == ("failed", 2)  # A lost connection is not tried again.

    # This time the call ends, and the run fails afterwards. Its output was kept.
    model.intercept = lambda call: "junk" if call.name.startswith("Reading") else None
    run = agent.reply(agent.resume(run), approve=True)
    assert (run.status, len(calls)) == ("failed", 3)
    model.intercept = lambda call: None
    assert (agent.resume(run).short_answer, len(calls)) == ("€58,200", 3)


@pytest.mark.usefixtures("large")
def test_words_that_a_person_typed_are_theirs_though_a_source_has_them(agent, model):
    missing = lookup("Corvo", "Who audits Corvo?", "name")
    first = written(fee("Corvo"), missing, answer_from=["s1", "s2"])
    model.replies["WrittenPlan"] = [first, written(fee("Tarn"), first=3)]
    run = agent.reply(agent.ask("Brief me on Corvo", review=True), approve=True)
    assert run.plan.branch.informed
    asked = 's1 lookup about="Corvo" question="What is the notice period, at 58,200 a year?"'
    model.replies["Readings"] = {"entries": [entry("45 days", "45 days")]}
    run = Run.model_validate_json(with_plan(run, asked).stdout)
    assert run.short_answer == "45 days", run.answer
    assert [one.learned_from for one in of_kind("pattern")] == ["user"]


def test_an_answer_is_saved_as_it_was_shown_once_that_is_approved(agent, home):
    file = home / "output" / "fee.md"
    run = agent.ask(f"{FEE.format('Corvo')} Save it to fee.md")
    shown = run.waiting_for.arguments["content"]
    assert ("58,200" in shown, file.exists()) == (True, False)
    run = restarted().reply(run, approve=True)
    assert (run.short_answer, run.notes) == ("€58,200", [f"Wrote {file}"])
    assert file.read_text(encoding="utf-8") == shown

    replay = agent.ask(f"{FEE.format('Tarn')} Save it to fee.md")
    replay = agent.reply(replay, approve=False)
    assert (replay.plan.origin, replay.short_answer) == ("replayed", "€19,750")
    assert ("denied" in replay.answer, file.read_text(encoding="utf-8")) == (True, shown)


def test_a_stage_is_on_record_while_it_waits_for_the_model(agent, model):
    _, release = model.hold(lambda call: call.name != "Understanding")
    updates = agent.stream(FEE.format("Corvo"))
    next(event for event in updates if getattr(event.data, "stage", None) == "plan")
    (listed,) = cli_json("runs", "list")
    assert (listed["stage"], listed["plan"]["steps"]) == ("plan", [])
    release.set()
    assert list(updates)[-1].short_answer == "€58,200"
