"""The types of the settings that reach beyond the library: the web, and tool servers."""

import re
from ipaddress import ip_network
from typing import Annotated, Self
from urllib.parse import urlsplit

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    SecretStr,
    model_validator,
)
from pydantic_settings import NoDecode

TOOL_SECONDS = 30.0


def is_url(text: str) -> bool:
    return text.lower().startswith(("http://", "https://"))


def _listed(value: object) -> object:
    return re.findall(r"[^\s,]+", value) if isinstance(value, str) else value


def _domain(name: str) -> str:
    bare = name.lower().removeprefix("*").strip(".")
    if not re.fullmatch(r"[\w-]+(?:\.[\w-]+)*", bare):
        raise ValueError(f"'{name}' is not a domain; write it as in example.org")
    return bare


def _network(name: str) -> str:
    try:
        return str(ip_network(name, strict=False))
    except ValueError:
        raise ValueError(f"'{name}' is not an address or a network, as 10.1.0.0/16 is") from None


def _address(url: SecretStr) -> SecretStr:
    try:
        parts = urlsplit(url.get_secret_value())
        valid = is_url(parts.geturl()) and parts.hostname and parts.port != 0
    except ValueError:
        valid = False
    if not valid:
        raise ValueError("an address looks like http://HOST:PORT/PATH")
    return url


def _key(key: SecretStr) -> SecretStr:
    if not re.fullmatch(r"[!-~]+", key.get_secret_value()):
        raise ValueError("it has a space, or a character that no key has")
    return key


def _contact(contact: str) -> str:
    if not re.fullmatch(r"[ -'*-~]{3,200}", contact):
        raise ValueError("it is a web or mail address, in ASCII and with no parentheses")
    return contact


# In the environment, a list is written with commas.
Names = Annotated[list[str], NoDecode, BeforeValidator(_listed)]
Domains = Annotated[
    list[Annotated[str, AfterValidator(_domain)]], NoDecode, BeforeValidator(_listed)
]
Networks = Annotated[
    list[Annotated[str, AfterValidator(_network)]], NoDecode, BeforeValidator(_listed)
]
Address = Annotated[SecretStr, AfterValidator(_address)]
"""A secret, since it can hold a password or a key."""
Contact = Annotated[str, AfterValidator(_contact)]
Key = Annotated[SecretStr, AfterValidator(_key)]


class McpServer(BaseModel):
    model_config = ConfigDict(extra="forbid")

    command: str | None = None
    args: list[str] = []
    env: dict[str, SecretStr] = {}
    url: Address | None = None
    headers: dict[str, SecretStr] = {}
    read_only: list[str] = []
    """The operator vouches that these change nothing. A call of any other waits for approval."""
    timeout_seconds: float = Field(default=TOOL_SECONDS, gt=0)

    @model_validator(mode="after")
    def _one_transport(self) -> Self:
        if bool(self.command) == bool(self.url):
            raise ValueError("a server has either a command or a url")
        if (self.url and (self.args or self.env)) or (self.command and self.headers):
            raise ValueError("args and env go with a command, and headers with a url")
        return self

    @property
    def host(self) -> str | None:
        return urlsplit(self.url.get_secret_value()).hostname if self.url else None
