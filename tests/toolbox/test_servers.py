import asyncio
import json
import socket
import sys

import pytest
import uvicorn

from planlearn import Agent
from planlearn.errors import UsageError
from planlearn.toolbox.own import DeniedError, ToolError
from tests.support import mcp_server
from tests.support.commands import cli
from tests.support.site import FEE

TOKEN = "shop-token-0123"


def python(*arguments):
    return f"command = {json.dumps(sys.executable)}\nargs = {json.dumps(arguments)}\n"


@pytest.fixture
def configure(home, monkeypatch):
    monkeypatch.setenv("SHOP_TOKEN", TOKEN)
    home.mkdir()
    return lambda text: (home / "config.toml").write_text(f"[mcp.shop]\n{text}")


@pytest.fixture
async def over_http(configure):
    """The shop on loopback. While `down` has anything in it, it answers 503."""
    shop, down = mcp_server.shop().streamable_http_app(), []

    async def guarded(scope, receive, send):
        allowed = (b"authorization", f"Bearer {TOKEN}".encode()) in scope.get("headers", [])
        if scope["type"] != "http" or (allowed and not down):
            return await shop(scope, receive, send)
        await send({"type": "http.response.start", "status": 503 if allowed else 401})
        return await send({"type": "http.response.body"})

    with socket.create_server(("127.0.0.1", 0)) as listening:
        server = uvicorn.Server(uvicorn.Config(guarded, log_config=None))
        serving = asyncio.create_task(server.serve([listening]))
        configure(
            f'url = "http://127.0.0.1:{listening.getsockname()[1]}/mcp"\n'
            'headers = { Authorization = "Bearer ${SHOP_TOKEN}" }\nread_only = ["account"]'
        )
        yield down
        server.should_exit = True
        await serving


@pytest.mark.slow
async def test_a_server_over_stdio(configure, open_user, home, monkeypatch, caplog, capfd):
    """One test, since each start of the server takes a second or two."""
    monkeypatch.setenv("OPENAI_API_KEY", "sk-the-models-key")
    configure(
        python("-P", mcp_server.__file__)
        + 'env = { SHOP_TOKEN = "${SHOP_TOKEN}" }\n'
        + 'read_only = ["account", "echo", "fragile", "scan", "typo"]'
    )
    user = open_user()
    run = await user.ask(FEE.format("Corvo"))
    (cited,) = run.citations
    assert (cited.source, cited.quote) == ('shop.account(name="Corvo")', "annual fee: €58,200")

    toolbox = user.app.toolbox
    assert toolbox.off.keys() == {"shop.typo"}
    with pytest.raises(DeniedError):
        await toolbox.call("shop.wipe", {})
    awkward = '$(date) "; {s1}\n\\u0041'
    assert (await toolbox.call("shop.echo", {"text": awkward})).text == awkward
    assert (await toolbox.call("shop.fragile", {})).text == "Back again."
    with pytest.raises(ToolError, match="only images"):
        await toolbox.call("shop.scan", {})

    refused = await user.ask(FEE.format("Tarn"))
    assert "no Tarn for the token [secret]" in refused.answer
    stored = b"".join(file.read_bytes() for file in home.glob("planlearn.db*"))
    assert b"no Tarn" in stored
    assert TOKEN not in f"{stored}{caplog.text}{capfd.readouterr()}{user.app.settings!r}"


async def test_a_server_over_http_that_goes_down_costs_its_pattern_nothing(over_http, open_user):
    user = open_user()
    assert (await user.ask(FEE.format("Corvo"))).short_answer == "€58,200"
    over_http.append("down")
    while_connected = await user.ask(FEE.format("Corvo"))
    at_the_start = await open_user().ask(FEE.format("Corvo"))
    for run in (while_connected, at_the_start):
        assert (run.status, run.plan.origin, "shop" in run.error) == ("failed", "replayed", True)
    assert [memory.losses for memory in await user.memory.newest()] == [0]
    over_http.clear()
    resumed = await user.resume(at_the_start.id)
    assert (resumed.short_answer, resumed.notes) == ("€58,200", [])


async def test_a_server_that_cannot_start_is_named_and_the_library_still_answers(
    configure, open_user, folder
):
    dies = "import os, sys; sys.exit('Bad token ' + os.environ['T'])"
    configure(python("-c", dies) + 'env = { T = "${SHOP_TOKEN}" }')
    library = folder({"corvo.md": "The annual fee for Corvo is €58,200."})
    user = open_user()
    run = await user.ask(FEE.format("Corvo"), sources=[library])
    assert (run.short_answer, run.notes, len(run.memories_learned)) == ("€58,200", [], 1)
    needed = await user.ask(FEE.format("Tarn"))
    assert needed.notes[-1] == "The MCP server shop could not be reached (Bad token [secret])."
    assert [memory.uses for memory in await user.memory.newest() if memory.pattern] == [0]


@pytest.mark.parametrize(
    ("config", "said"),
    [
        ("read_only = []", "either a command or a url"),
        ('command = "x"\nreadonly = []', "mcp.shop.readonly"),
        ('url = "ftp://me:hunter22@x"', "mcp.shop.url"),
        ('command = "x"\nenv = { A = "${NOT_SET_ANYWHERE}" }', "NOT_SET_ANYWHERE"),
    ],
)
def test_a_wrong_server_is_named(configure, config, said):
    configure(config)
    refused = cli("ask", "hi")
    assert refused.exit_code == 2 and said in refused.stderr
    assert "hunter22" not in refused.output


def test_a_dotenv_in_the_current_folder_cannot_choose_code_to_run(tmp_path):
    (tmp_path / ".env").write_text("PLANLEARN_TOOLS=stranger:run\n")
    with pytest.raises(UsageError, match="PLANLEARN_TOOLS"):
        Agent()
