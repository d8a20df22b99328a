"""Fonts that draw other characters than they store: an "m" in Symbol is μ."""

TICKED, UNTICKED = "☒", "☐"

_GREEK = "ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}~"
_SIGNS = "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…|—↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑"
_SYMBOL = {0x22: "∀", 0x24: "∃", 0x27: "∋", 0x2D: "−", 0x40: "≅", 0xF1: "⟩", 0xF2: "∫"}
_SYMBOL |= dict(enumerate(_GREEK, 0x41)) | dict(enumerate(_SIGNS, 0xA0))
_WINGDINGS = {
    "wingdings": dict.fromkeys(b"opqr\xa8", UNTICKED)
    | dict.fromkeys(b"x\xfd\xfe", TICKED)
    | {0xFB: "✗", 0xFC: "✓", 0xDF: "←", 0xE0: "→", 0xE7: "←", 0xE8: "→", 0x4A: "☺"},
    "wingdings2": dict.fromkeys(b"*\xa3", UNTICKED)
    | dict.fromkeys(b"QRST", TICKED)
    | {0x4F: "✗", 0x50: "✓"},
}


def shown(text: str, font: str) -> str:
    """Programs store such a character as its byte, or as that plus 0xF000. Any picture that says
    nothing is a bullet."""
    name = font.rpartition("+")[2].lower().replace(" ", "").removesuffix("-regular")
    if name in ("symbol", "symbolmt"):
        return "".join(_SYMBOL.get(_byte(letter), chr(_byte(letter))) for letter in text)
    if known := _WINGDINGS.get(name):
        codes = map(_byte, text)
        return "".join(known.get(code, "•" if 32 < code < 256 else chr(code)) for code in codes)
    return text


def is_private(letter: str) -> bool:
    """Whether it means nothing without its font."""
    return "\uf020" <= letter <= "\uf0ff"


def tick_box(is_ticked: bool) -> str:
    return TICKED if is_ticked else UNTICKED


def raised(text: str) -> str:
    """A power, or a footnote's number, must not become more digits of the figure before it."""
    return f"^{text}" if text.lstrip("-−–+")[:1].isdigit() else text


def _byte(letter: str) -> int:
    return ord(letter) - 0xF000 * is_private(letter)
