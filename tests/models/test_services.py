"""Each service, played as its own documentation or source describes it."""

import json

import pytest

from planlearn import Agent, Budget
from planlearn.errors import ModelError, OutOfBudgetError, UsageError
from tests.models.services import (
    DIFFERENT,
    QUESTION,
    Gaps,
    Verdict,
    anthropic,
    as_json,
    completion,
    delta,
    events,
    metered,
    ollama,
    refusal,
    serving,
)
from tests.support.commands import cli, cli_json
from tests.support.site import Reply


@pytest.fixture
def connect(site, open_user, retries_at_once):
    async def to(model="scripted", path="/v1", limits=(), **settings):
        servers = {"openai_base_url": site.url + path, "ollama_host": site.url}
        return await metered(open_user(model=model, **servers, **settings), **dict(limits))

    return to


@pytest.fixture
def announced(site, monkeypatch):
    """What `ask` says first of a model on the site. The budget keeps the run short."""
    monkeypatch.setenv("OPENAI_BASE_URL", f"{site.url}/v1")
    monkeypatch.setenv("OLLAMA_HOST", site.url)

    def first_line(model, *flags):
        said = cli("ask", "Why?", "--model", model, "--max-tokens", 1, *flags).stderr
        return said.splitlines()[0].removeprefix("Model: ")

    return first_line


async def answer(model, **options):
    return (await model.ask(QUESTION, Verdict, 20, **options)).value.answer


def gemini(thinking):
    def reply(body):
        if body["max_tokens"] < thinking + 10:
            usage = {"completion_tokens": 0, "total_tokens": 100 + body["max_tokens"]}
            return completion(None, "length", usage)
        return completion(usage={"total_tokens": 110 + thinking})

    return reply


@pytest.mark.parametrize(("thinking", "calls"), [(900, 2), (12_000, 4)])
async def test_a_model_that_thinks_gets_the_room_and_is_charged_for_it(
    site, connect, thinking, calls
):
    bodies = serving(site, gemini(thinking))
    model = await connect("gemini-2.5-flash")
    assert (await answer(model), len(bodies)) == ("different", calls)
    written = sum(body["max_tokens"] for body in bodies[:-1]) + thinking + 10
    assert model.spent.output_tokens == written
    assert model.spent.cost_usd == pytest.approx((100 * calls * 0.3 + written * 2.5) / 10**6)
    assert (await answer(model), len(bodies)) == ("different", calls + 1)


async def test_the_next_process_knows_that_it_thinks_and_keeps_the_limit(site, connect):
    bodies = serving(site, gemini(900))
    await answer(await connect("gemini-2.5-flash"))
    with pytest.raises(OutOfBudgetError):
        await answer(await connect("gemini-2.5-flash", limits={"max_cost": 0.001}))
    assert len(bodies) == 2


async def test_a_model_that_never_stops_thinking_fails(site, connect):
    serving(site, gemini(10**6))
    with pytest.raises(ModelError, match="cut off"):
        await answer(await connect())


@pytest.mark.parametrize(
    ("said", "chance"),
    [
        ({"content": f"<think>Are they the same? No</think>{DIFFERENT}"}, None),
        ({"content": f"Are they the same? No. {DIFFERENT}"}, None),
        ({"reasoning_content": "Are they the same? No"}, None),
        ({"reasoning": "Are they the same? No"}, None),
        ({}, 0.1),
    ],
)
async def test_odds_never_count_a_word_of_the_reasoning(site, connect, said, chance):
    weighed = [{" same": 1}] * bool(said) + [{"different": 0.9, "same": 0.1}]
    serving(site, [completion(weighed=weighed, **said)])
    reply = await (await connect()).ask(QUESTION, Verdict, 20, with_odds=True)
    assert (reply.value.answer, reply.chance_of("same", "different")) == ("different", chance)


@pytest.mark.parametrize("guess", ["The fee is missing.", '{"missing": ["fee"]}'])
async def test_a_server_that_ignores_the_schema_is_shown_it(site, connect, guess):
    def reply(body):
        return completion('{"gaps": ["fee"]}' if '"gaps"' in str(body["messages"][0]) else guess)

    bodies = serving(site, reply)
    for calls in (2, 3):
        assert (await (await connect()).ask(QUESTION, Gaps, 20)).value.gaps == ["fee"]
        assert len(bodies) == calls


@pytest.mark.parametrize(
    ("said", "form"),
    [
        ("response_format.json_schema.schema: property 'maxItems' is not supported", "json_schema"),
        ("The schema is too complex", "json_object"),
    ],
)
async def test_one_refused_schema_does_not_free_the_others(site, connect, said, form):
    def reply(body):
        sent = json.dumps(body["response_format"])
        text = DIFFERENT if "Verdict" in sent else '{"gaps": []}'
        return refusal(400, said) if "maxItems" in sent else completion(text)

    bodies, model = serving(site, reply), await connect()
    await model.ask(QUESTION, Gaps, 20)
    await answer(model)
    assert [body["response_format"]["type"] for body in bodies[1:]] == [form, "json_schema"]


HALF = '{"gaps": ["EUR 126,5'
FAILED = {"error": {"code": 502, "message": "Provider disconnected"}}


@pytest.mark.parametrize(
    ("failure", "charged"),
    [
        (FAILED, 1),
        (completion(HALF, "error"), 2),
        (completion(HALF, None), 2),
        (events(delta(HALF), FAILED | delta("", "error"), "[DONE]"), 2),
        (events(delta(HALF)), 2),
        (events(delta(HALF), '{"choi'), 2),
    ],
    ids=["in a 200", "as the finish reason", "unmarked", "in a stream", "dropped", "in mid-line"],
)
async def test_a_reply_that_fails_halfway_is_asked_for_again(site, connect, failure, charged):
    whole = '{"gaps": ["EUR 126,500"]}'
    is_stream = isinstance(failure, Reply)
    serving(site, [failure, events(delta(whole, "stop")) if is_stream else completion(whole)])
    model, drafts = await connect(), []
    said = await model.ask(QUESTION, Gaps, 20, on_text=drafts.append if is_stream else None)
    assert (said.value.gaps, model.spent.model_calls) == (["EUR 126,500"], charged)


@pytest.mark.parametrize(
    ("failure", "said", "calls"),
    [
        (FAILED, "Provider disconnected", 5),
        ({"error": {"code": 402, "message": "Add credits"}}, "out of credit", 1),
        (refusal(429, "Check your plan", type="insufficient_quota"), "out of credit", 1),
        (refusal(429, "Request too large for gpt-4.1 on tokens per min"), "too long", 1),
        (refusal(429, "Daily limit", {"Retry-After": "7200"}), "wait of 7,200 seconds", 1),
        (as_json([{"error": {"code": 400, "message": "API key not valid"}}], 400), "not valid", 1),
    ],
)
async def test_only_what_may_pass_is_tried_again(site, connect, failure, said, calls):
    bodies = serving(site, [failure])
    with pytest.raises(ModelError, match=said):
        await answer(await connect())
    assert len(bodies) == calls


async def test_content_may_be_a_list_of_parts(site, connect):
    thinking = {"type": "thinking", "thinking": [{"type": "text", "text": '{"answer": "same"}'}]}
    serving(site, [completion([thinking, {"type": "text", "text": DIFFERENT}])])
    assert await answer(await connect()) == "different"


@pytest.mark.parametrize("end", ["", "/", "/chat/completions"])
async def test_an_azure_deployment_is_called_at_its_own_address(site, connect, end):
    deployment = "/openai/deployments/review"
    serving(site, [completion()], f"{deployment}/chat/completions")
    model = await connect(path=f"{deployment}{end}?api-version=2024-10-21", openai_api_key="abc")
    assert await answer(model) == "different"
    sent = site.requests[-1]
    assert (sent.query, sent.headers["api-key"]) == ({"api-version": "2024-10-21"}, "abc")


async def test_cached_tokens_cost_what_they_cost(site, connect):
    usage = {"prompt_tokens": 10_000, "prompt_tokens_details": {"cached_tokens": 9000}}
    serving(site, [completion(usage=usage)])
    await answer(model := await connect("gpt-4.1-mini"))
    assert model.spent.cost_usd == pytest.approx((1000 * 0.4 + 9000 * 0.1 + 10 * 1.6) / 10**6)


@pytest.mark.parametrize("streams", [False, True])
async def test_claude_is_held_to_the_schema_and_caches_the_fixed_part(site, connect, streams):
    bodies = anthropic(site, '{"gaps": ["fee"]}')
    keys = {"anthropic_api_key": "ours", "openai_api_key": "theirs"}
    model = await connect("anthropic:claude-haiku-4-5", anthropic_base_url=site.url, **keys)
    said = await model.ask(QUESTION, Gaps, 20, on_text=[].append if streams else None)
    (body,) = bodies
    assert (said.value.gaps, "cache_control" in body["system"][0]) == (["fee"], True)
    assert "At most 3" in str(body["output_config"]["format"]["schema"])
    assert model.spent.cost_usd == pytest.approx((10 * 1 + 9000 * 0.1 + 20 * 5) / 10**6)
    assert site.requests[-1].headers["x-api-key"] == "ours"
    assert "theirs" not in str([request.headers for request in site.requests])


@pytest.mark.parametrize("streams", [False, True])
@pytest.mark.parametrize(
    ("setting", "billions", "context"), [("ollama:llama3.3", 70, 8192), ("deepseek-r1", 3, 4096)]
)
async def test_ollama_is_asked_the_size_and_told_the_context(
    site, connect, setting, billions, context, streams
):
    bodies, model = ollama(site, billions), await connect(setting)
    assert await answer(model, on_text=[].append if streams else None) == "different"
    (body,) = bodies
    assert (body["options"]["num_ctx"], body["truncate"]) == (context, False)
    assert (model.model.profile.context_tokens, model.spent.cost_usd) == (context, 0)
    assert (body["format"]["required"], model.spent.estimated) == (["answer"], False)


@pytest.mark.parametrize("setting", ["ollama:llama3.3", "deepseek-r1"])
def test_with_ollama_no_text_leaves_unless_the_web_is_on(site, announced, setting):
    ollama(site, 3)
    assert announced(setting).endswith("(no text leaves this machine)")
    assert "(on this machine). The web is on" in announced(setting, "--web")


async def test_ollama_never_sees_the_cloud_key(site, connect):
    ollama(site, 3)
    await answer(await connect("ollama:tiny", openai_api_key="sk-cloud"))
    assert "sk-cloud" not in str([request.headers for request in site.requests])


def test_a_model_that_ollama_passes_on_is_not_called_local(site, announced):
    ollama(site, 120, remote_host="https://ollama.com:443")
    assert announced("ollama:my-alias") == "my-alias (text is sent to ollama.com)"


async def test_a_server_that_was_not_up_yet_is_asked_again(site, open_user):
    site.pages["/api/version"] = Reply(status=503)
    app = open_user(model="ollama:llama3.3", ollama_host=site.url).app
    assert (await app.models()).reader.host
    ollama(site, 70)
    model = (await app.models()).reader
    assert (model.host, model.profile.name) == (None, "medium")


@pytest.mark.parametrize(
    ("card", "profile", "context"),
    [
        ({"owned_by": "vllm", "root": "Qwen/Qwen3-32B", "max_model_len": 40_960}, "large", 40_960),
        ({"owned_by": "vllm", "root": "Qwen/Qwen3-32B", "max_model_len": 6000}, "medium", 6000),
        ({"owned_by": "llamacpp", "meta": {"n_params": 3e9, "n_ctx": 2048}}, "small", 2048),
    ],
)
async def test_a_server_that_runs_the_model_says_what_it_is(site, connect, card, profile, context):
    site.pages["/v1/models"] = as_json({"data": [{"id": "gpt-4.1-mini", **card}]})
    serving(site, [completion()])
    await answer(model := await connect("gpt-4.1-mini"))
    chosen = model.model.profile
    assert (chosen.name, chosen.context_tokens, model.spent.cost_usd) == (profile, context, 0)
    assert model.model.host is None


@pytest.mark.parametrize(
    ("name", "profile"),
    [
        ("gpt-4.1-mini", "large"),
        ("claude-opus-4-6[1m]", "large"),
        ("ft:gpt-4.1-mini-2025-04-14:acme:7b:B3m9xQ", "large"),
        ("gpt-4", "medium"),
        ("llama3.1:8b", "medium"),
        ("mixtral-8x7b", "medium"),
        ("SmolLM2-135M-Instruct", "small"),
        ("unnamed", "small"),
    ],
)
def test_behind_a_gateway_the_name_says_the_size_and_text_may_leave(
    site, monkeypatch, name, profile
):
    monkeypatch.setenv("OPENAI_BASE_URL", f"{site.url}/v1")
    site.pages["/v1/models"] = as_json({"data": [{"id": name, "owned_by": "openai"}]})
    serving(site, [completion('{"hello": true}')])
    *_, checked = cli_json("doctor", "--model", name)
    host = site.url.removeprefix("http://")
    assert checked["detail"].startswith(f"{name} (text is sent to {host}); {profile} profile")


@pytest.mark.parametrize("name", ["unnamed", "gpt-oss-20b"])
async def test_a_limit_in_money_needs_a_price_and_one_can_be_given(site, connect, open_user, name):
    app = open_user(model=name).app
    await app.require_limit(Budget().changed(max_tokens=10))
    with pytest.raises(UsageError, match=f"price of {name} is not known"):
        await app.require_limit(Budget(max_cost=1))
    bodies = serving(site, [completion()])
    model = await connect(name, prices={name: (1, 50)}, limits={"max_cost": 0.0015})
    await answer(model)
    with pytest.raises(OutOfBudgetError):
        await answer(model)
    assert (model.spent.cost_usd, len(bodies)) == (pytest.approx(0.0006), 1)


async def test_a_program_with_a_limit_that_cannot_be_kept_runs_and_is_told(user, folder, caplog):
    docs = folder({"corvo.md": "# Corvo\nThe annual fee is €84,000."})
    run = await Agent(model="unnamed").ask_async(
        "What is the annual fee for Corvo?", sources=[docs], budget=Budget(max_cost=1)
    )
    assert run.short_answer == "€84,000" and "price of unnamed is not known" in caplog.text


async def test_a_model_in_lm_studio_is_free(site, connect):
    card = {"id": "qwen2.5-7b-instruct", "owned_by": "organization_owner"}
    site.pages["/v1/models"] = as_json({"data": [card]})
    serving(site, [completion()])
    await answer(model := await connect(card["id"]))
    assert model.spent.cost_usd == 0


async def test_a_tokenizer_that_takes_no_template_is_asked_without_one(site, connect):
    site.pages["/v1/models"] = as_json({"data": [{"id": "mistral", "owned_by": "vllm"}]})
    refused = refusal(400, "chat_template is not supported for Mistral tokenizers.")
    bodies = serving(site, lambda body: refused if "chat_template_kwargs" in body else completion())
    model = await connect("mistral")
    assert [await answer(model), await answer(model), len(bodies)] == ["different", "different", 3]
