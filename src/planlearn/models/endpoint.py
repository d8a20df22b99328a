"""The address of a model's server, and the key to it."""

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

    def __post_init__(self) -> None:
        try:
            parts = urlsplit(self.url)
            valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            valid = False
        if not valid:
            raise UsageError("The model server's address must look like http://HOST:PORT/v1.")
        if self.is_azure_deployment and "api-version=" not in parts.query:
            raise UsageError("The address of an Azure deployment must end in ?api-version=DATE.")
        check_key(self.key)

    @classmethod
    def ollama(cls, host: str) -> "Endpoint":
        """`host` as OLLAMA_HOST has it: the scheme and the port are optional."""
        if "://" not in host:
            host = f"http://{host}" + ("" if ":" in host.rpartition("]")[2] else f":{OLLAMA_PORT}")
        return cls(host.replace("//0.0.0.0", "//127.0.0.1").rstrip("/") + "/v1")

    def at(self, path: str, *, beside_v1: bool = False) -> str:
        """Azure's portal gives the address of the chat itself, with a query that must stay."""
        parts = urlsplit(self.url)
        base = parts.path.rstrip("/").removesuffix("/chat/completions")
        return parts._replace(path=f"{base.removesuffix('/v1' * beside_v1)}/{path}").geturl()

    @property
    def is_azure_deployment(self) -> bool:
        return "/openai/deployments/" in self.url

    @property
    def on_this_machine(self) -> bool:
        return is_loopback(self.address[0])

    @property
    def is_private(self) -> bool:
        """Whether it is on this machine or its network, going by the address alone."""
        host = self.address[0]
        try:
            return not ipaddress.ip_address(host).is_global
        except ValueError:
            return "." not in host or host.endswith((".local", ".lan", ".internal", ".home.arpa"))

    @property
    def destination(self) -> str:
        """Where text is sent. A port of this machine is named too, as it may be a gateway."""
        return str(self) if self.on_this_machine else self.address[0]

    @property
    def address(self) -> tuple[str, int]:
        parts = urlsplit(self.url)
        return parts.hostname or "", parts.port or (443 if parts.scheme == "https" else 80)

    def __str__(self) -> str:
        """The host and port, without any password that the URL holds."""
        return urlsplit(self.url).netloc.rpartition("@")[2]
