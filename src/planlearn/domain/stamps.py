"""The id and the time that a new record gets."""

import secrets
from datetime import UTC, datetime


def new_id() -> str:
    return secrets.token_hex(8)


def now() -> datetime:
    return datetime.now(UTC)
