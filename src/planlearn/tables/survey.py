"""What some tables have of the words of a task. It runs in a child process."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from planlearn.tables.relation import Relation

MAX_NUMBERS = 20


@dataclass
class Survey:
    """Each field is by column."""

    cells: dict[str, list[str]] = field(default_factory=dict)
    """Text that shares a word with the task, and whole numbers that are in it."""
    distinct: dict[str, int] = field(default_factory=dict)
    months: dict[str, list[str]] = field(default_factory=dict)
    """Those that its dates fall in, as 2025-03."""


def survey(relations: Mapping[str, Relation], folder: Path, task: str) -> dict[str, Survey]:
    from planlearn.tables.sandbox import holding
    from planlearn.tables.spelling import cells_like

    numbers = [int(number) for number in re.findall(r"\b[0-9]{1,15}\b", task)][:MAX_NUMBERS]
    surveys = {name: Survey() for name in relations}
    with holding(relations, folder) as (db, _):
        for name, found in surveys.items():
            for column in relations[name].offered:
                own, rows = f'"{column.name}"', f'FROM "{name}"'
                if column.type == "text":
                    found.cells[column.name] = cells_like(db, name, column.name, task)
                    counting = db.execute(f"SELECT count(DISTINCT {own}) {rows}")
                    found.distinct[column.name] = counting.fetchall()[0][0]
                elif column.type == "integer" and numbers:
                    there = db.execute(f"SELECT DISTINCT {own} {rows} WHERE {own} IN ?", [numbers])
                    found.cells[column.name] = [str(number) for (number,) in there.fetchall()]
                elif column.is_date:
                    months = (
                        f"SELECT DISTINCT date_trunc('month', {own}) {rows} WHERE {own} NOTNULL"
                    )
                    found.months[column.name] = [
                        f"{m:%Y-%m}" for (m,) in db.execute(months).fetchall()
                    ]
    return surveys
