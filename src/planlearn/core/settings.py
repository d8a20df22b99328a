"""Settings, in order of precedence: a flag, the environment, `.env`, `config.toml` in the home."""

import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal

from platformdirs import user_cache_path, user_data_path
from pydantic import Field, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from planlearn.core.errors import UsageError
from planlearn.core.limits import Limits, parse_rates

HOSTED_DEFAULT = "gpt-4.1-mini"


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="PLANLEARN_",
        env_file=".env",
        env_file_encoding="utf-8-sig",
        env_ignore_empty=True,
        extra="ignore",
    )

    home: Path = Field(default_factory=lambda: user_data_path("planlearn", appauthor=False))
    cache: Path = Field(default_factory=lambda: user_cache_path("planlearn", appauthor=False))
    model: str | None = None
    planner_model: str | None = None
    profile: Literal["small", "medium", "large"] | None = None
    context_tokens: int | None = Field(default=None, ge=2048)
    embedder: str = "Xenova/all-MiniLM-L6-v2"
    openai_api_key: SecretStr | None = Field(default=None, validation_alias="openai_api_key")
    openai_base_url: str | None = Field(default=None, validation_alias="openai_base_url")
    ollama_host: str = Field(default="127.0.0.1:11434", validation_alias="ollama_host")
    database_url: SecretStr | None = None
    rate_limit: str = "off"
    free_runs: Annotated[int, Field(ge=0)] | Literal["off"] = "off"
    port: int = Field(default=8000, ge=0, le=65535, validation_alias="port")
    frontend_url: str | None = Field(default=None, validation_alias="frontend_url")

    @property
    def limits(self) -> Limits:
        return Limits(
            parse_rates(self.rate_limit), None if self.free_runs == "off" else self.free_runs
        )

    @property
    def chosen_model(self) -> str:
        return self.model or (HOSTED_DEFAULT if self.openai_api_key else "local")

    @field_validator("home", "cache")
    @classmethod
    def _absolute(cls, path: Path) -> Path:
        return path.expanduser().absolute()

    @field_validator("rate_limit")
    @classmethod
    def _readable(cls, rates: str) -> str:
        parse_rates(rates)
        return rates

    @field_validator("database_url")
    @classmethod
    def _sqlite_only(cls, url: SecretStr | None) -> SecretStr | None:
        if url is not None:
            raise ValueError("this version stores its data in SQLite only, so unset it")
        return url


def load_settings(**flags: Any) -> Settings:
    """Read the settings. A flag that is None was not given."""
    given = {name: value for name, value in flags.items() if value is not None}
    try:
        above_file = Settings(**given)
        from_file = _read_config(above_file.home / "config.toml")
        return Settings(**from_file | above_file.model_dump(exclude_unset=True))
    except ValidationError as error:
        problem = error.errors()[0]
        raise UsageError(f"The setting '{problem['loc'][0]}' is wrong: {problem['msg']}.") from None


def _read_config(path: Path) -> dict[str, Any]:
    try:
        config = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except (OSError, ValueError) as error:
        raise UsageError(f"Cannot read {path}: {error}.") from None
    known = Settings.model_fields.keys() - {"home"}
    if unknown := sorted(config.keys() - known):
        raise UsageError(
            f"{path} has no setting '{unknown[0]}'. The settings are: {', '.join(sorted(known))}."
        )
    return config
