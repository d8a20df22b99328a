"""A query as DuckDB's own parser sees it."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

from planlearn.formats.sheets.duck import connect
from planlearn.tables.limits import MAX_QUERY_CHARS, QueryError
from planlearn.text.words import shorten

Node = dict[str, Any]

_parser = cache(connect)
_GENERATORS = ("range", "generate_series", "unnest")
_TESTS = {"COMPARE_EQUAL": "=", "COMPARE_IN": "=", "COMPARE_NOTEQUAL": "<>", "COMPARE_NOT_IN": "<>"}
_FUNCTIONS = {"in_period": "period", "period_start": "bound", "period_end": "bound"}
_FUNCTIONS |= dict.fromkeys(("~~", "~~*", "!~~", "!~~*", "contains", "starts_with"), "like")


@dataclass(frozen=True)
class Condition:
    """A literal or a parameter, and what it is held against."""

    value: Node
    test: str
    """One of = <> < like period bound, where < stands for any test of order."""
    column: str
    is_bare: bool
    """The other side is the column itself, and not something worked out from it."""

    @property
    def parameter(self) -> str | None:
        return self.value.get("identifier")

    @property
    def literal(self) -> str:
        return str(self.value.get("literal", {}).get("text", ""))


class Select:
    """One SELECT. Anything else raises `QueryError`."""

    def __init__(self, sql: str) -> None:
        if len(sql) > MAX_QUERY_CHARS:
            raise QueryError(
                f"The query is longer than the limit of {MAX_QUERY_CHARS:,} characters."
            )
        self.sql = sql
        with _parser().cursor() as db:
            ((tree,),) = db.execute("SELECT json_serialize_sql(?)", [sql]).fetchall()
        self.tree: Node = json.loads(tree)
        if self.tree.get("error_type") == "parser":
            raise QueryError(
                f"The query cannot be read: {shorten(self.tree['error_message'], 300)}."
            )
        if len(self.tree.get("statements", [])) != 1:
            raise QueryError("Tables are read-only: a query must be one SELECT statement.")
        self.root: Node = self.tree["statements"][0]["node"]
        for node in nodes(self.root):
            name = node["function"]["function_name"] if node.get("type") == "TABLE_FUNCTION" else ""
            if name and name not in _GENERATORS:
                raise QueryError(f"{name}() is not allowed: a query reads only your tables.")

    @cached_property
    def tables(self) -> list[Node]:
        """Each mention of a table that the query does not itself define."""
        every = list(nodes(self.root))
        own = {
            one["key"].lower() for node in every for one in node.get("cte_map", {}).get("map", [])
        }
        mentions = (node for node in every if node.get("type") == "BASE_TABLE")
        return [node for node in mentions if node["table_name"].lower() not in own]

    @property
    def table_names(self) -> list[str]:
        return list(dict.fromkeys(node["table_name"].lower() for node in self.tables))

    @property
    def parameters(self) -> set[str]:
        return {node["identifier"] for node in nodes(self.root) if node.get("class") == "PARAMETER"}

    @cached_property
    def conditions(self) -> list[Condition]:
        found = []
        for node in nodes(self.root):
            test, sides = _sides(node)
            columns = columns_in(sides)
            is_bare = any(side["class"] == "COLUMN_REF" for side in sides)
            for value in map(_unwrapped, sides):
                if value["class"] in ("CONSTANT", "PARAMETER"):
                    found.append(Condition(value, test, next(iter(columns), ""), is_bare))
        return found

    def renaming(self, names: Mapping[str, str]) -> str:
        """The query on other tables. An old name stays as an alias if a column is named by it."""
        changes = []
        for node in self.tables:
            old = node["table_name"].lower()
            if names.get(old, old) != old:
                alias = node["alias"] or old * (f"{old}." in self.sql.lower().replace('"', ""))
                changes.append((node, names[old] + f' AS "{alias}"' * bool(alias)))
        return self.replacing(changes)

    def replacing(self, changes: list[tuple[Node, str]]) -> str:
        """The query with other text in the place of some nodes. DuckDB counts places in bytes."""
        text = self.sql.encode()
        for node, new in sorted(changes, key=lambda change: -change[0]["query_location"]):
            start = node["query_location"]
            text = text[:start] + new.encode() + text[start + node["query_location_length"] :]
        return text.decode()


def nodes(tree: Any) -> Iterator[Node]:
    if isinstance(tree, dict):
        yield tree
    if isinstance(tree, dict | list):
        for child in tree.values() if isinstance(tree, dict) else tree:
            yield from nodes(child)


def columns_in(tree: Any) -> list[str]:
    return [n["column_names"][-1].lower() for n in nodes(tree) if n.get("class") == "COLUMN_REF"]


def arguments(node: Node) -> list[Node]:
    return [argument["expression"] for argument in node.get("arguments", [])]


def _sides(node: Node) -> tuple[str, list[Node]]:
    if node.get("class") == "COMPARISON":
        return _TESTS.get(node["type"], "<"), [node["left"], node["right"]]
    if node.get("class") == "BETWEEN":
        return "<", [node["input"], node["lower"], node["upper"]]
    if node.get("class") == "OPERATOR" and node["type"] in _TESTS:
        return _TESTS[node["type"]], node["children"]
    test = _FUNCTIONS.get(node.get("function_name", ""), "")
    return test, arguments(node) if test else []


def _unwrapped(node: Node) -> Node:
    is_tidied = node.get("function_name") in ("lower", "upper", "trim") and arguments(node)
    return _unwrapped(arguments(node)[0]) if is_tidied else node
