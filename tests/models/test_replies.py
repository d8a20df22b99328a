"""What models and their servers do wrong."""

import json

import pytest

from planlearn import Agent, Event, Memory
from tests.support.commands import cli_json
from tests.support.plans import REST
from tests.support.scripted_model import (
    Raw,
    completion,
    error,
    outline,
    reading,
    understood,
    writing,
)

TASK = "What is the annual fee for Halden?"
GOOD = '{"answer": "€126,500"}'


@pytest.mark.parametrize(
    "reply",
    [
        f"```json\n{GOOD}\n```",
        f"Sure, here is the JSON: {GOOD} Anything else?",
        GOOD.replace('"', '""'),
        GOOD.replace('"', "'"),
        f'<think>Maybe {{"answer": "45 days"}}</think>{GOOD}',
        f'Maybe {{"answer": "45 days"}}</think>{GOOD}',
    ],
)
def test_nearly_json_is_repaired_without_another_call(agent, model, reply):
    model.replies["Reading"] = reply
    run = agent.ask(TASK)
    assert (run.short_answer, run.usage.model_calls) == ("€126,500", 3)


def test_a_reply_that_was_cut_off_is_asked_for_again_with_more_room(agent, model):
    model.replies["Reading"] = [completion('{"answer": "€126', "length"), GOOD]
    run = agent.ask(TASK)
    first, second = model.called("Reading")
    assert "cut off" in second.prompt
    assert second.body["max_tokens"] > first.body["max_tokens"]
    assert (run.short_answer, run.usage.model_calls, run.usage.tokens) == ("€126,500", 4, 440)


@pytest.mark.parametrize("stage", ["Outline", "Reading"])
@pytest.mark.parametrize(
    "junk", ["lorem ipsum", '{"wrong": 1}', "", Raw(200, {"choices": []})], ids=str
)
def test_junk_fails_the_run_after_two_charged_tries(agent, model, stage, junk):
    model.replies[stage] = junk
    run = agent.ask(TASK)
    assert (run.status, len(model.called(stage))) == ("failed", 2)
    assert "cannot be used" in run.error
    assert run.usage.model_calls == len(model.calls)
    assert Memory().all() == []


@pytest.mark.parametrize("opening", ["<think>", ""])
async def test_reasoning_is_never_in_the_stream_the_run_or_memory(stocked, model, opening):
    model.replies["Writing"] = lambda call: (
        f"{opening}MUSING at length</think>{json.dumps(writing(call))}"
    )
    heard = []
    run = await stocked.ask(REST, listener=heard.append)
    drafts = [update.text for update in heard if not isinstance(update, Event)]
    assert any("version" in text for text in drafts)
    assert "MUSING" not in repr([run, heard, await stocked.memory.newest()])


def test_what_a_server_rejects_is_left_out_and_remembered(agent, model):
    rejected = []

    def fussy(call):
        for name in ("temperature", "max_tokens", "logprobs", "response_format"):
            if name in call.body:
                rejected.append(name)
                return error(400, f"Unsupported parameter: '{name}'.")
        assert "max_completion_tokens" in call.body
        assert '"additionalProperties"' in call.body["messages"][0]["content"]
        if "Message: " in call.prompt:
            return understood("task")
        return reading(call) if "Question: " in call.prompt else outline(call)

    model.intercept = fussy
    run = agent.ask(TASK)
    assert (run.short_answer, run.usage.model_calls, len(rejected)) == ("€126,500", 3, 7)
    assert cli_json("ask", TASK, "--no-memory")["short_answer"] == "€126,500"
    assert len(rejected) == 7


def test_missing_usage_is_estimated_and_marked(agent, model):
    model.replies["Reading"] = completion(GOOD, usage=False)
    usage = agent.ask(TASK).usage
    assert usage.estimated
    assert usage.input_tokens > 200


def test_a_completion_is_read_whatever_its_content_type(agent, model):
    model.replies["Reading"] = Raw(200, json.dumps(completion(GOOD).body))
    assert agent.ask(TASK).status == "answered"


@pytest.mark.parametrize(
    ("reply", "said"),
    [
        (completion(None, refusal="I cannot help with that."), "refused: I cannot help"),
        (error(404, "The model does not exist"), "has no model 'scripted'"),
        (
            error(400, "maximum context length is 2048; lower max_tokens"),
            "PLANLEARN_CONTEXT_TOKENS",
        ),
        (Raw(200, "<html>Welcome</html>"), "not a chat completion"),
    ],
)
def test_a_server_that_cannot_answer_fails_the_run_clearly(agent, model, reply, said):
    model.intercept = lambda call: reply
    run = agent.ask(TASK)
    assert (run.status, len(model.calls)) == ("failed", 1)
    assert said in run.error


@pytest.mark.parametrize("status", [400, 401])
def test_a_bad_key_is_never_stored(agent, model, home, status, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "hunter2-hunter2")
    model.intercept = lambda call: error(status, f"Incorrect API key provided: {call.key}")
    run = Agent().ask(TASK)
    assert run.status == "failed"
    assert "key" in run.error
    assert not any(b"hunter2" in path.read_bytes() for path in home.glob("*.*"))


def test_a_busy_server_is_retried(agent, model):
    model.replies["Reading"] = [
        error(429, "slow down", Retry_After="0.01"),
        error(503, "", Retry_After="0.01"),
        GOOD,
    ]
    assert agent.ask(TASK).short_answer == "€126,500"


def test_an_outage_leaves_the_run_resumable_and_repeats_nothing(agent, model):
    down = error(429, "slow down", Retry_After="0.01")
    model.intercept = lambda call: down if "Question: Which office" in call.prompt else None
    run = agent.ask("Which office does the account owner for Halden work in?")
    assert (run.status, Memory().all()) == ("failed", [])
    model.intercept, model.calls[:] = lambda call: None, []
    assert agent.resume(run.id).short_answer == "Hamburg"
    assert len(model.calls) == 1
