"""The cells of some tables that have words of a task. It runs in a child process."""

from collections.abc import Mapping
from pathlib import Path

from planlearn.tables.relation import Relation
from planlearn.text.words import coverage, terms

Cells = dict[str, list[str]]
"""By column."""


def survey(relations: Mapping[str, Relation], folder: Path, task: str) -> dict[str, Cells]:
    from planlearn.tables.sandbox import holding
    from planlearn.tables.spelling import cells_like

    asked = terms(task)
    with holding(relations, folder) as (db, _):
        return {
            name: {
                column.name: [
                    cell
                    for cell in cells_like(db, name, column.name, task)
                    if coverage(terms(cell), asked)
                ]
                for column in relation.offered
                if column.type == "text"
            }
            for name, relation in relations.items()
        }
