"""A generated table loads to the same values however it was saved."""

import csv
import io
from datetime import date
from decimal import Decimal

import duckdb
from hypothesis import given, settings
from hypothesis import strategies as st

from planlearn import formats
from tests.support.sheets import ods, xls, xlsx

HEADINGS = ["Supplier", "Paid on", "Code", "Quantity", "Amount"]
NAMES = ["Acme", "Müller & Söhne", "Bolt, Nut; Co", 'The "Best"', "Total Energies", "Zoë's"]
# Its day, its code and its cents settle what the other rows may leave open.
TELLING = ["Corvo", date(2025, 3, 28), "00123", 7, Decimal("1234.56")]
SEEDED = settings(derandomize=True, deadline=None, database=None)

row = st.tuples(
    st.sampled_from(NAMES),
    st.dates(date(1990, 1, 1), date(2030, 1, 1)),
    st.integers(0, 99_999).map("{:05}".format),
    st.none() | st.integers(0, 5_000_000),
    st.integers(-(10**9), 10**9).map(lambda cents: Decimal(cents) / 100),
).map(list)
tables = st.lists(row, min_size=2, max_size=8).flatmap(
    lambda rows: st.permutations([*rows, TELLING])
)
layouts = st.sets(st.sampled_from(["title", "gap", "repeat", "total", "note", "units"]))


def laid_out(rows, layout):
    total = ["Total", None, None, None, sum(row[-1] for row in rows)]
    return [
        *[["Payments to suppliers"], ["Exported", date(2025, 4, 1)], []] * ("title" in layout),
        HEADINGS,
        *[[None, None, None, "pcs", "EUR"]] * ("units" in layout),
        rows[0],
        *[[]] * ("gap" in layout),
        *[HEADINGS] * ("repeat" in layout),
        *rows[1:],
        *[total] * ("total" in layout),
        *[[], ["Source: the ledger"]] * ("note" in layout),
    ]


def loaded(name, content, scratch):
    (sheet,) = formats.read(name, content).tables
    (scratch / "t.parquet").write_bytes(sheet.parquet)
    rows = duckdb.connect().execute("FROM read_parquet(?)", [str(scratch / "t.parquet")]).fetchall()
    return [(column.name, column.type) for column in sheet.contents.columns], list(map(list, rows))


def expected(rows):
    names = ["supplier", "paid_on", "code", "quantity", "amount"]
    return list(zip(names, ["text", "date", "text", "integer", "decimal"], strict=True)), rows


@settings(SEEDED, max_examples=20)
@given(
    rows=tables,
    layout=layouts,
    separator=st.sampled_from(",;\t|"),
    marks=st.sampled_from(
        [("", "."), (",", "."), ("", ","), (".", ","), ("\u00a0", ","), ("'", ".")]
    ),
    money=st.sampled_from(["{}", "€{}", "{} €", "EUR {}"]),
    negative=st.sampled_from(["-{}", "({})"]),
    day=st.sampled_from(["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d-%b-%y", "%B %d, %Y"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
)
def test_as_a_delimited_file(
    tmp_path_factory, rows, layout, separator, marks, money, negative, day, encoding, line_end
):
    local = str.maketrans(dict(zip(",.", marks, strict=True)))

    def spelled(value):
        if isinstance(value, Decimal):
            text = money.format(f"{abs(value):,.2f}".translate(local))
            return negative.format(text) if value < 0 else text
        if isinstance(value, int):
            return f"{value:,}".translate(local)
        return value.strftime(day) if isinstance(value, date) else value

    file = io.StringIO()
    writer = csv.writer(file, delimiter=separator, lineterminator=line_end)
    writer.writerows(map(spelled, line) for line in laid_out(rows, layout))
    content = file.getvalue().encode(encoding)
    assert loaded("t.csv", content, tmp_path_factory.getbasetemp()) == expected(rows)


@settings(SEEDED, max_examples=4)
@given(rows=tables, layout=layouts)
def test_as_each_kind_of_workbook(tmp_path_factory, rows, layout):
    lines = [
        [float(value) if isinstance(value, Decimal) else value for value in line]
        for line in laid_out(rows, layout)
    ]
    for save in (xlsx, xls, ods):
        found = loaded(f"t.{save.__name__}", save(Sheet=lines), tmp_path_factory.getbasetemp())
        assert found == expected(rows)
