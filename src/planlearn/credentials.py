"""Tells the files that hold keys and passwords, which a folder must not hand to a model."""

import re
from pathlib import PurePath

_LOOKED_AT = 10**6
"""Bytes. A key file is far smaller, and a pattern holds up all threads while it searches."""
_SETTINGS = re.compile(r"\.(?:json|ya?ml|toml|ini|cfg|conf|env|properties|xml|tfvars)")
_LISTS = ("", ".txt", ".csv", ".tsv", ".xlsx")
_NAME = (
    r"secrets?|credentials?|creds|passwords?|passwd|kubeconfig|service ?account"
    r"|(?:api|access|private|secret) ?keys?|(?:recovery|backup) codes"
)
_KEY = re.compile(
    # The key itself must follow, so that a manual that only names the format is still read.
    rb"PRIVATE KEY(?: BLOCK)?-----[\s\S]{0,200}?[A-Za-z0-9+/]{20}"
    rb"|\b(?:AKIA(?![A-Z0-9]*EXAMPLE)[A-Z0-9]{16}|gh[pousr]_\w{36}|github_pat_\w{40}"
    rb"|sk-(?:proj|ant)-[\w-]{30}|sk-[A-Za-z0-9]{32}|[sr]k_live_\w{20}|xox[abp]-\d[\w-]{20}"
    rb"|AIza[\w-]{35})"
)
_SETTING = re.compile(
    rb"""(?:^[ \t-]*|["'])[\w.-]{0,40}"""
    rb"(?:password|passwd|secret|(?:api|access|private|secret)[_-]?key|(?:access|auth|refresh)_token)"
    rb"""["']?[ \t]*[:=][ \t]*["']?(?=[^\s"']*\d)[^\s"'$<{][^\s"']{5}""",
    re.IGNORECASE | re.MULTILINE,
)


def is_secret(name: str, content: bytes) -> bool:
    """By its name, by a key of a known form, or in a settings file by a password that is set."""
    path, content = PurePath(name.lower()), content[:_LOOKED_AT]
    words = re.sub(r"[\W_]+", " ", path.stem).strip()
    if _SETTINGS.fullmatch(path.suffix):
        if re.search(rf"\b(?:{_NAME})\b|^token$", words) or _SETTING.search(content):
            return True
    elif path.suffix in _LISTS and re.fullmatch(_NAME, words):  # "password policy.txt" is none.
        return True
    return holds_a_key(content)


def holds_a_key(content: bytes) -> bool:
    return bool(_KEY.search(content))
