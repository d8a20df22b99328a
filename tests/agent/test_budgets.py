import json

import pytest

from planlearn import Agent, Budget, Memory, Run
from tests.support.plans import OFFICE, fee, written
from tests.support.scripted_model import DEFAULTS, completion

TASK = OFFICE.format("Northwind")


def test_the_step_budget_gives_what_was_found_and_a_larger_one_goes_on(agent, model):
    run = agent.ask(TASK, budget=Budget(max_steps=1))
    assert (run.status, run.short_answer) == ("partial", None)
    assert "budget of 1 step ran out" in run.answer
    assert "Ines Prado [1]" in run.answer
    assert Memory().all() == []
    assert agent.resume(run.id, budget=Budget()).short_answer == "Lisbon"
    assert len(model.calls) == 5


@pytest.mark.parametrize("limit", [10, 2200, 3200])
def test_no_call_is_made_that_could_pass_the_token_budget(agent, model, limit):
    def at_full_length(call):
        reply = DEFAULTS[call.name]
        reply = completion(json.dumps(reply(call) if callable(reply) else reply))
        sent = len(json.dumps(call.body["messages"])) // 4
        reply.body["usage"] = {"prompt_tokens": sent, "completion_tokens": call.body["max_tokens"]}
        return reply

    model.intercept = at_full_length
    run = agent.ask("Which contracts renew automatically?", budget=Budget(max_tokens=limit))
    assert run.status == "partial"
    assert limit - 1000 < run.usage.tokens <= limit


def test_parallel_steps_share_one_budget(strong_agent, model):
    names = ["Halden", "Quillon", "Brightwater", "Northwind"]
    model.replies["WrittenPlan"] = written(*map(fee, names), answer_from=["s1", "s2", "s3", "s4"])
    run = strong_agent.ask("What are the fees?", budget=Budget(max_calls=4))
    assert (run.status, len(model.calls), len(run.citations)) == ("partial", 4, 2)


def test_money_is_counted_and_capped(agent, model):
    model.replies["WrittenPlan"] = written(fee("Halden"))
    user = Agent(model="gpt-4.1-mini")
    assert user.ask("What is Halden's fee?", budget=Budget(max_cost=0.0001)).status == "partial"
    assert model.calls == []
    assert user.ask("What is Halden's fee?").usage.cost_usd == pytest.approx(3 * 56e-6)


def test_the_time_budget_ends_a_call_that_hangs(agent, model):
    _, release = model.hold(lambda call: True)
    run = agent.ask(TASK, budget=Budget(max_seconds=0.5))
    release.set()
    assert run.status == "partial"
    assert "0.5 seconds" in run.answer


async def test_a_run_that_died_while_planning_does_not_recall_twice(stocked):
    await stocked.submit(died := Run(task=TASK, stage="plan"))
    assert (await stocked.execute(died.id)).short_answer == "Lisbon"
    happened = [event.data for event in await stocked.events(died.id)]
    stages = [one.stage for one in happened if one.type == "stage"]
    assert stages == ["plan", "execute", "evaluate", "learn"]
