"""The settings of single sign-on, by OpenID Connect."""

from typing import Self
from urllib.parse import urlsplit

from pydantic import BaseModel, ConfigDict, Field, SecretStr, field_validator, model_validator

from planlearn.config.outside import Domains, Names


class SignOn(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    issuer: str
    client_id: str
    client_secret: SecretStr | None = None
    public_url: str
    """Where browsers reach this server."""
    domains: Domains = []
    groups: Names = []
    user_claim: str = "email"
    groups_claim: str = "groups"
    scopes: Names = ["openid", "email", "profile"]
    hours: float = Field(default=8, gt=0, le=720)
    """How long a sign-in lasts, and so how long someone whom the provider removed keeps theirs."""

    @field_validator("issuer", "public_url")
    @classmethod
    def _protected(cls, url: str) -> str:
        parts = urlsplit(url)
        is_here = parts.scheme == "http" and parts.hostname in ("localhost", "127.0.0.1", "::1")
        if not (is_here or (parts.scheme == "https" and parts.hostname)):
            raise ValueError("the address must begin with https://, unless it is on this machine")
        return url.rstrip("/")

    @model_validator(mode="after")
    def _not_everyone(self) -> Self:
        if not (self.domains or self.groups):
            raise ValueError(
                "name the domains or groups to let in, or anyone with an account could"
            )
        return self
