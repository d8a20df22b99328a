"""Settings, in order of precedence: a flag, the environment, `.env`, `config.toml` in the home."""

import re
import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal

from platformdirs import user_cache_path, user_data_path
from pydantic import Field, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict, SettingsError

from planlearn.config.limits import Limits, parse_rates
from planlearn.config.outside import Address, Contact, Domains, Key, McpServer, Names, Networks
from planlearn.config.sign_on import SignOn
from planlearn.errors import UsageError

HOSTED_DEFAULT = "gpt-4.1-mini"
ANTHROPIC_URL = "https://api.anthropic.com"
TEAM_RATE_LIMIT = "5/minute;20/day"
TEAM_FREE_RUNS = 3

Dollars = Annotated[float, Field(ge=0, allow_inf_nan=False)]
_NAMED_TO = {"mcp": 3, "sso": 2}
"""How deep into a setting an error names the part that is wrong."""


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="PLANLEARN_",
        env_file=".env",
        env_file_encoding="utf-8-sig",
        env_ignore_empty=True,
        env_nested_delimiter="__",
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
    anthropic_api_key: SecretStr | None = Field(default=None, validation_alias="anthropic_api_key")
    anthropic_base_url: str = Field(default=ANTHROPIC_URL, validation_alias="anthropic_base_url")
    prices: dict[str, tuple[Dollars, Dollars]] = {}
    """For a million tokens read and written, by a model's name."""
    ollama_host: str = Field(default="127.0.0.1:11434", validation_alias="ollama_host")
    database_url: SecretStr | None = None
    team: bool = False
    sso: SignOn | None = None
    trusted_proxies: Networks = []
    rate_limit: str = Field(default_factory=lambda by: TEAM_RATE_LIMIT if by["team"] else "off")
    free_runs: Annotated[int, Field(ge=0)] | Literal["off"] = Field(
        default_factory=lambda by: TEAM_FREE_RUNS if by["team"] else "off"
    )
    log_format: Literal["text", "json"] = "text"
    port: int = Field(default=8000, ge=0, le=65535, validation_alias="port")
    frontend_url: str | None = Field(default=None, validation_alias="frontend_url")
    concurrency: int | None = Field(default=None, ge=1, le=1000)
    worker_timeout: float = Field(default=30, ge=1, le=3600)
    settle_seconds: float = Field(default=10, ge=0.1, le=3600)
    web: bool = False
    web_search: Names = []
    web_allow: Domains = []
    web_deny: Domains = []
    web_allow_private: Networks = []
    web_contact: Contact | None = None
    web_cache_hours: float = Field(default=24, ge=0, le=10**5)
    searxng_url: Address | None = Field(default=None, validation_alias="searxng_url")
    brave_api_key: Key | None = Field(default=None, validation_alias="brave_api_key")
    tavily_api_key: Key | None = Field(default=None, validation_alias="tavily_api_key")
    output: Path = Path("output")
    tools: Names = []
    mcp: dict[Annotated[str, Field(pattern=r"^[\w-]+$")], McpServer] = {}

    @property
    def limits(self) -> Limits:
        return Limits(
            parse_rates(self.rate_limit), None if self.free_runs == "off" else self.free_runs
        )

    @property
    def output_folder(self) -> Path:
        """The only place where `write_file` writes. A relative path starts at the home."""
        return self.home / self.output.expanduser()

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
    def _postgresql(cls, url: SecretStr | None) -> SecretStr | None:
        if url and not is_postgresql_url(url):
            raise ValueError("it must begin with postgresql://; for SQLite, leave it unset")
        return url


def is_postgresql_url(url: SecretStr) -> bool:
    return bool(re.match(r"\s*postgres(ql)?(\+\w+)?://", url.get_secret_value()))


def load_settings(**flags: Any) -> Settings:
    """Read the settings. A flag that is None was not given."""
    given = {name: value for name, value in flags.items() if value is not None}
    try:
        above_file = Settings(**given)
        from_file = _read_config(above_file.home / "config.toml")
        settings = Settings(**from_file | above_file.model_dump(exclude_unset=True))
        if settings.tools or settings.mcp:
            _refuse_code_from_dotenv(above_file, Settings(_env_file=None, **given))
        return settings
    except ValidationError as error:
        problem = error.errors()[0]
        name = ".".join(map(str, problem["loc"][: _NAMED_TO.get(str(problem["loc"][0]), 1)]))
        raise UsageError(f"The setting '{name}' is wrong: {problem['msg']}.") from None
    except SettingsError as error:
        raise UsageError(f"A setting in the environment is wrong: {error}.") from None


class _Platform(BaseSettings):
    model_config = Settings.model_config | {"env_prefix": ""}

    database_url: SecretStr | None = None


def with_platform_database(settings: Settings) -> tuple[Settings, str | None]:
    """For a server's commands: the settings with `DATABASE_URL`, and a line that says so. The
    others ignore it, since on a laptop it is most often some other program's."""
    if settings.database_url or not (url := _Platform().database_url):
        return settings, None
    if not is_postgresql_url(url):
        return settings, "DATABASE_URL is not a PostgreSQL URL, so it is ignored. Using SQLite."
    return settings.model_copy(update={"database_url": url}), (
        "Using PostgreSQL from DATABASE_URL. Other commands, such as `token` and `add`, need it "
        "in PLANLEARN_DATABASE_URL."
    )


def _refuse_code_from_dotenv(seen: Settings, without_dotenv: Settings) -> None:
    """A `.env` comes with whatever folder one is in, which may be a stranger's."""
    for name in ("home", "tools", "mcp"):
        if getattr(seen, name) != getattr(without_dotenv, name):
            raise UsageError(
                f"Tools run code, so a .env file cannot choose them, as PLANLEARN_{name.upper()} "
                "does in this folder's. If you trust it, set that in the environment itself."
            )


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
