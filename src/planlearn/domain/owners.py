"""Whose a row is: a user's, or that of a scratch copy of their memory."""

import unicodedata

from planlearn.errors import UsageError

MAX_USER_CHARS = 200
SANDBOX_MARK = "\x1f"
"""Joins a user's name to that of a scratch copy of their memory. No user's own name has it."""


def check_user(name: str) -> str:
    has_controls = any(unicodedata.category(letter) in ("Cc", "Cs") for letter in name)
    if not name.strip() or len(name) > MAX_USER_CHARS or has_controls:
        raise UsageError(f"A user name is 1 to {MAX_USER_CHARS} printable characters.")
    return name


def real_owner(owner: str) -> str:
    """The user whose library a sandbox reads."""
    return owner.partition(SANDBOX_MARK)[0]
