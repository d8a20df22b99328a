"""No paid model is reachable in tests, so requests are held to the SDK's types and OpenAI's
rules."""

from importlib import import_module

import pytest
from openai.types.chat import completion_create_params as params
from pydantic import TypeAdapter

from planlearn.models.endpoint import Endpoint
from planlearn.models.replies import strict_schema
from tests.support.commands import cli
from tests.support.plans import REST, fee, gather, written

SHAPES = {
    "agent.planning.planner": ["WrittenPlan"],
    "outlining.outline": ["Outline", "HowMany"],
    "outlining.assembly": ["Angles"],
    "outlining.details": ["Described", "Several", "ByDate", "Each"],
    "outlining.queries": ["Holding", "Query", "Conditions"],
    "agent.search.critic": ["Critique", "Ruling"],
    "outlining.variants": ["Reworded"],
    "agent.retry": ["Rethought"],
    "agent.understanding": ["Understanding"],
    "agent.planning.sections": ["Tailoring"],
    "memory.replacing": ["Outdated"],
    "reading.claims": ["Truth", "Rulings", "Absences"],
    "reading.by_document": ["Readings"],
    "reading.odds": ["Affirmed"],
    "reading.naming": ["Naming"],
    "reading.columns": ["ColumnType"],
    "steps.lookup": ["Translation"],
    "steps.gather": ["Choice"],
    "steps.sameness": ["Sameness"],
    "steps.writing": ["Writing"],
}
KEYWORDS = {"type", "properties", "required", "additionalProperties", "items", "enum", "anyOf"}
KEYWORDS |= {"description", "minItems", "maxItems", "$ref", "$defs"}
MAX_DEPTH = 10


def check_strict(node, root, depth=0):
    assert set(node) <= KEYWORDS
    if "$ref" in node:
        assert list(node) == ["$ref"]
        return check_strict(root["$defs"][node["$ref"].rpartition("/")[2]], root, depth)
    assert "type" in node or "anyOf" in node
    if node.get("type") == "object":
        assert depth < MAX_DEPTH
        assert (node["additionalProperties"], node["required"]) == (False, list(node["properties"]))
    options = [
        root["$defs"][option["$ref"].rpartition("/")[2]]
        for option in node.get("anyOf", [])
        if "$ref" in option
    ]
    assert len({option["required"][0] for option in options}) == len(options)
    for child in [
        *node.get("properties", {}).values(),
        *options,
        *filter(None, [node.get("items")]),
    ]:
        check_strict(child, root, depth + (node.get("type") == "object"))
    return None


@pytest.mark.parametrize(
    ("module", "name"), [(m, name) for m, names in SHAPES.items() for name in names]
)
def test_every_schema_keeps_the_strict_rules(module, name):
    schema = strict_schema(getattr(import_module(f"planlearn.{module}"), name))
    assert schema["type"] == "object"
    check_strict(schema, schema)


async def test_with_only_a_key_every_request_is_valid_for_the_default(
    stocked, open_user, model, monkeypatch
):
    monkeypatch.delenv("PLANLEARN_MODEL")
    model.replies["WrittenPlan"] = written(
        gather("Versioning"), fee("Halden"), answer_from=["s1", "s2"]
    )
    assert (await open_user(openai_api_key="sk-test").ask(REST)).status == "answered"
    assert {call.name for call in model.calls} == {
        "Understanding",
        "WrittenPlan",
        "Choice",
        "Readings",
        "Writing",
        "Critique",
    }
    for call in model.calls:
        streams = call.body.get("stream")
        kind = (
            params.CompletionCreateParamsStreaming
            if streams
            else params.CompletionCreateParamsNonStreaming
        )
        adapter = TypeAdapter(kind)
        checked = adapter.validate_python(call.body)
        assert list(checked["messages"]) == call.body["messages"]
        assert checked.keys() == call.body.keys()
        assert (call.body["model"], call.key) == ("gpt-4.1-mini", "sk-test")


@pytest.mark.parametrize(
    ("host", "url"),
    [
        ("0.0.0.0", "http://127.0.0.1:11434/v1"),
        ("box:9", "http://box:9/v1"),
        ("https://box/", "https://box/v1"),
    ],
)
def test_ollama_host_is_read_as_ollama_reads_it(host, url):
    assert Endpoint.ollama(host).url == url


def test_the_description_has_no_password(model, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", model.url.replace("//", "//user:pw@"))
    server = model.url.split("/")[2]
    assert cli("ask", "hi").stderr.startswith(f"Model: scripted (text is sent to {server})\n")


@pytest.mark.parametrize(
    ("setting", "said"),
    [
        ("missing.gguf", "does not exist"),
        ("hf:oops", "hf:ORG"),
        ("ollama:", "Name"),
        ("anthropic:", "ANTHROPIC_API_KEY"),
    ],
)
def test_a_wrong_model_setting_is_explained(setting, said):
    refused = cli("ask", "hi", "--model", setting)
    assert refused.exit_code == 2 and said in refused.stderr
