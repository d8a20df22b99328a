from tests.cli.test_commands import cli, cli_json
from tests.support.sheets import PAYMENTS


def test_tables_are_listed_queried_and_shown_in_an_answer(folder):
    assert cli_json("tables") == []
    cli("add", folder(PAYMENTS))
    listed = cli_json("tables")
    assert [(table["name"], table["rows"]) for table in listed] == [
        ("payments_2025_01", 4),
        ("payments_2025_02", 3),
        ("payments", 7),
    ]
    assert [column["type"] for column in listed[0]["columns"]][3:] == ["integer", "decimal"]
    assert "- amount: the decimal mark is a comma." in cli("tables").stdout

    query = "SELECT min(date) AS first, sum(amount) AS total FROM payments"
    result = cli_json("sql", query)
    assert (result["columns"], result["rows"]) == (["first", "total"], [["2025-01-03", 3725.25]])
    assert "total (EUR)" in cli("sql", query).stdout
    assert cli("sql", "DELETE FROM payments").exit_code == 2

    lines = [line.split() for line in cli("ask", "Total amount by office").stdout.splitlines()]
    assert ["Lisbon", "1240.5"] in lines
