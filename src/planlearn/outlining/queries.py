"""A task for a table that is not in English, which is all that `tables` has rules for. The model
writes one SELECT, of the columns that there are."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import chain

from pydantic import BaseModel

from planlearn.agent.planning.schemas import Schemas, schemas
from planlearn.domain.chat import Grammar
from planlearn.domain.plan import Plan
from planlearn.domain.table import Table
from planlearn.errors import UnusableReplyError
from planlearn.library.names import names_in
from planlearn.library.shelf import Shelf
from planlearn.models import prompts
from planlearn.models.grammar import any_of, one_of, runs_of
from planlearn.models.metered import MeteredModel
from planlearn.outlining.outline import Outline
from planlearn.outlining.steps import ASKED, Steps
from planlearn.steps.sql import Sql
from planlearn.tables.spelling import key
from planlearn.text.values import read_numbers, whole_date
from planlearn.text.words import terms, words

REPLY_TOKENS = 160
SCHEMA_TOKENS = 600
SURE_OF_NONE = 0.95
"""It leans to "none" for much that a query can work out."""

_SELECT = r"""
top@ ::= select@ | "SELECT " side@ " " [-+*/<>] " " side@
side@ ::= "(SELECT " sum@ " FROM TABLE" where@? ")"
select@ ::= "SELECT " "DISTINCT "? sum@ (", " sum@){0,3} " FROM TABLE" where@? group@? order@?
where@ ::= " WHERE " test@ ((" AND " | " OR ") test@){0,3}
group@ ::= " GROUP BY " sum@ (", " sum@)? (" HAVING " test@)?
order@ ::= " ORDER BY " sum@ (" ASC" | " DESC")? (" LIMIT " [1-9] [0-9]?)?
test@ ::= sum@ held@ | "NOT "? "in_period(" column@ ", " string ")" | "(" test@ " OR " test@ ")"
held@ ::= " " ("=" | "<>" | "!=" | [<>] "="?) " " value@ | " IS " "NOT "? "NULL" | " NOT"? among@
among@ ::= " " "I"? "LIKE " string | " IN (" listed@ ")" | " BETWEEN " value@ " AND " value@
listed@ ::= select@ | value@ (", " value@){0,5}
value@ ::= string | sum@ | "true" | "false" | "period_" ("start" | "end") "(" string ")"
sum@ ::= term@ (" " [-+*/] " " term@){0,3}
term@ ::= column@ | number | function "(" sum@ ")" | counted@ | month@ | "(" select@ ")"
month@ ::= "strftime(" column@ ", '%Y-%m')"
counted@ ::= "count(" ("*" | "DISTINCT "? column@) ")"
"""
_SHARED = r"""
string ::= "'" ([^'"\\\n] | "''"){1,80} "'"
number ::= [0-9]{1,12} ("." [0-9]{1,4})?
function ::= "sum" | "avg" | "min" | "max" | "abs" | "year" | "month" | "leading_number"
"""


class Holding(BaseModel):
    answer: str


class Query(BaseModel):
    sql: str


class Conditions(BaseModel):
    conditions: list[str]


async def tables_for(shelf: Shelf, task: str) -> Schemas:
    return await schemas(shelf, task, SCHEMA_TOKENS, quoting=True, narrow=True)


async def may_hold(model: MeteredModel, outline: Outline, tables: Schemas) -> bool:
    """Asked for a query, a small model writes one, even if only a document has the answer. Shown
    the whole task, it takes any column that shares a word with it."""
    shown = [one.table for one in tables.catalog.wholes if one.table.name in tables.columns]
    is_of_one = (
        outline.names and outline.kind == "answer" and outline.expects not in ("number", "list")
    )
    if is_of_one and all(table.grid_id for table in shown):
        return False
    columns = list(dict.fromkeys(chain(*tables.columns.values())))
    messages = prompts.render("has_column", wanted=outline.find, columns=columns)
    grammar = one_of(*columns, "rows", "none")
    said = await model.ask(messages, Holding, 40, with_odds=True, grammar=grammar)
    return said.odds.get("none", 0.0) < SURE_OF_NONE if said.odds else said.value.answer != "none"


async def query_plan(model: MeteredModel, task: str, tables: Schemas) -> Plan | None:
    """None if the model has no query for it."""
    from planlearn.tables.statement import Select

    if (query := await _written(model, task, tables)) is None:
        return None
    query.parameters = [_in_the_tasks_words(value, task) for value in query.parameters]
    read = [one.table for one in tables.catalog.wholes if one.table.name in query.shapes]
    query.ignored = [one for one in await _conditions(model, task) if _lacks(query, read, one)]
    tested = {one.column for one in Select(query.sql).conditions}
    if any(table.grid_id and (query.ignored or tested & {*table.naming}) for table in read):
        return None  # The documents behind it say more, of a few rows or of another point.
    steps = Steps()
    return steps.plan(steps.add(Sql.name, ASKED, **query.model_dump()))


async def _written(model: MeteredModel, task: str, tables: Schemas) -> Sql | None:
    messages = prompts.render("query", task=task, tables=tables.lines)
    rules = [r'root ::= select? "\"}"', *selects(tables.columns)]
    grammar = Grammar('{"sql":"', "\n".join(rules))
    with suppress(UnusableReplyError, ValueError):
        said = await model.ask(messages, Query, REPLY_TOKENS, grammar=grammar, tries=1)
        if sql := said.value.sql:
            return Sql.model_validate(
                tables.prepared({"finds": task, "sql": sql, "parameters": []})
            )
    return None


def _in_the_tasks_words(value: str, task: str) -> str:
    """It copies a cell that it was shown. The task's own name for that also matches the file's
    other spellings, and can be a slot of a pattern."""
    return next((name for name in names_in(task) if key(name) == key(value)), value)


async def _conditions(model: MeteredModel, task: str) -> list[str]:
    rules = [r'root ::= ("]" | copy ("," copy){0,4} "]") "}"', r'copy ::= "\"" run "\""']
    grammar = Grammar('{"conditions":[', "\n".join([*rules, *runs_of(task)]))
    messages = prompts.render("conditions", task=task)
    return (await model.ask(messages, Conditions, REPLY_TOKENS, grammar=grammar)).value.conditions


def _lacks(query: Sql, read: Sequence[Table], condition: str) -> bool:
    """Whether no word of it is in the query's values, or in what it reads."""
    named = re.findall(r"\w+", query.sql)
    used = [column for table in read for column in table.columns if column.name in named]
    if any(one.is_date for one in used) and any(
        whole_date(f"1 {w} 2000") for w in words(condition)
    ):
        return False  # A month is written as its days.
    if {one.amount for one in read_numbers(condition)} & {
        one.amount for one in read_numbers(query.sql)
    }:
        return False
    known = [query.sql, *query.parameters, *(f"{one.heading} {one.question}" for one in used)]
    return bool(terms(condition)) and not terms(condition) & terms(
        " ".join(known).replace("_", " ")
    )


def selects(tables: Mapping[str, Sequence[str]]) -> list[str]:
    """The rules for `select`, which reads one of the tables."""
    rules = ["select ::= " + " | ".join(f"top{n}" for n in range(len(tables))), _SHARED.strip()]
    for number, (table, columns) in enumerate(tables.items()):
        own = _SELECT.strip().replace("@", str(number)).replace("TABLE", table)
        rules += [own, f"column{number} ::= {any_of([*columns, 'rowid'])}"]
    return rules
