"""A disposable DuckDB that is handed some tables, and can reach nothing else."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import duckdb

from planlearn.domain.table import SOURCE_FILE
from planlearn.formats.sheets.duck import connect
from planlearn.tables.copies import Copies, copies_in
from planlearn.tables.limits import MAX_MEMORY, MAX_SECONDS

if TYPE_CHECKING:
    from planlearn.tables.relation import Relation

_DAYS = "['%Y-%m-%d', '%d %B %Y', '%B %d %Y', '%d %b %Y', '%b %d %Y', '%d/%m/%Y', '%d.%m.%Y']"
_MACROS = rf"""
CREATE MACRO _tidy(p) AS regexp_replace(
    regexp_replace(lower(p::TEXT), '(\d)(st|nd|rd|th)\b', '\1'), '[.,]? +(of )?', ' ', 'g');
CREATE MACRO _day(p) AS try_strptime(_tidy(p), {_DAYS})::DATE;
CREATE MACRO _month(p) AS try_strptime(_tidy(p), ['%Y-%m', '%B %Y', '%b %Y'])::DATE;
CREATE MACRO _quarter(p) AS make_date(
    TRY_CAST(regexp_extract(_tidy(p), '^q[1-4] (\d+)$', 1) AS INT),
    3 * TRY_CAST(_tidy(p)[2] AS INT) - 2, 1);
CREATE MACRO _year(p) AS try_strptime(_tidy(p), '%Y')::DATE;
CREATE MACRO _any_year(p) AS month(try_strptime(_tidy(p), ['%B', '%b']));
CREATE MACRO period_start(p) AS coalesce(_day(p), _month(p), _quarter(p), _year(p));
CREATE MACRO period_end(p) AS coalesce(
    _day(p) + 1, _month(p) + INTERVAL 1 MONTH,
    _quarter(p) + INTERVAL 3 MONTH, _year(p) + INTERVAL 1 YEAR);
CREATE MACRO in_period(d, p) AS coalesce(
    month(d) = _any_year(p), 'q' || quarter(d) = nullif(regexp_extract(_tidy(p), '^q[1-4]$'), ''),
    d >= period_start(p) AND d < period_end(p));
CREATE MACRO _pointed(t) AS if(
    regexp_matches(t, '^\D*\d[\d.]*,\d\d?(\D|$)'), replace(replace(t, '.', ''), ',', '.'), t);
CREATE MACRO leading_number(t) AS
    list_reduce(TRY_CAST(split(replace(
        regexp_extract(_pointed(t), '-?\d[\d,]*(:\d\d)*(\.\d+)?'), ',', ''), ':') AS DOUBLE[]),
        lambda whole, part: 60 * whole + part) / if(regexp_matches(t, '^\D*\d+:\d\d'), 60, 1);
"""


@contextmanager
def holding(
    relations: Mapping[str, "Relation"], folder: Path, sql: str = SOURCE_FILE
) -> Iterator[tuple[duckdb.DuckDBPyConnection, dict[str, Copies]]]:
    """The relations under these names, ready for `sql`, with their files in `folder`; and the
    copies that were found in each."""
    with connect(MAX_MEMORY) as db:
        db.execute(f"SET max_execution_time = {int(MAX_SECONDS * 1000)}; {_MACROS}")
        # Only a real table has a rowid. A view costs no copying.
        kind = "TABLE" if "rowid" in sql.lower() else "VIEW"
        copies = {name: copies_in(db, relation, folder) for name, relation in relations.items()}
        for name, relation in relations.items():
            parts = [part for part in relation.parts if part not in copies[name].parts]
            rows = relation.select(folder, parts, with_source_file=SOURCE_FILE in sql.lower())
            db.execute(f'CREATE {kind} "{name}" AS {rows}')
        files = [str(part.file(folder)) for one in relations.values() for part in one.parts]
        db.execute("SET allowed_paths = ?", [files])
        db.execute("SET enable_external_access = false; SET lock_configuration = true")
        yield db, copies
