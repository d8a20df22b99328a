"""Words in scripts where spaces do not find them: those of East and South-East Asia, and Arabic."""

import re
from itertools import pairwise
from unicodedata import category, normalize

_FORMS = re.compile("[\u1100-\u11ff\u2f00-\u2fdf\ufb00-\ufdff\ufe70-\ufefc]+")
_WIDTHS = re.compile("[\uff01-\uffef]+|.[\u3099\u309a]")
_UNSPACED = re.compile(
    "[\u3005\u3041-\u30fa\u30fc\u3400-\u9fff\uac00-\ud7a3\uf900-\ufaff\U00020000-\U0003134f"
    "\u0e01-\u0e3a\u0e40-\u0e4e\u0e81-\u0ece\u1000-\u103f\u1780-\u17d3]+"  # Thai to Khmer.
)
_MARKS = "".join(mark for mark in map(chr, range(0xE01, 0x17D4)) if category(mark)[0] == "M")
_LETTER = re.compile(f".[{_MARKS}]*")
_ARABIC_WORD = re.compile("[\u0621-\u0669\u066e-\u06d3\u06f0-\u06f9]+")
_ARABIC_SPELLINGS = str.maketrans(
    "أإآٱىیئةکؤ٠١٢٣٤٥٦٧٨٩۰۱۲۳۴۵۶۷۸۹",
    "اااايييهكو01234567890123456789",
    "".join(map(chr, [0x640, 0x670, *range(0x64B, 0x660)])),  # Vowel marks, and the stretcher.
)
_ARABIC_PREFIX = re.compile("^(?:[وف]?(?:[بك]?ال|لل)(?=..)|و(?=...))")
_ARABIC_SUFFIX = re.compile("(?<=...)(?:ها|ان|ات|ون|ين|يه|ه|ي)$")


def plain_forms(text: str) -> str:
    """Ligatures and the shapes that letters take in print, as the letters that people type."""
    return _FORMS.sub(_normal, text)


def spaced(text: str, *, singles: bool = False) -> str:
    """The text with each unspaced run as its overlapping pairs of characters, and each Arabic
    word without its article, ending and vowels. Other text is left as it is.

    `singles` adds each character too, so that an index can be searched for a word of one.
    """
    if text.isascii():
        return text

    def pairs(found: re.Match[str]) -> str:
        run = _LETTER.findall(found[0])
        twos = list(map("".join, pairwise(run)))
        return f" {' '.join([*twos, *run] if singles or not twos else twos)} "

    text = _WIDTHS.sub(_normal, plain_forms(text))
    return _ARABIC_WORD.sub(_light_stem, _UNSPACED.sub(pairs, text))


def _normal(found: re.Match[str]) -> str:
    return normalize("NFKC", found[0])


def _light_stem(found: re.Match[str]) -> str:
    return _ARABIC_SUFFIX.sub("", _ARABIC_PREFIX.sub("", found[0].translate(_ARABIC_SPELLINGS)))
