"""Rich text as it would print, with nothing deleted, hidden or struck out."""

import re
from collections import defaultdict
from dataclasses import dataclass, field, replace

from planlearn.formats.draft import Cell, Draft
from planlearn.formats.equations import laid_out
from planlearn.formats.reading import Reading, UnreadableError
from planlearn.formats.symbols import raised, shown, tick_box
from planlearn.text.words import word_set

SIGNATURE = b"{\\rtf"

_PARAGRAPH, _ROW, _CELL, _HEADING = "\x1e\x1d\x1f\x1c"
_TOKEN = re.compile(
    rb"\\(?P<word>[a-zA-Z]+)(?P<number>-?\d{1,10})? ?"
    rb"|(?P<text>(?:\\'[0-9a-fA-F]{2}|\\[\\{}]|[^\\{}]++)++)|\\?(?P<mark>.)",
    re.DOTALL,
)
_MARKS = {"row": _ROW, "cell": _CELL, "nestcell": ", ", "line": "\n", "~": " ", "_": "-"}
_MARKS |= {"emdash": "—", "endash": "–", "bullet": "•", "lquote": "‘", "rquote": "’"}
_MARKS |= {"ldblquote": "“", "rdblquote": "”", "tab": " ", "emspace": " ", "enspace": " "}
_BREAKS = ("par", "sect", "page", "\n", "\r")
_UNSEEN = word_set("v deleted strike striked")
_MARGINS = word_set("header headerl headerr headerf footer footerl footerr footerf")
_EQUATION = word_set("moMath mf msSup msSub msSubSup mrad md mnum mden me msup msub mdeg")
_KEPT = word_set("fonttbl fldinst formfield footnote annotation shpinst") | _MARGINS | _EQUATION
_SKIPPED = word_set("* colortbl stylesheet info pict sp shprslt nonesttables mmathPict xe tc")
_CODE_PAGES = {77: 10000, 128: 932, 129: 949, 134: 936, 136: 950, 161: 1253, 162: 1254, 163: 1258}
_CODE_PAGES |= {177: 1255, 178: 1256, 186: 1257, 204: 1251, 222: 874, 238: 1250}


@dataclass
class _Group:
    """What lies between two braces. It starts with the settings of the group around it."""

    kind: str = ""
    """Set if its text is not simply more of that group's."""
    text: list[str] = field(default_factory=list)
    settings: dict[str, int] = field(default_factory=dict)


def read(content: bytes, name: str) -> Reading:
    if SIGNATURE not in content[:20]:
        raise UnreadableError("it is damaged, or not what its suffix says")
    parser, draft = _Parser(), Draft()
    text = parser.parse(content).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    for block in text.split(_PARAGRAPH):
        *rows, paragraph = block.split(_ROW)
        cells = (re.sub(rf"{_HEADING}\d", "", row).split(_CELL)[:-1] for row in rows)
        draft.table([list(map(Cell, row)) for row in cells])
        level = max(map(int, re.findall(rf"{_HEADING}(\d)", paragraph)), default=0)
        draft.paragraph(re.sub(rf"{_HEADING}\d|{_CELL}", "", paragraph).strip(), level)
    title = draft.title() or name
    for heading, texts in parser.asides.items():
        draft.appendix(heading, texts)
    return Reading([draft.document(title)])


class _Parser:
    def __init__(self) -> None:
        self.asides: dict[str, list[str]] = defaultdict(list)
        self._groups = [_Group()]
        self._fonts: dict[int, str] = defaultdict(str)
        self._charsets: dict[int, int] = {}
        self._box: dict[str, int] = {}
        self._stand_ins = 0
        """How many bytes still stand in for the last Unicode character."""

    def parse(self, content: bytes) -> str:
        at = 0
        while token := _TOKEN.match(content, at):
            at, word = token.end(), (token["word"] or token["mark"] or b"").decode("latin-1")
            if word == "bin":
                at += max(int(token["number"] or 0), 0)
            elif word == "{":
                outer = self._groups[-1]
                kind = "skipped" if outer.kind in ("skipped", "*") else ""
                self._groups.append(_Group(kind, outer.text, dict(outer.settings)))
            elif word == "}" and len(self._groups) > 1:
                self._stand_ins = 0
                self._close(self._groups.pop())
            elif word:
                self._obey(word, int(token["number"] or 1))
            else:
                self._say(self._decoded(token["text"]))
        return "".join(self._groups[0].text)

    def _obey(self, word: str, number: int) -> None:
        group = self._groups[-1]
        settings = group.settings
        if group.kind == "skipped":
            return
        if word in _KEPT or word in _SKIPPED:
            kind = word if word in _KEPT or word == "*" else "skipped"
            self._groups[-1] = replace(group, kind=kind, text=[])
        elif word == "u":
            self._say(chr(number % 0x10000))
            self._stand_ins = settings.get("uc", 1)
        elif word in _BREAKS:
            self._say(" " if settings.get("intbl") else _PARAGRAPH)
        elif word in ("row", "cell") or (word in _MARKS and not self._is_unseen()):
            group.text.append(_MARKS[word])
        elif word == "outlinelevel" and number < 9:
            group.text.append(f"{_HEADING}{max(number, 0) + 1}")
        elif word == "fcharset":
            self._charsets[settings.get("f", 0)] = number
        elif word.startswith("ff"):
            self._box[word] = number
        elif word in ("plain", "nosupersub", "pard"):
            ended = {
                "plain": (*_UNSEEN, "super", "f"),
                "nosupersub": ("super",),
                "pard": ("intbl",),
            }
            group.settings = {key: on for key, on in settings.items() if key not in ended[word]}
        else:
            settings[word] = number

    def _is_unseen(self) -> bool:
        return any(map(self._groups[-1].settings.get, _UNSEEN))

    def _decoded(self, written: bytes) -> str:
        def byte(found: re.Match[bytes]) -> bytes:
            return bytes.fromhex(found[1].decode()) if found[1] else found[2] or b""

        plain = re.sub(rb"\\'(..)|\\(.)|[\r\n]", byte, written)
        plain, self._stand_ins = plain[self._stand_ins :], max(self._stand_ins - len(plain), 0)
        settings = self._groups[-1].settings
        charset = self._charsets.get(settings.get("f", settings.get("deff", 0)), 0)
        page = _CODE_PAGES.get(charset) or settings.get("ansicpg") or 1252
        encoding = "latin-1" if charset == 2 else "mac_roman" if page == 10000 else f"cp{page}"
        return plain.decode(encoding, "replace")

    def _say(self, text: str) -> None:
        group = self._groups[-1]
        font = group.settings.get("f", group.settings.get("deff", 0))
        if group.kind in ("skipped", "*") or (self._is_unseen() and text != _PARAGRAPH):
            return
        if any(outer.kind == "fonttbl" for outer in self._groups[:4]):
            self._fonts[font] += text.rstrip(";")
            return
        if group.kind != "fldinst":
            text = shown(text, self._fonts[font])
        group.text.append(raised(text) if group.settings.get("super") else text)

    def _close(self, group: _Group) -> None:
        if group.text is (outer := self._groups[-1].text):
            return
        text = "".join(group.text)
        if group.kind in _EQUATION:
            outer.append(laid_out(group.kind[1:], list(filter(None, group.text)), {}))
        elif group.kind == "shpinst":
            outer.append(text)
        elif group.kind == "fldinst":
            outer.append(self._field(text))
        elif group.kind in ("footnote", "annotation", *_MARGINS):
            heading = {"footnote": "Footnotes", "annotation": "Comments"}.get(group.kind)
            self.asides[heading or "Page margins"].append(text)

    def _field(self, instruction: str) -> str:
        """What a field shows if it has no result of its own."""
        if symbol := re.search(r'SYMBOL (\d{1,5}) .*?\\f "([^"]+)', instruction):
            return shown(chr(int(symbol[1])), symbol[2])
        box, self._box = self._box, {}
        state = (
            box.get("ffdefres", 0) if box.get("ffres", 25) == 25 else box["ffres"]
        )  # 25 is unset.
        return tick_box(state == 1) if "FORMCHECKBOX" in instruction else ""
