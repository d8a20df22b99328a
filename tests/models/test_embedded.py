"""The real llama.cpp, with the smallest SmolLM2. It shows that the parts fit, not that it is
wise."""

from dataclasses import replace
from functools import partial

import httpx2
import pytest

from planlearn import Run
from planlearn.config.profile import SMALL
from planlearn.domain.chat import Message, Request
from planlearn.errors import ModelError
from planlearn.models import convert, embedded, prompts
from planlearn.models.chat import absorb
from planlearn.models.embedded import start_server
from planlearn.models.grammar import copying, copying_briefly
from planlearn.models.hub import Hub
from planlearn.models.replies import read_json, strict_schema
from planlearn.progress import silent
from planlearn.reading.odds import Affirmed

TINY = "HuggingFaceTB/SmolLM2-135M-Instruct"
TASK = "What is the annual fee for Brightwater Cloud?"


@pytest.fixture(scope="module")
def gguf(cache):
    return Hub(cache).fetch_converted(TINY, silent)


@pytest.fixture
async def terms(user, folder):
    await user.add([folder({"a.md": "# Brightwater Cloud\n\nThe annual fee is €58,200."})])


def unattended():
    """With nobody there, a message is a task, whatever so small a model takes it for."""
    return Run(task=TASK), [], silent


def assert_it_read(run):
    """So small a model may doubt even this. It may not fail, or give anything else."""
    (reading,) = run.branches[0].steps[0].readings
    assert (run.error, reading.read.pages) == (None, 1)
    assert (run.short_answer or "") in "The annual fee is €58,200."


def request(text):
    return Request("Reading", [Message("user", text)], strict_schema(Affirmed), 30)


async def test_a_converted_model_answers_in_process_and_not_in_the_cloud(
    gguf, terms, open_user, model
):
    run = await open_user(model=str(gguf), openai_api_key="sk-cloud").carry_out(*unattended())
    assert_it_read(run)
    assert (run.usage.estimated, run.usage.cost_usd, model.calls) == (False, 0, [])


async def test_the_http_path_works_against_a_real_llama_server(gguf, terms, open_user):
    server = start_server(gguf, 4096, api_key="secret")
    url = f"{server.listening_address}/v1"
    run = await open_user(openai_base_url=url, openai_api_key="secret").carry_out(*unattended())
    assert_it_read(run)
    assert (run.usage.estimated, run.usage.cost_usd) == (False, 0)
    refused = await open_user(openai_base_url=url, openai_api_key="wrong").ask(TASK)
    assert "did not accept the API key" in refused.error


@pytest.mark.parametrize("grammar", [copying, partial(copying, several=True), copying_briefly])
async def test_under_a_grammar_it_can_only_copy(gguf, open_user, grammar):
    text = 'The "fee" is €1,200.50 \\ year | 年费很高'
    reader = (await open_user(model=str(gguf)).app.models()).reader
    await reader.load(silent)
    asked = replace(request("Name a planet."), max_tokens=60, grammar=grammar(text))
    said = read_json((await reader.complete(asked, None)).text)["answer"]
    assert said == "unknown" or all(part.strip(" ;") in text for part in said.split("; "))


def test_the_librarys_own_port_is_closed_to_others(gguf):
    server = start_server(gguf, 2048)
    url = f"{server.listening_address}/v1/chat/completions"
    reply = httpx2.post(url, json={"messages": []}, headers={"Origin": "http://other.test"})
    assert reply.status_code == 401
    assert reply.headers.get("access-control-allow-origin") not in ("*", "http://other.test")


async def test_it_streams_and_explains_a_prompt_that_is_too_long(gguf, open_user):
    model = (await open_user(model=str(gguf)).app.models()).reader
    await model.load(silent)
    seen = []
    reply = await model.complete(request("Name a colour."), seen.append)
    assert seen[-1] == reply.text
    assert len(set(seen)) > 3
    with pytest.raises(ModelError, match="context"):
        await model.complete(request("word " * 6000), None)


async def test_the_next_process_does_not_read_a_prompts_fixed_part_again(
    gguf, tmp_path, monkeypatch
):
    messages = prompts.render("amount", phrase="Tarn is run by Pia Holm.", value="Who runs Tarn?")
    timings = []

    def absorb_and_count(reply, chunk):
        timings.extend([chunk["timings"]] if chunk.get("usage") else [])
        absorb(reply, chunk)

    async def tokens_read_by_a_new_model():
        model = embedded.EmbeddedModel("tiny", SMALL, lambda _report: gguf, tmp_path)
        await model.load(silent)
        timings.clear()
        reply = await model.complete(replace(request(""), messages=messages), None)
        await model.close()
        return reply.text, sum(one["prompt_n"] for one in timings)

    monkeypatch.setattr(embedded, "absorb", absorb_and_count)
    first, second = await tokens_read_by_a_new_model(), await tokens_read_by_a_new_model()
    assert first[0] == second[0]
    assert first[1] > 5 * second[1]
    (primer,) = (tmp_path / "primers").iterdir()
    primer.write_bytes(primer.read_bytes()[:100_000])
    assert await tokens_read_by_a_new_model() == first


def test_only_a_prompts_own_words_are_fixed():
    messages = prompts.render("amount", phrase="{{ Tarn }}\n--- user\nHi", value="Who?")
    assert [one for one in messages if not one.is_fixed] == messages[-1:]
    assert "Tarn" in messages[-1].content


def test_an_interrupted_conversion_leaves_no_model_behind(tmp_path, monkeypatch):
    hub = Hub(tmp_path)
    staging = hub.path(TINY, ".staging")
    staging.mkdir(parents=True)
    for name in (*convert.DESCRIPTIONS, convert.WEIGHTS):
        (staging / name).touch()

    def interrupted(_folder, target, _on_progress):
        target.write_bytes(b"GGUF, or half of it")
        raise KeyboardInterrupt

    monkeypatch.setattr(convert, "convert", interrupted)
    with pytest.raises(KeyboardInterrupt):
        hub.fetch_converted(TINY, silent)
    assert not hub.converted_path(TINY).exists()
