import pytest

from planlearn.errors import UsageError
from tests.support.lowered_limits import limit_query_memory, limit_query_time
from tests.support.sheets import JANUARY, PAYMENTS

MIXED = "Who,Fee\nAda,€10\nAda,€5\nBen,US$20\n"


@pytest.fixture
async def query(user, folder):
    await user.add([folder(PAYMENTS)])

    async def query_(sql, *parameters):
        return (await user.tables.query(sql, parameters)).result

    return query_


async def test_files_with_the_same_columns_are_one_view(query, user, folder):
    result = await query("SELECT source_file, sum(amount) FROM payments GROUP BY 1 ORDER BY 1")
    assert result.rows == (("payments_2025_01.csv", 1640), ("payments_2025_02.csv", 2085.25))
    assert (result.units, result.notes) == (("", "EUR"), ())


async def test_no_row_is_added_up_twice_for_being_in_two_files(query, user, folder):
    total = "SELECT sum(amount) FROM payments"
    later = JANUARY + "2025-01-30,Lumo,Dublin,1,€1.00\n"
    root = folder({"payments_v2.csv": later, "payments_v2 (1).csv": later})
    await user.add([root])
    result = await query(total)
    assert result.rows == ((3726.25,),)
    assert "payments_2025_01.csv, whose rows are all in payments_v2.csv" in result.notes[0]
    view = (await user.tables.listing())[-1]
    assert (view.rows, view.warnings) == (8, list(result.notes))
    (root / "payments_v3.csv").write_text(later.replace("€1.00", "€2.00"), encoding="utf-8")
    await user.add([root])
    with pytest.raises(UsageError, match="two versions of one file"):
        await query(total)
    assert (await query(f"{total} WHERE source_file = 'payments_v3.csv'")).rows == ((1642,),)


async def test_files_of_a_few_recurring_rows_are_no_copies(user, folder):
    votes = {"votes_a.csv": 2, "votes_b.csv": 5}
    await user.add([folder({name: "Vote,n\n" + "Yes,1\nNo,1\n" * n for name, n in votes.items()})])
    assert (await user.tables.query("SELECT sum(n) FROM votes")).result.rows == ((14,),)


async def test_two_months_may_have_the_same_rows(user, folder):
    await user.add([folder(dict.fromkeys(("rent_jan.csv", "rent_feb.csv"), "For,n\nShed,5\n"))])
    assert (await user.tables.query("SELECT sum(n) FROM rent")).result.rows == ((10,),)


async def test_a_query_cannot_write_or_reach_past_its_tables(query, open_user, tmp_path):
    secret, out = tmp_path / "secret.csv", tmp_path / "out.csv"
    secret.write_text("word\nswordfish\n")
    refusals = {
        "DROP VIEW payments": "read-only",
        "SELECT 1; SELECT 2": "read-only",
        f"COPY payments TO '{out}'": "read-only",
        "SET enable_external_access = true": "read-only",
        f"FROM read_csv('{secret}')": "only your tables",
        f"FROM '{secret}'": "only your tables",
        "SELEC 1": "cannot be read",
        "SELECT nothing FROM payments": "nothing",
    }
    for sql, reason in refusals.items():
        with pytest.raises(UsageError, match=reason):
            await query(sql)
    assert not out.exists()
    with pytest.raises(UsageError, match="does not exist"):
        await open_user("other").tables.query("FROM payments")


async def test_rows_memory_and_time_are_limited(query, monkeypatch):
    result = await query("FROM range(1000000000000)")
    assert (len(result.rows), result.truncated) == (10_000, True)
    limit_query_memory(monkeypatch, 300 * 10**6)
    with pytest.raises(UsageError, match="more memory than the limit"):
        await query("SELECT len(range(200000000))")
    limit_query_time(monkeypatch, 0.2)
    with pytest.raises(UsageError, match="longer than the limit"):
        await query("SELECT sum(range % 7) FROM range(1000000000000)")


async def test_a_parameter_takes_near_spellings_and_a_literal_is_shown_them(query):
    total = "SELECT sum(amount) FROM payments WHERE supplier = "
    result = await query(total + "$1 AND in_period(date, $2)", "Acme Limited", "January 2025")
    assert result.rows == ((1300,),)
    assert result.notes == ("“Acme Limited” was taken as “ACME Ltd”, “Acme Ltd.” in supplier.",)
    assert "The nearest: “ACME Ltd”" in (await query(total + "'Acme Limited'")).notes[0]
    with pytest.raises(UsageError, match="No supplier in payments is"):
        await query(total + "$1", "x' OR 'a' = 'a")


async def test_periods_are_read_as_people_write_them(query):
    counts = {"February": 3, "Q1": 7, "Q1 2025": 7, "2025": 7, "Jan 17th, 2025": 1, "2025-02": 3}
    for period, count in counts.items():
        result = await query("SELECT count(*) FROM payments WHERE in_period(date, $1)", period)
        assert result.rows == ((count,),), period
    with pytest.raises(UsageError, match="it runs from 2025-01-03 to 2025-02-27"):
        await query("SELECT count(*) FROM payments WHERE in_period(date, $1)", "March")


@pytest.mark.parametrize(
    ("files", "unit"),
    [
        ({"fees.csv": MIXED}, "fee_unit"),
        ({"fees.csv": "Who,Fee,Cur\nAda,10,EUR\nAda,5,EUR\nBen,20,USD\n"}, "cur"),
        ({"fees_1.csv": "Who,Fee\nAda,€15\n", "fees_2.csv": "Who,Fee\nBen,US$20\n"}, "fee_unit"),
    ],
)
async def test_mixed_currencies_are_refused_unless_they_are_kept_apart(user, folder, files, unit):
    await user.add([folder(files)])
    for sql in (
        "SELECT sum(fee) FROM fees",
        "SELECT who FROM fees GROUP BY 1 ORDER BY sum(fee) DESC LIMIT 1",
        "SELECT who, sum(fee) FROM fees GROUP BY 1 ORDER BY 2 DESC LIMIT 1",
        "SELECT sum(f) FROM (SELECT fee AS f FROM fees)",
        f"SELECT sum(fee) FROM (SELECT fee, {unit} FROM fees)",
        f"WITH t AS (SELECT * FROM fees WHERE {unit} IN ('EUR', 'USD')) SELECT max(fee) FROM t",
        f"SELECT sum(s) FROM (SELECT {unit}, sum(fee) AS s FROM fees GROUP BY 1)",
        f"SELECT who, {unit} FROM (SELECT * FROM fees ORDER BY fee DESC LIMIT 1)",
    ):
        with pytest.raises(UsageError, match="cannot be added up"):
            await user.tables.query(sql)
    one = (await user.tables.query("SELECT sum(fee) FROM fees WHERE who = 'Ada'")).result
    assert one.lines() == ["15 EUR"]
    counting = "SELECT count(*) FROM fees WHERE fee > $1"
    assert (await user.tables.query(counting, ["12"])).result.rows[0][0] > 0
    with pytest.raises(UsageError, match="some rows are in USD"):
        await user.tables.query(counting, ["€12"])
    apart = await user.tables.query("SELECT who, sum(fee) FROM fees GROUP BY 1 ORDER BY 1")
    assert apart.result.lines() == ["Ada, 15, EUR", "Ben, 20, USD"]
    each = await user.tables.query(f"SELECT {unit}, sum(fee) FROM fees GROUP BY 1 ORDER BY 1")
    assert each.result.rows == (("EUR", 15), ("USD", 20))
    for sql in (
        f"SELECT sum(fee) FROM (SELECT fee FROM fees WHERE {unit} = 'USD' AND fee > 0)",
        f"SELECT s FROM (SELECT {unit}, sum(fee) AS s FROM fees GROUP BY 1) WHERE s > 15",
    ):
        assert (await user.tables.query(sql)).result.rows == ((20,),)


async def test_units_and_scales_follow_the_arithmetic(load, user):
    await load("Who,Sales (€m),Costs (€m),Fee ($)\nAda,1.5,0.5,3\nBen,4,1,3\n")
    sql = "SELECT sum(sales_m - costs_m) / 2, sum(costs_m) / sum(sales_m) FROM t WHERE sales_m > $1"
    assert (await user.tables.query(sql, ["€2 million"])).result.lines() == [
        "1.5 million EUR, 0.25"
    ]
    with pytest.raises(UsageError, match=r"is in \$, and sales_m is in million EUR"):
        await user.tables.query(sql, ["$2 million"])
    with pytest.raises(UsageError, match=r"mixes \$ and million EUR"):
        await user.tables.query("SELECT sales_m + fee FROM t")


async def test_an_uncommon_currency_code_is_still_a_currency(load, user):
    await load("Who,Fee,Cur\nAda,10,NGN\nBen,20,USD\n")
    with pytest.raises(UsageError, match="NGN and USD"):
        await user.tables.query("SELECT sum(fee) FROM t")


async def test_a_name_in_the_table_is_not_the_plural_of_another(load, user):
    await load("Who,n\nJones,1\nJon,2\nGases,4\n")
    total = "SELECT sum(n) FROM t WHERE who = $1"
    for name, n in {"Jones": 1, "gas": 4}.items():
        assert (await user.tables.query(total, [name])).result.rows == ((n,),)


async def test_a_leading_number_may_have_a_decimal_comma(user):
    sql = "SELECT leading_number('2.000,50 offen'), leading_number('13,845 ft')"
    assert (await user.tables.query(sql)).result.rows == ((2000.5, 13845),)


async def test_a_dollar_sign_is_whose_the_file_says_and_else_nobodys(load, user):
    await load("Who,Fee,Tip (CAD)\nAda,$10,$1\nBen,$20.5,$2\n")
    sums = await user.tables.query("SELECT sum(fee), sum(tip_cad) FROM t")
    assert sums.result.lines() == ["$30.50, 3 CAD"]
    await load("Who,Price,Currency\nAda,$10,AUD\nBen,$20,USD\n", "u.csv")
    with pytest.raises(UsageError, match="AUD and USD"):
        await user.tables.query("SELECT sum(price) FROM u")


async def test_a_legal_form_that_is_named_tells_companies_apart(load, user):
    await load("Who,n\nCorvo GmbH,1\nCorvo Inc.,2\nCORVO Ltd,4\nCorvo Limited,8\nCorvo S.A.,16\n")
    total = "SELECT sum(n) FROM t WHERE who = $1"
    for name, n in {"Corvo GmbH": 1, "corvo inc": 2, "Corvo Ltd": 12, "Corvo SA": 16}.items():
        assert (await user.tables.query(total, [name])).result.rows == ((n,),)
    with pytest.raises(UsageError, match="No who in t is “Corvo LLC”"):
        await user.tables.query(total, ["Corvo LLC"])


async def test_a_day_that_could_be_either_way_round_is_asked_about(query):
    with pytest.raises(UsageError, match="could be 2025-01-03 or 2025-03-01"):
        await query("SELECT count(*) FROM payments WHERE date > $1", "03/01/2025")
