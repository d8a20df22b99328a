"""What calamine leaves out of a sheet: formats, errors and comments.

Without the formats, euros and dollars would be added up. Without the errors, a sum would be short.
"""

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import product

from lxml import etree

from planlearn.formats.package import COMPOUND_FILE, Package
from planlearn.text.units import currency_in

UNSAVED = "#UNSAVED!"
"""In place of a formula whose result is not in the file."""

_BUILT_IN = {"9": "%", "10": "%"}
_THREAD = re.compile(r"\A\[Threaded comment\].*?\nComment:", re.DOTALL)

Place = tuple[int, int]
"""A row, from 1, and a column, from 0."""


@dataclass
class Details:
    marks: dict[Place, str] = field(default_factory=dict)
    """What a format adds to a number: a currency, a percent sign, or leading zeros."""
    errors: dict[Place, str] = field(default_factory=dict)
    comments: dict[Place, str] = field(default_factory=dict)


def details_in(content: bytes) -> dict[str, Details]:
    """For each sheet, by its name."""
    if content.startswith(COMPOUND_FILE):
        return dict(_of_xls(content))
    package = Package(content)
    return dict(_of_ods(package) if "content.xml" in package else _of_xlsx(package))


def _mark(code: str) -> str:
    if re.search(r"\[\$\$-(?:409|en-US)\]", code):
        return "USD"
    code = re.sub(r"\[\$([^-\]]*)[^\]]*\]", r"\1", code)  # [$€-407] is a euro, and [$-409] nothing.
    if re.fullmatch("00+", code):
        return code
    return "%" if "%" in re.sub(r'"[^"]*"|[\\_].', "", code) else currency_in(code)


def _of_xlsx(package: Package) -> Iterator[tuple[str, Details]]:
    main = package.main_part
    if not main.endswith(".xml"):
        return
    book, parts, marks = package.xml(main), package.links(main), list[str]()
    for styles in package.linked(main, "styles"):
        own = {
            one.get("numFmtId", ""): _mark(one.get("formatCode", ""))
            for one in styles.iter("numFmt")
        }
        formats = _BUILT_IN | own
        marks = [formats.get(xf.get("numFmtId", ""), "") for xf in styles.iterfind("cellXfs/xf")]
    by_style = {str(number): mark for number, mark in enumerate(marks) if mark}
    is_stale = bool(book.xpath("calcPr[@fullCalcOnLoad='1' or @fullCalcOnLoad='true']"))
    for sheet in book.iter("sheet"):
        part = parts[sheet.get("r-id", "")]
        details = _cell_details(package.content(part), by_style, is_stale)
        for root in package.linked(part, "comments"):
            for comment in root.iter("comment"):
                said = "".join(comment.xpath(".//t/text()"))
                details.comments[_place(comment.get("ref", ""))] = _THREAD.sub("", said)
        yield sheet.get("name", ""), details


def _cell_details(sheet: bytes, by_style: dict[str, str], is_stale: bool) -> Details:
    """A program that cannot work formulas out saves no results, or zeros and `is_stale`."""
    details, results = Details(), dict[Place, str]()
    if not by_style and not re.search(rb"""t=["']e["']|[<:]f[ >/]""", sheet):
        return details
    for _, row in etree.iterparse(io.BytesIO(sheet), tag="{*}row", resolve_entities=False):
        for cell in row:
            kind, mark = cell.get("t"), by_style.get(cell.get("s", ""))
            if mark:
                details.marks[_place(cell.get("r", ""))] = mark
            is_a_formula = len(cell) and str(cell[0].tag).endswith("}f")
            if kind == "e":
                details.errors[_place(cell.get("r", ""))] = cell.findtext("{*}v") or UNSAVED
            elif is_a_formula and (cell.findtext("{*}v") or kind not in ("str", "inlineStr")):
                results[_place(cell.get("r", ""))] = cell.findtext("{*}v") or ""
        row.clear()
    are_zeros = is_stale and set(results.values()) == {"0"}
    details.errors |= {place: UNSAVED for place, text in results.items() if are_zeros or not text}
    return details


def _place(reference: str) -> Place:
    letters = reference.rstrip("0123456789")
    column = sum((ord(letter) - 64) * 26**power for power, letter in enumerate(letters[::-1]))
    return int(reference[len(letters) :] or 0), column - 1


def name_of(place: Place) -> str:
    from xlrd import cellname

    return str(cellname(place[0] - 1, place[1]))


def _of_xls(content: bytes) -> Iterator[tuple[str, Details]]:
    import xlrd

    book = xlrd.open_workbook(
        file_contents=content,
        formatting_info=True,
        ignore_workbook_corruption=True,
        logfile=io.StringIO(),
    )
    marks = [_mark(book.format_map[xf.format_key].format_str or "") for xf in book.xf_list]
    for sheet in book.sheets():
        notes = sheet.cell_note_map.items()
        details = Details(comments={(row + 1, at): note.text for (row, at), note in notes})
        for number, row in enumerate(sheet.get_rows(), start=1):
            for at, cell in enumerate(row):
                if cell.ctype == xlrd.XL_CELL_ERROR:
                    details.errors[number, at] = xlrd.error_text_from_code[cell.value]
                elif mark := marks[cell.xf_index]:
                    details.marks[number, at] = mark
        yield sheet.name, details


def _of_ods(package: Package) -> Iterator[tuple[str, Details]]:
    for sheet in package.xml("content.xml").iterfind("body/spreadsheet/table"):
        details, number = Details(), 1
        for row in sheet.iter("table-row"):
            rows, at = range(number, number + int(row.get("number-rows-repeated", 1))), 0
            for cell in row:
                columns = range(at, at + int(cell.get("number-columns-repeated", 1)))
                if len(cell) or cell.get("value-type") or cell.get("formula"):
                    for place in product(rows, columns):
                        _note_ods_cell(cell, place, details)
                at = columns.stop
            number = rows.stop
        yield sheet.get("name", ""), details


def _note_ods_cell(cell: etree._Element, place: Place, details: Details) -> None:
    kind, shown = cell.get("value-type"), "".join(cell.xpath("p//text()"))
    zeros = "0" * len(shown) if re.fullmatch(r"0\d+", shown) else ""
    if mark := "%" if kind == "percentage" else cell.get("currency") or currency_in(shown) or zeros:
        details.marks[place] = mark
    if kind == "error" or (cell.get("formula") and not kind and cell.find("p") is None):
        details.errors[place] = shown if shown.startswith("#") else "#VALUE!" if kind else UNSAVED
    if said := " ".join(cell.xpath("annotation/p//text()")):
        details.comments[place] = said
