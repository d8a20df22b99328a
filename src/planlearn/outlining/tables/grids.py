"""The documents behind a grid can always be read instead, so it gets a task only if the query
says all that the task does, and is about many rows."""

from dataclasses import replace

from planlearn.outlining.tables.sketch import Sketch
from planlearn.text.words import terms

_DENYING = ("<>", "not in", "not since", "IS NOT TRUE")


def for_a_grid(sketch: Sketch) -> Sketch | None:
    table, wording = sketch.links.relation.table, sketch.links.wording
    operation, filters, names = sketch.operation, sketch.filters, table.columns[0]
    if names in operation.shown:
        operation = replace(operation, shown=[names])
    fixed = [one.column.name for one in filters if one.column and one.test == "="]
    gives_rows = operation.kind == "count" or operation.shown == [names]
    is_about_one = bool(set(fixed) & set(table.naming)) or (bool(fixed) and not gives_rows)
    # Code cannot tell which of several conditions a "not" or an "or" belongs to.
    is_tangled = wording.says("no|nor|neither") or (
        len(filters) > 1 and (wording.says("or") or any(one.test in _DENYING for one in filters))
    )
    involved = [*(one.column for one in filters), operation.by, *operation.shown]
    used = [column for column in (*involved, *operation.measures) if column]
    asked = terms(" ".join(column.question for column in used))
    says_more = any(column not in used for column in sketch.mentioned) or any(
        not terms(word) <= asked for word in sketch.unexplained
    )
    if sketch.is_lacking or is_about_one or is_tangled or says_more:
        return None
    return replace(sketch, operation=operation, unexplained=[], ignored=[])
