"""What proves who a caller is. Only a secret's digest is ever stored."""

import hashlib
import secrets
from dataclasses import dataclass
from datetime import datetime, timedelta

from planlearn.domain.record import Record

PREFIX = "pl_"
"""Lets a secret scanner, and our own logs, know a token by sight."""
SESSION_LASTS = timedelta(days=30)


class Token(Record):
    id: str
    user: str
    created_at: datetime


class NewToken(Token):
    token: str
    """The secret. It cannot be shown again."""


@dataclass(frozen=True)
class Credential:
    """A token, or a session that was opened with one, that has been checked."""

    owner: str
    token_id: str
    digest: str
    is_session: bool


def new_secret() -> str:
    return PREFIX + secrets.token_urlsafe(32)


def digest_of(secret: str) -> str:
    """A slow hash protects secrets that can be guessed. These are 256 random bits."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
