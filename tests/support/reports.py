"""Fictional yearly reports, and what a model says of their tables."""

import re

from tests.support.plans import written

LUMO = """# Lumo Ferries annual report 2031

A fictional example. Lumo Ferries employs 412 people.

## Position at the year's end

(In millions, except amounts for each ticket)

| | 2031 | 2030 |
|---|---|---|
| Fuel in store | $ 120 | $ 100 |
| Vessels | 4,880 | 4,500 |
| All that is owned | 5,000 | 4,600 |
| Bills unpaid | 1,174 | 1,587 |

## Results

(In millions, except amounts for each ticket)

| | 2031 | 2030 |
|---|---|---|
| Fares | $ 3,215.4 | $ 2,800.0 |
| Surplus (deficit) | (64.3) | 140.0 |
| Surplus for each ticket | (0.57) | 1.25 |
| Seats filled | 80% | 75% |

## Money in and out

(In millions)

| | 2031 | 2030 |
|---|---|---|
| Fuel in store | $ (20) | $ 15 |
| Paid to members | (389) | (353) |
| Vessels bought | (700) | (650) |
"""

ARKO = """# Arko Lines annual report 2029

A fictional example.

## Position at the year's end

(In thousands)

| | 2029 | 2028 |
|---|---|---|
| Vessels | € 900 | € 700 |
| All that is owned | 1,100 | 900 |

## Results

(In thousands)

| | 2029 | 2028 |
|---|---|---|
| Takings | € 2,000 | € 1,600 |
| Fares refunded | 30 | 25 |
| Surplus (deficit) | 100 | 90 |
"""
REPORTS = {"lumo.md": LUMO, "arko.md": ARKO}
LINES = {
    "fares": "Fares|Takings",
    "assets": "All that is owned",
    "payouts": "Paid to members",
    "surplus": r"Surplus \(deficit\)",
    "ticket surplus": "Surplus for each ticket",
}
KINDS = {"payouts": "paid", "ticket surplus": "each"}


def figure(about, formula, unit="", decimals=None):
    return {"figure": {"about": about, "formula": formula, "unit": unit, "decimals": decimals}}


def pointers(call):
    """A strong model's: the first row that it knows the figure by, under the figure's year."""
    tables, cells = re.findall(r"<table .*?</table>", call.prompt, re.DOTALL), []
    for number, words, year in re.findall(
        r"^Figure (\d+): (.*?), (\d+)", call.prompt, re.MULTILINE
    ):
        for place, table in enumerate(tables, start=1):
            row = re.search(rf"^(\d+)\. (?i:{LINES.get(words, words)}) \|", table, re.MULTILINE)
            if row and (column := re.search(rf"\((\d+)\) {year}", table)):
                where = {"table": place, "row": int(row[1]), "column": int(column[1])}
                cells.append({"figure": int(number), "kind": KINDS.get(words, "total"), **where})
                break
    return {"cells": cells}


def affirmed(call):
    """A small model's: whether a line is the figure."""
    asked = re.fullmatch(r"Wanted: (.*)\nLine: (.*)", call.prompt)
    is_it = not asked or re.fullmatch(LINES.get(asked[1], asked[1]), asked[2], re.IGNORECASE)
    return {"answer": "yes" if is_it else "no"}


def line_kind(call):
    kinds = (kind for words, kind in KINDS.items() if LINES[words] in call.prompt)
    return {"answer": next(kinds, "result")}


def other_name(call):
    return {"answer": LINES.get(call.prompt, "Something else").rpartition("|")[2]}


def script(model, *calls):
    """For either size of model. A strong one plans these calls."""
    model.replies |= {
        "Pointers": pointers,
        "Affirmed": affirmed,
        "LineName": other_name,
        "LineKind": line_kind,
    }
    if calls:
        model.replies["WrittenPlan"] = [written(*calls), {"steps": [], "answer_from": []}]
