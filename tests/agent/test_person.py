import asyncio
import threading

import pytest

from planlearn import Budget, tool
from planlearn.app import App
from planlearn.config.settings import load_settings
from planlearn.domain.requests import Reply
from planlearn.domain.run import Run, RunOptions
from planlearn.domain.waiting import read_script
from planlearn.errors import ConflictError, UsageError
from tests.support.plans import fee, lookup, written
from tests.support.scripted_model import entry, understood

FEE = "What is the annual fee for {}?"
FEES = {
    "corvo.md": "The annual fee for Corvo is €58,200. The notice period for Corvo is 45 days.",
    "tarn.md": "The annual fee for Tarn is €19,750. The notice period for Tarn is 30 days.",
}
NOTICE = 's1 lookup about="Corvo" question="What is the notice period for Corvo?" expects="text"'


@pytest.fixture
async def restart(folder):
    """Gives the user of a new app on the same home, which has two suppliers' documents."""
    apps = []

    async def restart_(*tools, **settings):
        apps.append(App(load_settings(**settings), tools=tools))
        user = apps[-1].user("default")
        await user.add([folder(FEES)] * (len(apps) == 1))
        return user

    yield restart_
    for app in apps:
        await app.close()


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


async def replied(user, run, **reply):
    run = await user.reply(run.id, Reply(to=run.waiting_for.number, **reply))
    return await user.execute(run.id) if run.status == "queued" else run


async def test_an_edited_plan_runs_after_a_restart_and_is_learned_as_the_users(restart, model):
    user = await restart()
    await user.ask(FEE.format("Corvo"))
    calls = len(model.calls)
    run = await user.ask(FEE.format("Corvo"), review=True)
    assert (run.status, run.plan.origin, len(model.calls)) == ("waiting", "replayed", calls)

    user = await restart()
    assert await user.execute(run.id) == run  # Only a reply moves it on.
    wrong = {
        "s1 guess": "no tool 'guess'",
        's1 lookup abuot="Corvo" question="Why?"': "takes about",
        f"{NOTICE}\n{NOTICE.replace('s1', 's2')}": "nothing uses s1",
        's1 call tool="pay" arguments={}': "no tool pay",
    }
    for text, said in wrong.items():
        with pytest.raises(UsageError, match=said):
            await replied(user, run, plan=read_script(text))
    run = await replied(user, run, plan=read_script(NOTICE))
    assert (run.short_answer, run.plan.review, run.waiting_for) == ("45 days", "edited", None)
    (theirs,) = await user.memory.with_ids(run.memories_learned)
    assert theirs.learned_from == "user"

    later = await user.ask(FEE.format("Tarn"))
    assert (later.plan.pattern_id, later.short_answer) == (theirs.id, "30 days")


async def test_a_rejected_plan_runs_nothing_and_waiting_costs_no_time(restart, model, monkeypatch):
    user = await restart()
    rejected, approved = [await user.ask(FEE.format("Corvo"), review=True) for _ in range(2)]
    rejected = await replied(user, rejected, decision="reject")
    assert (rejected.status, model.called("Reading")) == ("cancelled", [])
    with pytest.raises(ConflictError, match="not waiting"):
        await user.reply(rejected.id, Reply(to=1, decision="approve"))

    class ADayLater:
        monotonic = staticmethod(lambda: asyncio.get_running_loop().time() + 86_400)

    monkeypatch.setattr("planlearn.agent.journal.time", ADayLater)
    ended = await replied(user, approved, decision="approve")
    assert (ended.short_answer, len(model.called("Outline"))) == ("€58,200", 2)
    assert approved.usage.seconds < ended.usage.seconds < 900


async def test_each_plan_of_a_search_is_reviewed_and_a_no_keeps_what_was_found(restart, model):
    user = await restart()
    model.replies["Reworded"] = lambda call: {"question": f"Say again: {call.prompt}"}
    run = await user.ask(FEE.format("Corvo"), review=True, strategy="candidates")
    run = await replied(user, run, decision="approve")
    assert (run.waiting_for.number, run.plan.steps[0].status) == (2, "pending")
    run = await replied(user, run, decision="reject")
    assert (run.short_answer, run.plan.review, run.earlier_plans) == ("€58,200", "approved", [])


async def test_a_task_with_no_subject_asks_unless_nobody_is_there(restart, model, folder):
    user, task = await restart(), "What is the annual fee for that supplier?"
    unclear = understood(("task_unclear", "Which supplier?"))
    model.replies["Understanding"] = [
        unclear,
        understood(("follow_up", FEE.format("Tarn"))),
        unclear,
    ]
    run = await user.ask(task)
    assert (run.waiting_for.text, len(model.calls)) == ("Which supplier?", 1)
    with pytest.raises(UsageError, match="an answer to its question"):
        await replied(user, run, decision="approve")
    run = await replied(await restart(), run, answer="Tarn")
    assert (run.question, run.short_answer) == (FEE.format("Tarn"), "€19,750")

    assert (await user.ask(task, sources=[folder({}) / "corvo.md"])).waiting_for is None
    await user.submit(unattended := Run(task=task, options=RunOptions(strategy="single")))
    assert (await user.execute(unattended.id)).waiting_for is None


async def test_each_call_waits_with_its_exact_arguments_on_a_replay_too(restart, pay, paid, model):
    user = await restart(pay, profile="large")
    run = await user.ask("Pay the fee for Corvo")
    assert (run.waiting_for.arguments, paid) == ({"supplier": "Corvo", "euros": 58200}, [])
    with pytest.raises(UsageError, match="must name its request"):
        await user.reply(run.id, Reply(decision="approve"))
    with pytest.raises(ConflictError, match="now waits on request 1"):
        await user.reply(run.id, Reply(to=2, decision="approve"))
    run = await replied(await restart(pay, profile="large"), run, decision="approve")
    assert (run.status, paid) == ("answered", [("Corvo", 58200)])

    replay = await user.ask("Pay the fee for Tarn")
    assert (replay.plan.origin, replay.waiting_for.arguments["euros"]) == ("replayed", 19750)
    denied = await replied(user, replay, decision="reject")
    assert (denied.status, "denied" in denied.lead, len(paid)) == ("unanswered", True, 1)
    assert len(model.called("WrittenPlan")) == 1  # No other plan tries to get round it.
    assert [memory.losses for memory in await user.memory.newest("pattern")] == [0]

    model.replies["WrittenPlan"] = written(fee("Tarn"))
    await user.submit(unattended := Run(task="Pay the fee for Tarn"))
    assert ((await user.execute(unattended.id)).waiting_for, len(paid)) == (None, 1)
    assert "own:pay" not in str(model.called("WrittenPlan")[-1].body)


async def test_a_call_that_was_cut_off_is_not_made_again_unasked(restart, model):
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
    user = await restart(send, profile="large")
    run = await user.ask("Send the order")
    going = asyncio.create_task(replied(user, run, decision="approve"))
    await asyncio.to_thread(begun.wait, 60)
    going.cancel()
    await asyncio.wait([going])
    over.set()

    user = await restart(send, profile="large")
    run = await user.resume(run.id, budget=Budget(max_seconds=1e-6))
    assert (run.status, "send was cut off" in run.answer) == ("partial", True)
    run = await user.resume(run.id, budget=Budget())
    assert ("not known whether" in run.waiting_for.warning, len(calls)) == (True, 1)
    run = await replied(user, run, decision="reject")
    assert "may have taken effect" in run.answer

    run = await replied(user, await user.ask("Send the order"), decision="approve")
    assert (run.status, len(calls)) == ("failed", 2)  # A lost connection is not tried again.

    # This time the call ends, and the run fails afterwards. Its output was kept.
    model.intercept = lambda call: "junk" if call.name.startswith("Reading") else None
    run = await replied(user, await user.resume(run.id), decision="approve")
    assert (run.status, len(calls)) == ("failed", 3)
    model.intercept = lambda call: None
    assert ((await user.resume(run.id)).short_answer, len(calls)) == ("€58,200", 3)


async def test_words_that_a_person_typed_are_theirs_though_a_source_has_them(restart, model):
    missing = lookup("Corvo", "Who audits Corvo?", "name")
    first = written(fee("Corvo"), missing, answer_from=["s1", "s2"])
    model.replies["WrittenPlan"] = [first, written(fee("Tarn"), first=3)]
    user = await restart(profile="large")
    run = await replied(user, await user.ask("Brief me on Corvo", review=True), decision="approve")
    assert run.plan.branch.informed
    asked = 's1 lookup about="Corvo" question="What is the notice period, at 58,200 a year?"'
    model.replies["Readings"] = {"entries": [entry("45 days", "45 days")]}
    run = await replied(user, run, plan=read_script(asked))
    assert run.short_answer == "45 days", run.answer
    assert [one.learned_from for one in await user.memory.newest("pattern")] == ["user"]


async def test_an_answer_is_saved_as_it_was_shown_once_that_is_approved(restart, home):
    user, file = await restart(), home / "output" / "fee.md"
    run = await user.ask(f"{FEE.format('Corvo')} Save it to fee.md")
    shown = run.waiting_for.arguments["content"]
    assert ("58,200" in shown, file.exists()) == (True, False)
    run = await replied(await restart(), run, decision="approve")
    assert (run.short_answer, run.notes) == ("€58,200", [f"Wrote {file}"])
    assert file.read_text(encoding="utf-8") == shown

    replay = await user.ask(f"{FEE.format('Tarn')} Save it to fee.md")
    replay = await replied(user, replay, decision="reject")
    assert (replay.plan.origin, replay.short_answer) == ("replayed", "€19,750")
    assert ("denied" in replay.answer, file.read_text(encoding="utf-8")) == (True, shown)


async def test_a_stage_is_on_record_while_it_waits_for_the_model(restart, model):
    user, planning = await restart(), asyncio.Event()
    _, release = model.hold(lambda call: call.name != "Understanding")

    def listen(event):
        if getattr(event.data, "stage", None) == "plan":
            planning.set()

    asking = asyncio.create_task(user.ask(FEE.format("Corvo"), listener=listen))
    await asyncio.wait_for(planning.wait(), 30)
    assert [(run.stage, run.plan.steps) for run in await user.runs(1)] == [("plan", [])]
    release.set()
    assert (await asking).short_answer == "€58,200"
