"""The address of an OpenAI-compatible server, and the key to it."""

import ipaddress
import re
from dataclasses import dataclass
from urllib.parse import urlsplit

from pydantic import SecretStr

from planlearn.errors import UsageError

OPENAI_URL = "https://api.openai.com/v1"
OLLAMA_PORT = 11434


def is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return False


def check_key(key: SecretStr | None) -> None:
    """A key goes into a header, and the HTTP library would quote a malformed one in its error."""
    if key and not re.fullmatch(r"[!-~]{1,500}", key.get_secret_value()):
        raise UsageError("The API key has a space or a character that no key has, or is too long.")


@dataclass(frozen=True)
class Endpoint:
    url: str
    key: SecretStr | None = None
    free: bool = False

    def __post_init__(self) -> None:
        try:
            parts = urlsplit(self.url)
            valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            valid = False
        if not valid:
            raise UsageError("The model server's address must look like http://HOST:PORT/v1.")
        check_key(self.key)

    @classmethod
    def ollama(cls, host: str) -> "Endpoint":
        """`host` as OLLAMA_HOST has it: the scheme and the port are optional."""
        if "://" not in host:
            host = f"http://{host}" + ("" if ":" in host.rpartition("]")[2] else f":{OLLAMA_PORT}")
        return cls(host.replace("//0.0.0.0", "//127.0.0.1").rstrip("/") + "/v1", free=True)

    @property
    def on_this_machine(self) -> bool:
        return is_loopback(urlsplit(self.url).hostname)

    @property
    def remote_host(self) -> str | None:
        return None if self.on_this_machine else urlsplit(self.url).hostname

    @property
    def address(self) -> tuple[str, int]:
        parts = urlsplit(self.url)
        return parts.hostname or "", parts.port or (443 if parts.scheme == "https" else 80)

    def __str__(self) -> str:
        """The host and port, without any password that the URL holds."""
        return urlsplit(self.url).netloc.rpartition("@")[2]
