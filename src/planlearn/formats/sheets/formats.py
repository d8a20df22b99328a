"""What an XLSX cell's format adds to its number: a currency, a percent sign, or leading zeros.

Calamine gives only the number, and without these, euros and dollars would be added up.
"""

import io
import re
from collections.abc import Iterator
from zipfile import ZipFile, is_zipfile

from lxml import etree

from planlearn.text.units import currency_in

_BUILT_IN = {"9": "%", "10": "%"}

Marks = dict[tuple[int, int], str]
"""By row, from 1, and column, from 0."""


def marks_in(content: bytes, sheet: str) -> Marks:
    if not is_zipfile(io.BytesIO(content)):
        return {}
    with ZipFile(io.BytesIO(content)) as package:
        if not {"xl/styles.xml", "xl/workbook.xml"} <= set(package.namelist()):
            return {}
        formats = _BUILT_IN | {
            one.get("numFmtId", ""): _mark(one.get("formatCode", ""))
            for one in _each(package, "styles.xml", "numFmt")
        }
        styles = [
            formats.get(style.get("numFmtId", ""), "")
            for group in _each(package, "styles.xml", "cellXfs")
            for style in group
        ]
        by_style = {str(number): mark for number, mark in enumerate(styles) if mark}
        rows = _each(package, _part(package, sheet), "row") if by_style else []
        return {
            _place(cell.get("r", "")): by_style[style]
            for row in rows
            for cell in row
            if (style := cell.get("s", "")) in by_style
        }


def marked(value: float, mark: str) -> str:
    """A spreadsheet keeps 15 digits. The rest is the noise of binary."""
    if mark.isdigit():
        return f"{value:0{len(mark)}.15g}"
    return f"{value * 100:.15g}%" if mark == "%" else f"{value:.15g} {mark}".rstrip()


def _mark(code: str) -> str:
    code = re.sub(r"\[\$([^-\]]*)[^\]]*\]", r"\1", code)  # [$€-407] is a euro, and [$-409] nothing.
    if re.fullmatch("00+", code):
        return code
    return "%" if "%" in re.sub(r'"[^"]*"|[\\_].', "", code) else currency_in(code)


def _part(package: ZipFile, sheet: str) -> str:
    targets = {
        link.get("Id"): link.get("Target", "")
        for link in _each(package, "_rels/workbook.xml.rels", "Relationship")
    }
    return next(
        targets[value].removeprefix("/xl/")
        for entry in _each(package, "workbook.xml", "sheet")
        for name, value in entry.items()
        if entry.get("name") == sheet and name.endswith("}id")
    )


def _each(package: ZipFile, part: str, tag: str) -> Iterator[etree._Element]:
    with package.open(f"xl/{part}") as file:
        for _, element in etree.iterparse(file, tag=f"{{*}}{tag}", resolve_entities=False):
            yield element
            element.clear()


def _place(reference: str) -> tuple[int, int]:
    letters = reference.rstrip("0123456789")
    column = sum((ord(letter) - 64) * 26**power for power, letter in enumerate(letters[::-1]))
    return int(reference[len(letters) :] or 0), column - 1
