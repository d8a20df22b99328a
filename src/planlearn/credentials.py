"""Tells the files that hold keys and passwords, which a folder must not hand to a model."""

import re
from pathlib import PurePath

_LOOKED_AT = 10**6
"""Bytes. A key file is far smaller, and a pattern holds up all threads while it searches."""
_SETTINGS = re.compile(r"\.(?:json|ya?ml|toml|ini|cfg|conf|env|properties|xml|tfvars)")
_LISTS = ("", ".txt", ".csv", ".tsv", ".xlsx", ".xls", ".ods")
_PROSE = (".txt", ".text", ".md", ".markdown", ".mdx", ".rst", ".adoc", ".asciidoc", ".tex")
_WRAPPED = re.compile(
    r"\.(?:pdf|doc[xm]|odt|rtf|pp[st][xm]|epub|x?html?|mht(?:ml)?|eml|mbox|zip|xls[xm]?|ods)"
)
"""Their bytes are more than their text, and only the text goes to a model."""
_CODES = r"(?:recovery|backup) codes"
_NAME = (
    r"(?<!trade )secrets?|credentials?|creds|passwords?|passwd|kubeconfig|service ?account"
    rf"|(?:api|access|private|secret) ?keys?|{_CODES}"
)
_SAYS_NOTHING = re.compile(r"\b(?:\d+|my|old|new|copy|export|list)\b")
_KEY = re.compile(
    # The key itself must follow, so that a manual that only names the format is still read.
    rb"PRIVATE KEY(?: BLOCK)?-----[\s\S]{0,200}?[A-Za-z0-9+/]{20}"
    rb"|\b(?:AKIA(?![A-Z0-9]*EXAMPLE)[A-Z0-9]{16}|gh[pousr]_\w{36}|github_pat_\w{40}"
    rb"|sk-(?:proj|ant)-[\w-]{30}|sk-[A-Za-z0-9]{32}|[sr]k_live_\w{20}|xox[abp]-\d[\w-]{20}"
    rb"|AIza[\w-]{35})"
)
_FIELD = (
    rb"[\w.-]{0,40}(?:password|passwd|pwd|[_.-]pass|secret|(?:api|access|private|secret)[_-]?key"
    rb"|(?:access|api|auth|refresh)[_-]?token)"
)
_VALUE = rb"(?!(?:null|none|true|false|string|password)\b)[^\s\"'$<{\[%*#!|>,][^\s\"']"
_SETTING = re.compile(
    rb"""(?:^[ \t-]*%b[ \t]*[:=]|["';]%b(?:["'][ \t]*:|=)|<%b>)[ \t]*["']?%b"""
    % (_FIELD, _FIELD, _FIELD, _VALUE),
    re.IGNORECASE | re.MULTILINE,
)
_ASSIGNED = re.compile(
    rb"""^[ \t]*(?:\w+ )?["']?%b["']?[ \t]*[:=][ \t]*["']%b""" % (_FIELD, _VALUE),
    re.IGNORECASE | re.MULTILINE,
)
_LOGIN = rb"""(?i)://[\w.%+-]*:(?![$<{\[%*]|(?:password|pass)@)[^\s/@,;"']+@"""
_COLUMN = re.compile(rb'(?i)(?:.*[,;\t])?"?(?:login_)?password"?(?:[,;\t]|\r?\n)')


def is_secret(name: str, content: bytes) -> bool:
    """By its name, or by what a plain file holds. Give any file's text to `holds_a_key` too."""
    path, content = PurePath(name.lower()), content[:_LOOKED_AT]
    suffix = path.suffix
    words = " ".join(_SAYS_NOTHING.sub("", re.sub(r"[\W_]+", " ", path.stem)).split())
    if _SETTINGS.fullmatch(suffix):
        is_named = re.search(rf"\b(?:{_NAME})\b|^token$", words)
        return bool(
            is_named or _SETTING.search(content) or re.search(_LOGIN, content)
        ) or holds_a_key(content)
    if suffix in _LISTS or not _WRAPPED.fullmatch(suffix):
        # "Password policy" is none, nor are "How to choose passwords" and "reset_password.py".
        found = re.fullmatch(rf"(\w+ ){{0,2}}(?:{_NAME})|.*{_CODES}.*", words)
        if found and (suffix in _LISTS or words.endswith("s") or not found[1]):
            return True
    if _WRAPPED.fullmatch(suffix):
        return bool(re.fullmatch(rf"passwords|(?:\w+ )?{_CODES}", words))
    if suffix in (".csv", ".tsv") and _COLUMN.match(content):
        return True
    if suffix in _PROSE:  # A manual has examples.
        is_set = re.search(_LOGIN + rb"(?!localhost|127\.|host\b|[\w.]*example)", content)
    else:
        is_set = re.search(_LOGIN, content) or _ASSIGNED.search(content)
    return bool(is_set) or holds_a_key(content)


def holds_a_key(content: bytes) -> bool:
    return bool(_KEY.search(content))
