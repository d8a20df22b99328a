import socket

import pytest

from planlearn import Agent
from planlearn.errors import UsageError
from tests.support.commands import cli


def model_named(*flags):
    return cli("ask", "hi", *flags).stderr.partition(" (")[0].removeprefix("Model: ")


def test_a_flag_beats_the_environment_which_beats_dotenv_which_beats_the_file(
    home, tmp_path, monkeypatch
):
    home.mkdir()
    (home / "config.toml").write_text('model = "file"\n')
    (tmp_path / ".env").write_text("PLANLEARN_MODEL=dotenv\nUNRELATED=1\n")
    assert model_named("--model", "flag") == "flag"
    assert model_named() == "scripted"
    monkeypatch.delenv("PLANLEARN_MODEL")
    assert model_named() == "dotenv"
    (tmp_path / ".env").unlink()
    assert model_named() == "file"


def test_the_file_names_the_port(home):
    home.mkdir()
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        (home / "config.toml").write_text(f"port = {port}")
        assert f"Cannot listen on port {port} " in cli("serve").stderr


def test_a_key_alone_chooses_the_hosted_default(monkeypatch):
    monkeypatch.delenv("PLANLEARN_MODEL")
    monkeypatch.setenv("OPENAI_API_KEY", "sk-test")
    assert model_named() == "gpt-4.1-mini"


@pytest.mark.parametrize(
    ("config", "named"),
    [('modle = "x"', "modle"), ("model = ", "config.toml"), ('rate_limit = "fast"', "rate_limit")],
)
def test_a_wrong_setting_is_named(home, config, named):
    home.mkdir()
    (home / "config.toml").write_text(config)
    with pytest.raises(UsageError, match=named):
        Agent()
