"""Every test gets a scratch home, a scripted model, and no way out of this machine."""

import gc
import os
import socket

import pytest
from platformdirs import user_cache_path

from planlearn import Agent
from planlearn.__main__ import GC_THRESHOLD
from planlearn.app import EXAMPLE_LIBRARY, App
from planlearn.config.settings import Settings, load_settings
from planlearn.models.endpoint import is_loopback
from tests.support import made_once, processes
from tests.support.scripted_model import ScriptedModel
from tests.support.site import Site

gc.set_threshold(GC_THRESHOLD)

CACHE = os.environ.get("PLANLEARN_CACHE") or user_cache_path("planlearn", appauthor=False)
SETTINGS = (
    "PLANLEARN_",
    "OPENAI_",
    "OLLAMA_",
    "ANTHROPIC_",
    "DATABASE_URL",
    "PORT",
    "FRONTEND_URL",
    "SEARXNG_",
    "BRAVE_",
    "TAVILY_",
    "OTEL_",
)

SLOW_FIXTURES = {"page", "serve", "cluster", "release", "gguf", "hub"}
"""A test that needs a browser, a chat model or our program in a process of its own is slow."""


def pytest_addoption(parser):
    parser.addoption("--slow", action="store_true", help="run the slow tests too")


def pytest_collection_modifyitems(config, items):
    """The slow ones run with `--slow`, or when their file or folder is named."""
    if not (config.getoption("slow") or config.args_source is config.ArgsSource.ARGS):
        config.hook.pytest_deselected(items=list(filter(is_slow, items)))
        items[:] = [item for item in items if not is_slow(item)]


def is_slow(item):
    return bool(item.get_closest_marker("slow") or SLOW_FIXTURES.intersection(item.fixturenames))


@pytest.fixture(scope="session")
def cache(tmp_path_factory):
    """The user's model cache, with the embedder in it. It is fetched before the network closes."""
    settings = Settings(cache=CACHE, _env_file=None)
    with (
        made_once.one_embedder(settings.embedder, settings.cache),
        made_once.one_compiler(),
        made_once.one_trust_store(),
        made_once.one_migration(tmp_path_factory.mktemp("migrated")),
    ):
        gc.freeze()  # Or each full collection walks all that was imported.
        yield settings.cache


@pytest.fixture
def model():
    scripted = ScriptedModel()
    yield scripted
    scripted.close()


@pytest.fixture(scope="session")
def postgres():
    """A PostgreSQL server, started when a test first needs one."""
    from tests.support.postgres import MISSING, Postgres, find_programs

    if not find_programs():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(MISSING)
    server = Postgres()
    yield server
    server.close()


@pytest.fixture
def postgres_url(postgres):
    """A new database on it, with the tables and no rows."""
    url = postgres.database()
    yield url
    postgres.drop(url)


@pytest.fixture
def on_postgres(environment, postgres_url, monkeypatch):
    """Whatever opens the store after this, in any process, opens that database."""
    monkeypatch.setenv("PLANLEARN_DATABASE_URL", postgres_url)
    return postgres_url


@pytest.fixture(params=["sqlite", "postgresql"])
def database(environment, request, monkeypatch):
    """Runs a test on each. Name it before `user`, or in `usefixtures`."""
    monkeypatch.delenv("PLANLEARN_DATABASE_URL", raising=False)
    if request.param == "postgresql":
        request.getfixturevalue("on_postgres")
    return request.param


@pytest.fixture
def database_for_all(request):
    """`TEST_ON_POSTGRES=1` runs any test on PostgreSQL. Those that read SQLite's file then fail."""
    return os.environ.get("TEST_ON_POSTGRES") and request.getfixturevalue("postgres_url")


@pytest.fixture(autouse=True)
def environment(cache, model, monkeypatch, tmp_path, database_for_all):
    for name in list(os.environ):
        if name.startswith(SETTINGS):
            monkeypatch.delenv(name)
    monkeypatch.setenv("PLANLEARN_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("PLANLEARN_CACHE", str(cache))
    monkeypatch.setenv("PLANLEARN_MODEL", "scripted")
    monkeypatch.setenv("OPENAI_BASE_URL", model.url)
    monkeypatch.setenv("DDGS_PROXY", model.url)  # ddgs looks names up without Python's help.
    if database_for_all:
        monkeypatch.setenv("PLANLEARN_DATABASE_URL", database_for_all)
    monkeypatch.chdir(tmp_path)
    look_up = socket.getaddrinfo

    def loopback_only(host, *arguments, **options):
        name = host.decode() if isinstance(host, bytes) else host
        if name and not is_loopback(name):
            pytest.fail(f"a test tried to reach {name}")
        return look_up(host, *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", loopback_only)


@pytest.fixture
def home(tmp_path):
    return tmp_path / "home"


@pytest.fixture
def site(monkeypatch):
    """A web site on loopback that may be fetched, and that is also the only search service."""
    served = Site()
    monkeypatch.setenv("SEARXNG_URL", served.url)
    monkeypatch.setenv("PLANLEARN_WEB_SEARCH", "searxng")
    monkeypatch.setenv("PLANLEARN_WEB_ALLOW_PRIVATE", "127.0.0.1")
    yield served
    served.close()


@pytest.fixture
def notices():
    return []


@pytest.fixture
async def open_user(notices):
    """Opens the home with these settings, and gives the default user."""
    apps = []

    def report(update):
        if hasattr(update, "text"):
            notices.append(update.text)

    def open_(name="default", **settings):
        apps.append(App(load_settings(**settings), report))
        return apps[-1].user(name)

    yield open_
    for app in apps:
        await app.close()


@pytest.fixture
def user(open_user):
    return open_user()


@pytest.fixture
async def stocked(user):
    """A user who has the example library."""
    await user.add([EXAMPLE_LIBRARY])
    return user


@pytest.fixture
async def strong(open_user):
    """The same, with a model that writes its own plans and reads whole sections."""
    user = open_user(profile="large")
    await user.add([EXAMPLE_LIBRARY])
    return user


@pytest.fixture
def agent():
    """The Python API, with the example library."""
    made = Agent()
    made.add(EXAMPLE_LIBRARY)
    return made


@pytest.fixture
def strong_agent(monkeypatch, request):
    monkeypatch.setenv("PLANLEARN_PROFILE", "large")
    return request.getfixturevalue("agent")


@pytest.fixture
def folder(tmp_path):
    """Writes files, given as name=text pairs in a dict, and gives their folder."""
    root = tmp_path / "docs"

    def write(files):
        for name, content in files.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return root

    return write


@pytest.fixture
def serve():
    """Starts `planlearn serve` in a process of its own, as often as it is called."""
    servers = []

    def start(port=0):
        servers.append(processes.Server(port))
        return servers[-1]

    yield start
    for server in servers:
        if server.process.returncode is None:
            server.kill()
