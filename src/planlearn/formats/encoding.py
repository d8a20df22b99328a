"""Which encoding some bytes are text in."""

import codecs
from contextlib import suppress

WESTERN_PRIOR = 1.4
"""A few lines say little, and Windows-1252 is by far the commonest: £5 is seldom Ł5."""

_RARE = ["mac-latin2", "mac-iceland", "mac-turkish", "mac-greek", "mac-cyrillic"]
_MEANT = {"iso8859-1": "cp1252", "iso8859-9": "cp1254", "shift_jis": "cp932", "euc_kr": "cp949"}
_MEANT |= {"gb2312": "gb18030", "gbk": "gb18030"}
"""Programs declare the standard, and write the larger encoding that Windows has for it."""


def encoding_of(content: bytes, declared: str | None) -> str | None:
    from chardet import EncodingEra, detect_all

    guesses = detect_all(
        content,
        ignore_threshold=True,
        encoding_era=EncodingEra.MODERN_WEB | EncodingEra.LEGACY_MAC,
        exclude_encodings=_RARE,
        max_bytes=len(content) + 1,
        prefer_superset=True,
    )
    best = max(
        guesses,
        key=lambda one: one["confidence"] * WESTERN_PRIOR ** (one["encoding"] == "Windows-1252"),
    )["encoding"]
    if declared and not (best or "").lower().startswith("utf"):  # Pages are saved again as Unicode.
        with suppress(ValueError, LookupError):
            b"a".decode(declared)  # UTF-16 would have been detected.
            name = codecs.lookup(declared).name
            content.decode(meant := _MEANT.get(name, name))
            return meant
    return best
