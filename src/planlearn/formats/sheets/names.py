"""Names that SQL takes without quotes."""

import re
import unicodedata
from collections.abc import Container

from planlearn.text.words import word_set

MAX_NAME_CHARS = 60

_RESERVED = word_set(
    """all analyse analyze and anti any array as asc asof asymmetric at authorization binary both by
    case cast check collate collation column columns concurrently constraint create cross default
    deferrable desc describe distinct do else end except false fetch for foreign freeze from full
    generated glob group having ilike in initially inner intersect into is isnull join lambda
    lateral leading left like limit map natural not notnull null offset on only or order outer
    overlaps pivot pivot_longer pivot_wider placing positional primary qualify references returning
    right rowid select semi show similar some source_file struct summarize symmetric table
    tablesample then to trailing true try_cast tuple union unique unpack unpivot using variadic
    verbose when where window with"""
)


def sql_name(text: str, fallback: str, taken: Container[str] = ()) -> str:
    """ "Payment Date" is payment_date, "2024" is _2024, and "Group" is group_."""
    text = (
        unicodedata.normalize("NFKC", text).lower().replace("%", " percent ").replace("#", " no ")
    )
    letters = (letter if unicodedata.category(letter)[0] in "LMN" else " " for letter in text)
    name = "_".join("".join(letters).split())[:MAX_NAME_CHARS] or fallback
    name = re.sub(r"^(?=\d)", "_", name) + "_" * (name in _RESERVED)
    free, number = name, 1
    while free in taken:
        number += 1
        free = f"{name.rstrip('_')}_{number}"
    return free


def literal(text: str) -> str:
    """For the statements that take no parameters. Never for a value from a task."""
    return "'" + text.replace("'", "''") + "'"
