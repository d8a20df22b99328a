import asyncio
from typing import TypedDict

import pytest
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, StateGraph

from planlearn import Agent, Budget, Event, Memory, PlanlearnError, Run, tool
from tests.support.commands import cli_json
from tests.support.example import EXAMPLE_LIBRARY
from tests.support.plans import OFFICE, own, written
from tests.support.processes import wait_for

NORTHWIND, HALDEN = OFFICE.format("Northwind"), OFFICE.format("Halden Freight")


@pytest.fixture
def agent():
    agent = Agent("ann")
    agent.add(EXAMPLE_LIBRARY)
    return agent


async def test_plain_calls_work_inside_a_running_loop_beside_async_ones(agent):
    first = agent.ask(NORTHWIND)
    *events, second = [update async for update in agent.stream_async(HALDEN)]
    assert (first.short_answer, second.short_answer) == ("Lisbon", "Hamburg")
    assert second.plan.origin == "replayed"
    assert [event.seq for event in events] == list(range(2, len(events) + 2))
    await agent.feedback_async(second, "good")
    assert "proven" in [one.status for one in Memory("ann").all()]
    shown = await asyncio.to_thread(cli_json, "runs", "show", first.id, "--user", "ann")
    assert shown == first.model_dump(mode="json")
    with pytest.raises(PlanlearnError, match="no run"):
        Agent("bob").get_run(first.id)


def test_a_run_streams_stops_at_its_budget_and_goes_on(agent):
    *events, run = agent.stream(NORTHWIND, budget=Budget(max_steps=1), memory=False)
    assert {type(event) for event in events} == {Event} and type(run) is Run
    assert run.status == "partial"
    assert agent.resume(run, budget=Budget()).short_answer == "Lisbon"
    assert agent.ask("And Halden Freight?", after=run, memory=False).short_answer == "Hamburg"
    assert Memory("ann").all() == []


def test_a_stream_that_is_left_leaves_its_run_to_be_resumed(agent, model):
    arrived, release = model.hold(lambda call: call.name == "Reading")
    for _ in agent.stream(NORTHWIND):
        assert arrived.wait(60)
        break
    (run,) = cli_json("runs", "list", "--user", "ann")
    wait_for(lambda: agent.get_run(run["id"]).status == "queued")
    release.set()


def test_it_stays_out_of_the_graph_that_calls_it(agent):
    state, saver = TypedDict("State", {"answer": str}), InMemorySaver()
    graph = StateGraph(state).add_node("ask", lambda _: {"answer": agent.ask(NORTHWIND).answer})
    graph = graph.add_edge(START, "ask").compile(saver)
    updates = list(graph.stream({"answer": ""}, {"thread_id": "1"}, subgraphs=True))
    assert [list(update) for _, update in updates] == [["ask"]]
    assert "Lisbon" in updates[0][1]["ask"]["answer"]


async def test_a_call_that_changes_things_waits_and_runs_on_the_callers_loop(model, monkeypatch):
    sent = []

    @tool
    async def send(to: str) -> str:
        """Sends the report."""
        sent.append((to, asyncio.get_running_loop()))
        return "Sent."

    monkeypatch.setenv("PLANLEARN_PROFILE", "large")
    model.replies["WrittenPlan"] = written(own("send", to="Ines"))
    agent = Agent(tools=[send])
    denied, allowed = [await agent.ask_async("Send the report to Ines") for _ in range(2)]
    assert (allowed.status, allowed.waiting_for.arguments) == ("waiting", {"to": "Ines"})
    with pytest.raises(PlanlearnError, match="True or False"):
        await agent.reply_async(denied, approve="no")
    assert (await agent.reply_async(denied, approve=False)).status == "unanswered"
    assert (await agent.resume_async(allowed)).status == "waiting"
    assert sent == []
    assert (await agent.reply_async(allowed, approve=True)).status == "answered"
    with pytest.raises(PlanlearnError, match="not waiting"):
        await agent.reply_async(allowed, approve=True)
    assert sent == [("Ines", asyncio.get_running_loop())]
    assert "nothing to read" in (await Agent().ask_async("Send the report to Ines")).answer


def test_a_plan_can_be_edited_before_it_runs(agent):
    run = agent.ask("Who is the account owner for Northwind?", review=True)
    with pytest.raises(PlanlearnError, match="plan is wrong"):
        agent.reply(run, plan={"steps": []})
    plan = run.waiting_for.plan
    plan.steps[0].args = {"about": "Halden", "question": "What is the annual fee for Halden?"}
    assert "€126,500" in agent.reply(run, plan=plan).answer


def test_wrong_arguments_are_named():
    for wrong, reason in [
        (lambda: Agent(""), "user name"),
        (lambda: Agent(tools=[len]), "@tool"),
        (lambda: Agent().ask(" "), "empty"),
        (lambda: Agent().ask("Why?", sources="missing"), "missing"),
        (lambda: list(Agent().stream("Why?", strategy="guess")), "strategy"),
        (lambda: Agent().feedback("1", True), "verdict"),
        (lambda: Memory().add("Tea", kind="pattern"), "kind"),
        (lambda: Memory().register(object()), "OpenAI"),
    ]:
        with pytest.raises(PlanlearnError, match=reason):
            wrong()
    with pytest.raises(TypeError, match="attended"):
        Agent().ask("Why?", attended=False)
