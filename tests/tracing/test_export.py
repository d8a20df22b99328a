import json
import re

import pytest
from opentelemetry.proto.trace.v1.trace_pb2 import Span, Status
from opentelemetry.semconv._incubating.attributes import gen_ai_attributes
from opentelemetry.semconv._incubating.metrics import gen_ai_metrics

from planlearn import Run
from tests.server.team import serving
from tests.support.collector import Collector, attributes
from tests.support.commands import cli, cli_json
from tests.support.example import EXAMPLE_LIBRARY
from tests.support.plans import OFFICE
from tests.support.scripted_model import error

ENDPOINT = "OTEL_EXPORTER_OTLP_ENDPOINT"
CAPTURE_CONTENT = "OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT"
TASK = OFFICE.format("Northwind")
KEY = "a-key-of-no-known-shape"


@pytest.fixture
def collector(monkeypatch, flush_within):
    listening = Collector()
    monkeypatch.setenv(ENDPOINT, listening.url)
    flush_within(60)
    yield listening
    listening.close()


def named(spans, start):
    return [span for span in spans if span.name.startswith(start)]


def test_a_run_is_one_trace_in_the_conventions_and_without_content(collector):
    run = Run.model_validate(cli_json("ask", TASK, "--source", EXAMPLE_LIBRARY))

    root, *inner = spans = collector.spans
    name_of = {span.span_id: span.name for span in spans}
    assert {span.trace_id for span in spans} == {root.trace_id}
    assert [(name_of[span.parent_span_id], span.name) for span in inner] == [
        ("invoke_agent planlearn", "chat scripted"),
        ("invoke_agent planlearn", "recall"),
        ("invoke_agent planlearn", "plan"),
        *[("plan", "chat scripted")] * 2,
        ("invoke_agent planlearn", "execute"),
        *[("execute", "execute_tool lookup"), ("execute_tool lookup", "chat scripted")] * 2,
        ("invoke_agent planlearn", "evaluate"),
        ("invoke_agent planlearn", "learn"),
    ]
    assert {attributes(span)["planlearn.run.id"] for span in spans} == {run.id}
    assert attributes(collector.batches[0].resource)["service.name"] == "planlearn"
    assert attributes(root)["planlearn.run.status"] == "answered"

    chats = named(spans, "chat")
    assert {(span.kind, attributes(span)["gen_ai.provider.name"]) for span in chats} == {
        (Span.SPAN_KIND_CLIENT, "openai")
    }
    for summed in ([root], chats):
        tokens = sum(attributes(span)["gen_ai.usage.input_tokens"] for span in summed)
        assert tokens == run.usage.input_tokens

    histograms = collector.histograms
    usage = histograms[gen_ai_metrics.GEN_AI_CLIENT_TOKEN_USAGE]
    assert {attributes(point)["gen_ai.token.type"]: point.sum for point in usage} == {
        "input": run.usage.input_tokens,
        "output": run.usage.output_tokens,
    }
    assert {name: sum(point.count for point in points) for name, points in histograms.items()} == {
        gen_ai_metrics.GEN_AI_CLIENT_TOKEN_USAGE: 10,
        gen_ai_metrics.GEN_AI_CLIENT_OPERATION_DURATION: 5,
        "gen_ai.execute_tool.duration": 2,
        "gen_ai.invoke_agent.duration": 1,
        "planlearn.stage.duration": 5,
    }
    assert_conventional([*spans, *(point for points in histograms.values() for point in points)])
    for word in ("Northwind", "northwind", "Ines", "Lisbon", "account owner"):
        assert word.encode() not in collector.everything


def assert_conventional(things):
    ours = {name for thing in things for name in attributes(thing) if name.startswith("gen_ai.")}
    assert ours <= {name for name in vars(gen_ai_attributes).values() if isinstance(name, str)}
    operations = {attributes(thing).get("gen_ai.operation.name") for thing in things} - {None}
    assert operations <= {known.value for known in gen_ai_attributes.GenAiOperationNameValues}


def test_content_goes_out_when_asked_for_but_never_a_key(collector, model, monkeypatch):
    monkeypatch.setenv(CAPTURE_CONTENT, "true")
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    said = cli("ask", TASK, "--source", EXAMPLE_LIBRARY).stderr
    model.intercept = lambda call: error(400, f"{call.key} is no good")
    pasted = cli_json("token", "create", "ann")["token"]
    assert cli_json("ask", f"Whose token is {pasted}?")["status"] == "failed"

    answered, failed = named(collector.spans, "invoke_agent")
    assert json.loads(attributes(answered)["gen_ai.input.messages"]) == [
        {"role": "user", "parts": [{"type": "text", "content": TASK}]}
    ]
    assert "Lisbon" in attributes(answered)["gen_ai.output.messages"]
    assert (
        "Ines Prado"
        in attributes(named(collector.spans, "execute_tool")[0])["gen_ai.tool.call.result"]
    )
    assert_conventional(collector.spans)
    refused = named(collector.spans, "chat")[-1]
    assert attributes(refused)["error.type"] == "ModelError"
    assert refused.status.code == failed.status.code == Status.STATUS_CODE_ERROR
    assert model.calls[-1].key == KEY
    assert KEY.encode() not in collector.everything and pasted.encode() not in collector.everything
    assert "Exporting traces and metrics by OTLP, with the text" in said


def test_waiting_is_no_error_and_each_stretch_has_its_own_tokens(collector):
    run = cli_json("ask", TASK, "--source", EXAMPLE_LIBRARY, "--review")
    cli("runs", "reply", run["id"], "--approve", "--to", run["waiting_for"]["number"])
    assert cli("runs", "resume", run["id"]).exit_code == 1

    stretches = [attributes(span) for span in named(collector.spans, "invoke_agent")]
    assert [one["planlearn.run.status"] for one in stretches] == ["waiting", "answered"]
    assert [one["gen_ai.usage.input_tokens"] for one in stretches] == [300, 200]
    assert not any("error.type" in attributes(span) for span in collector.spans)


def test_a_collector_that_hangs_holds_nothing_up(collector, flush_within):
    flush_within(0.1)
    collector.answering.clear()
    assert cli_json("ask", TASK, "--source", EXAMPLE_LIBRARY)["status"] == "answered"
    assert not collector.everything


async def test_a_servers_logs_name_the_run_and_hold_no_words_or_keys(
    collector, open_user, json_log
):
    async with serving(open_user(team=True).app) as team:
        ann = await team.member("ann")
        await ann.post("/api/v1/sources/example")
        run = await ann.ask(TASK, openai_api_key=KEY)
        await ann.get("/api/v1/runs", params={"q": "Northwind"})
        while "Run stopped" not in json_log.text:
            await ann.get("/healthz")
    await team.app.close()

    lines = [json.loads(line) for line in json_log.text.splitlines()]
    started, stopped = (line for line in lines if line["message"].startswith("Run "))
    trace_id = collector.spans[0].trace_id.hex()
    assert started.items() >= {"run_id": run["id"], "user": "ann", "trace_id": trace_id}.items()
    assert stopped.items() >= {"run_id": run["id"], "status": "answered", "model_calls": 5}.items()
    followed = next(line for line in lines if line.get("path", "").endswith("/events"))
    assert (followed["run_id"], followed["token_id"]) == (run["id"], ann.token_id)
    for private in ("Northwind", "Lisbon", KEY, ann.headers["Authorization"].split()[1]):
        assert private not in json_log.text and private.encode() not in collector.everything
    requests = collector.histograms["http.server.request.duration"]
    assert "/api/v1/runs/{run_id}/events" in {attributes(one)["http.route"] for one in requests}


@pytest.mark.parametrize(
    ("variables", "signal"),
    [
        ({"OTEL_TRACES_EXPORTER": "otlp", CAPTURE_CONTENT: "true"}, None),
        ({ENDPOINT: "{url}", "OTEL_SDK_DISABLED": "TRUE"}, None),
        ({ENDPOINT: "{url}", "OTEL_METRICS_EXPORTER": "none"}, "traces"),
        ({"OTEL_EXPORTER_OTLP_METRICS_ENDPOINT": "{url}/v1/metrics"}, "metrics"),
    ],
)
def test_only_a_named_endpoint_turns_export_on(collector, monkeypatch, variables, signal):
    monkeypatch.delenv(ENDPOINT)
    for name, value in variables.items():
        monkeypatch.setenv(name, value.format(url=collector.url))
    said = re.findall(r"Exporting (.*) by OTLP, (\w+) the text", cli("ask", "hi").stderr)
    sent = [path for path, bodies in collector.bodies.items() if bodies]
    assert (said, sent) == (([(signal, "without")], [f"/v1/{signal}"]) if signal else ([], []))


def test_a_protocol_that_we_do_not_speak_is_said(collector, monkeypatch):
    monkeypatch.setenv("OTEL_EXPORTER_OTLP_PROTOCOL", "grpc")
    asked = cli("ask", "hi", "--json")
    assert json.loads(asked.stdout)["status"] == "answered"
    assert "Nothing is exported" in asked.stderr and not collector.everything


def test_what_looks_like_a_secret_is_taken_out_of_json(collector, monkeypatch):
    monkeypatch.setenv(CAPTURE_CONTENT, "true")
    key = "sk-proj-" + "x" * 20
    cli("ask", f"a task-management-handbook\n{key} Bearer {'y' * 20} postgres://ann:pw@db/x")
    (message,) = json.loads(attributes(collector.spans[0])["gen_ai.input.messages"])
    assert message["parts"][0]["content"] == (
        "a task-management-handbook\n[redacted] Bearer [redacted] postgres://[redacted]@db/x"
    )
