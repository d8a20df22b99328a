"""Follows units through a query, and refuses one that mixes them."""

import json
import re
from collections.abc import Sequence
from copy import deepcopy
from typing import TYPE_CHECKING

from planlearn.domain.table import Column
from planlearn.tables.limits import QueryError
from planlearn.tables.statement import Node, Select, arguments, columns_in, nodes
from planlearn.text.units import distinct_units

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

_COMBINING = (
    "sum",
    "avg",
    "mean",
    "min",
    "max",
    "median",
    "arg_max",
    "arg_min",
    "max_by",
    "min_by",
)
_KEEPING = (*_COMBINING[:6], "abs", "round", "first", "last", "any_value")


class Units:
    """A unit that differs by row is written as "@" and the column that has it."""

    def __init__(self, statement: Select, columns: Sequence[Column]) -> None:
        self._root = statement.root
        self._stated = {c.name: f"@{c.unit_column}" if c.unit_column else c.unit for c in columns}
        self._aliases = {
            node["alias"].lower(): node
            for node in nodes(self._root)
            if "class" in node and node.get("alias")
        }
        for node in nodes(self._root):
            added = self._of_all(node, ()) if node.get("function_name") in ("+", "-") else set()
            if len(mixed := sorted(distinct_units(unit for unit in added if unit[0] != "@"))) > 1:
                raise QueryError(f"The query mixes {' and '.join(mixed)}, which cannot be added.")

    def of_result(self, names: Sequence[str]) -> list[str]:
        selected = self._root.get("select_list", [])
        if len(selected) == len(names) and all(item["class"] != "STAR" for item in selected):
            return [self._of(item, ()) for item in selected]
        return [self._named(name.lower(), ()) for name in names]

    @property
    def unit_column(self) -> str:
        """The column that has the units of the amounts that the query works on, if they vary."""
        used = (self._stated.get(name, "") for name in columns_in(self._root))
        return next((unit[1:] for unit in used if unit.startswith("@")), "")

    def probing(self, db: "DuckDBPyConnection", sql: str) -> str | None:
        """`sql` with one more column, which lists the units that went into each row. None for a
        query that sees to the units itself."""
        unit, root = self.unit_column, self._root
        outer = [root.get(part) for part in ("select_list", "having", "qualify", "modifiers")]
        combining = self._combining(root)
        is_simple = combining == self._combining(outer) and root["type"] == "SELECT_NODE"
        is_simple &= not any(node.get("class") == "SUBQUERY" for node in nodes(outer))
        is_simple &= root.get("from_table", {}).get("type") in ("BASE_TABLE", "JOIN")
        is_simple &= not any(node.get("cte_map", {}).get("map") for node in nodes(root))
        if not is_simple or unit in columns_in(combining):
            if any(self._may_mix(one) for one in nodes(root) if one.get("type") == "SELECT_NODE"):
                raise self.mixed([])
            return None
        is_selected = any(self._of(item, ()).startswith("@") for item in root["select_list"])
        if not (combining or is_selected or self._ranks(root)):
            return None
        is_grouped = any(node["class"] == "FUNCTION" for node in combining)
        if root["group_expressions"] and not is_grouped:
            return None
        probe = f'list(DISTINCT "{unit}")' if is_grouped else f'["{unit}"]'
        if self._ranks(root) or any(node["class"] == "WINDOW" for node in combining):
            probe = f"flatten(list({probe}) OVER ())"
        tree = deepcopy(Select(sql).tree)
        tree["statements"][0]["node"]["select_list"] += Select(
            f"SELECT list_distinct({probe})"
        ).root["select_list"]
        return str(
            db.execute("SELECT json_deserialize_sql(?)", [json.dumps(tree)]).fetchall()[0][0]
        )

    def mixed(self, found: Sequence[str]) -> QueryError:
        return QueryError(
            f"The amounts are in {' and '.join(sorted(found)) or 'several units'}, which cannot be "
            f"added up or ranked. Take one {self.unit_column} at a time, or group by it."
        )

    def _varies(self, tree: object) -> bool:
        return any(self._named(name, ()).startswith("@") for name in columns_in(tree))

    def _combining(self, tree: object) -> list[Node]:
        calls = (node for node in nodes(tree) if node.get("function_name") in _COMBINING)
        return [node for node in calls if self._varies(arguments(node))]

    def _may_mix(self, select: Node) -> bool:
        """Where its rows cannot be looked at, its own words must keep the units apart."""
        unit, below = self.unit_column, nodes([select, self._root.get("cte_map")])
        if any(_settles(one.get("where_clause"), unit) for one in below):
            return False
        inner = [one.get("subquery") for one in nodes(select)] + [select.get("cte_map")]
        theirs = self._combining(inner)
        own = [node for node in self._combining(select) if node not in theirs]
        keys = [*select["group_expressions"], *select["select_list"]]
        is_grouped = unit in columns_in([one for one in keys if one["class"] == "COLUMN_REF"])
        return self._ranks(select) or any(
            unit not in columns_in(node) and not (is_grouped and node["class"] == "FUNCTION")
            for node in own
        )

    def _ranks(self, select: Node) -> bool:
        """Whether rows are kept or dropped by how their amounts compare with one another."""
        modifiers = select["modifiers"]
        is_cut = any(modifier["type"] == "LIMIT_MODIFIER" for modifier in modifiers)
        qualify = select.get("qualify")
        by_unit = self.unit_column in columns_in(qualify)
        keys = [order["expression"] for one in modifiers for order in one.get("orders", [])]
        places = {str(key.get("literal", {}).get("text")) for key in keys}
        numbered = enumerate(select["select_list"], start=1)
        keys += [item for place, item in numbered if str(place) in places]
        return (self._varies(qualify) and not by_unit) or (is_cut and self._varies(keys))

    def _named(self, name: str, within: tuple[str, ...]) -> str:
        if name in self._stated or name in within or name not in self._aliases:
            return self._stated.get(name, "")
        return self._of(self._aliases[name], (*within, name))

    def _of_all(self, node: Node, within: tuple[str, ...]) -> set[str]:
        return {self._of(argument, within) for argument in arguments(node)} - {""}

    def _of(self, node: Node, within: tuple[str, ...]) -> str:
        name, given = node.get("function_name"), arguments(node)
        if node["class"] == "COLUMN_REF":
            return self._named(node["column_names"][-1].lower(), within)
        if node["class"] == "CAST" or node["type"] == "OPERATOR_COALESCE":
            return self._of(node.get("child") or node["children"][0], within)
        if name in ("+", "-"):
            return min(self._of_all(node, within), default="")
        if name in ("*", "/") and len(given) == 2:
            left, right = (self._of(argument, within) for argument in given)
            # A thousand or a hundred as a factor changes the scale, and to what is not known.
            rescales = any(
                re.fullmatch(r"100+(?:\.0)?|1e\d+", str(one.get("literal", {}).get("text")))
                for one in given
            )
            return "" if rescales or (right and (left or name == "/")) else left or right
        return self._of(given[0], within) if name in _KEEPING and given else ""


def _settles(condition: Node | None, column: str) -> bool:
    """Whether it leaves the column only one value."""
    if condition and condition["type"] == "CONJUNCTION_AND":
        return any(_settles(part, column) for part in condition["children"])
    return bool(condition and condition["type"] == "COMPARE_EQUAL") and column in columns_in(
        condition
    )
