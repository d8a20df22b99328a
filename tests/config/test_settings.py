import pytest

from planlearn.config.settings import load_settings
from planlearn.errors import UsageError


def test_a_flag_beats_the_environment_which_beats_dotenv_which_beats_the_file(
    home, tmp_path, monkeypatch
):
    home.mkdir()
    (home / "config.toml").write_text('model = "file"\nport = 9001\n')
    (tmp_path / ".env").write_text("PLANLEARN_MODEL=dotenv\nUNRELATED=1\n")
    assert load_settings(model="flag").model == "flag"
    assert load_settings().model == "scripted"
    monkeypatch.delenv("PLANLEARN_MODEL")
    assert load_settings().model == "dotenv"
    (tmp_path / ".env").unlink()
    assert (load_settings().model, load_settings().port) == ("file", 9001)


def test_a_key_alone_chooses_the_hosted_default(monkeypatch):
    monkeypatch.delenv("PLANLEARN_MODEL")
    assert load_settings().chosen_model == "local"
    monkeypatch.setenv("OPENAI_API_KEY", "sk-test")
    assert load_settings().chosen_model == "gpt-4.1-mini"


@pytest.mark.parametrize(
    ("config", "named"),
    [('modle = "x"', "modle"), ("model = ", "config.toml"), ('rate_limit = "fast"', "rate_limit")],
)
def test_a_wrong_setting_is_named(home, config, named):
    home.mkdir()
    (home / "config.toml").write_text(config)
    with pytest.raises(UsageError, match=named):
        load_settings()
