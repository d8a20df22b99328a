"""Each real service, for whoever has a key: `LIVE=1 python3 run.py test tests/live`."""

import os

import pytest

from planlearn.domain.chat import Message
from planlearn.errors import ModelError
from tests.models.services import Gaps, Verdict, metered
from tests.support.example import EXAMPLE_LIBRARY

pytestmark = pytest.mark.skipif(
    not os.environ.get("LIVE"), reason="calls real services, for a few cents; set LIVE=1"
)

MODELS = {
    "openai": ("OPENAI_API_KEY", "gpt-4.1-mini", "https://api.openai.com/v1"),
    "anthropic": ("ANTHROPIC_API_KEY", "anthropic:claude-haiku-4-5", None),
    "gemini": (
        "GEMINI_API_KEY",
        "gemini-2.5-flash",
        "https://generativelanguage.googleapis.com/v1beta/openai",
    ),
    "openrouter": ("OPENROUTER_API_KEY", "openai/gpt-4.1-mini", "https://openrouter.ai/api/v1"),
    "mistral": ("MISTRAL_API_KEY", "mistral-small-latest", "https://api.mistral.ai/v1"),
    "azure": ("AZURE_OPENAI_API_KEY", "gpt-4.1-mini", None),
    "ollama": ("OLLAMA_HOST", "ollama:qwen3:4b", None),
}
SEARCHES = {
    "brave": "BRAVE_API_KEY",
    "tavily": "TAVILY_API_KEY",
    "searxng": "SEARXNG_URL",
    "ddgs": "LIVE",
}


def needed(variable):
    return os.environ.get(variable) or pytest.skip(f"{variable} is not set")


@pytest.fixture(params=MODELS)
def settings(request):
    """`LIVE_GEMINI=NAME`, and so on, names another of a service's models."""
    variable, model, url = MODELS[request.param]
    key = needed(variable)
    chosen = {"model": os.environ.get(f"LIVE_{request.param.upper()}", model)}
    if request.param == "azure":
        url = needed("AZURE_OPENAI_URL")
    return chosen | ({"openai_base_url": url, "openai_api_key": key} if url else {})


async def test_it_answers_from_the_example_library(settings, open_user):
    run = await open_user(**settings).ask(
        "What is the annual fee for Halden?", sources=[EXAMPLE_LIBRARY]
    )
    assert (run.error, run.usage.estimated) == (None, False)
    assert "126,500" in run.short_answer


async def test_it_gives_a_word_in_twenty_tokens_and_streams_a_list(settings, open_user):
    model, drafts = await metered(open_user(**settings)), []
    question = [Message("user", "Are a cat and a bicycle the same, or different?")]
    said = await model.ask(question, Verdict, 20, with_odds=True)
    assert said.value.answer == "different"
    assert (said.chance_of("same", against="different") or 0) < 0.5
    question = [Message("user", "Give as gaps the numbers missing from: 1, 2, 4, 6.")]
    said = await model.ask(question, Gaps, 100, on_text=drafts.append)
    assert (len(said.value.gaps), bool(drafts), model.spent.estimated) == (2, True, False)


async def test_a_model_that_it_lacks_is_an_error_and_no_outage(settings, open_user):
    model = await metered(open_user(**settings | {"model": f"{settings['model']}-missing"}))
    if "/deployments/" in settings.get("openai_base_url", ""):
        pytest.skip("a deployment's address names its model")
    with pytest.raises(ModelError, match=r"has no model|refused the request"):
        await model.ask([Message("user", "Hello")], Verdict, 20)


@pytest.mark.parametrize("service", SEARCHES)
async def test_a_search_finds_a_page_that_can_be_read(service, open_user):
    needed(SEARCHES[service])
    user = open_user(web_search=[service])
    visit = user.app.web.visit(user.owner)
    links = await visit.search("Python packaging user guide")
    assert (await visit.read(links.urls)).read
