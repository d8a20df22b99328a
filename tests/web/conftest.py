import pytest
from ddgs.engines import ENGINES

from planlearn.web import fetch, providers


@pytest.fixture
def services_on_site(site, monkeypatch):
    """The search services whose address no setting names are at /brave, /tavily and /ddg."""
    monkeypatch.setattr(providers, "BRAVE_URL", f"{site.url}/brave")
    monkeypatch.setattr(providers, "TAVILY_URL", f"{site.url}/tavily")
    monkeypatch.setattr(providers, "GAP_SECONDS", 0)
    monkeypatch.setattr(ENGINES["text"]["duckduckgo"], "search_url", f"{site.url}/ddg")


@pytest.fixture
def page_timeout(monkeypatch):
    """Sets how many seconds a page may take."""
    return lambda seconds: monkeypatch.setattr(fetch, "PAGE_SECONDS", seconds)
