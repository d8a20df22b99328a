"""Which encoding some bytes are text in."""

import codecs
import re

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
_MEANT = {"iso8859-1": "cp1252", "iso8859-9": "cp1254", "shift_jis": "cp932", "euc_kr": "cp949"}
_MEANT |= {"gb2312": "gb18030", "gbk": "gb18030"}
"""Programs declare the standard, and write the larger encoding that Windows has for it."""
_LOOK_WESTERN = (
    (("cp1250", "iso8859-2"), "ł", "ąćęłńóśźż"),
    (("cp1250", "iso8859-2"), "ý", "áäčďéěíĺľňóôŕřšťúůýž"),
    (("cp1250",), "ő", "áéíóöőúüű"),
    (("cp1254",), "ı", "âçğıîöşûüİ"),
)
"""Polish, Czech or Slovak, Hungarian and Turkish: a telling letter, and all that each has."""


def encoding_of(content: bytes, declared: str | None) -> str | None:
    if marked := next((name for mark, name in _MARKS if content.startswith(mark)), None):
        return marked
    sample = content[:100_000]
    if b"\x1b$B" in sample and _decodes(content, "iso2022_jp_ext"):
        return "iso2022_jp_ext"
    mostly_nul = sample.count(0) > len(sample) // 5
    if not mostly_nul and _is_utf8(content):
        return "utf-8"
    if declared and _decodes(b"a", declared):
        name = codecs.lookup(declared).name
        if _decodes(content, meant := _MEANT.get(name, name)):
            return meant
    # Detectors mistake Western text for Baltic or Czech. In it, accented letters stand alone.
    high = re.findall(rb"[\x80-\xff]+", sample)
    alone = sum(len(run) > 2 for run in high) <= len(high) // 10
    is_latin = alone and sum(map(len, high)) < len(sample) / 4
    if is_latin and not re.search(rb"[\0-\x08]", sample):
        fitting = (
            name for name in (_central(sample), "cp1252") if name and _decodes(content, name)
        )
        if latin := next(fitting, None):
            return latin
    from charset_normalizer import from_bytes

    guess = from_bytes(content).best()
    return None if guess is None else guess.encoding


def _is_utf8(content: bytes) -> bool:
    """A stray byte does not make a file something else: other encodings are rarely valid UTF-8."""
    text = content.decode("utf-8", "replace")
    broken = text.count("\ufffd")
    return not broken or broken <= (len(text) - len(text.encode("ascii", "ignore")) - broken) / 2


def _central(sample: bytes) -> str | None:
    """The encoding in which all the accented letters are those of one of these languages."""
    for names, telling, alphabet in _LOOK_WESTERN:
        for name in names:
            found = set(sample.decode(name, "replace")) - set("„“”‘’–—…•€°§\xa0")
            letters = {letter for letter in found if not letter.isascii()}
            if (
                telling in letters
                and len(letters) > 3
                and letters <= set(alphabet + alphabet.upper())
            ):
                return name
    return None


def _decodes(content: bytes, encoding: str) -> bool:
    try:
        content.decode(encoding)
    except (ValueError, LookupError):
        return False
    return True
