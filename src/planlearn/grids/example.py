"""A grid on the fictional library that ships in the package."""

from pathlib import Path

from planlearn.domain.grid import Definition
from planlearn.grids.questions import read_questions
from planlearn.grids.rows import read_rows

EXAMPLE_GRID = Path(__file__).parent.parent / "example_grid"


def example_definition() -> Definition:
    table = read_rows((EXAMPLE_GRID / "suppliers.csv").read_bytes(), "suppliers.csv")
    lines = (EXAMPLE_GRID / "questions.txt").read_text(encoding="utf-8").splitlines()
    return Definition(
        name="Example suppliers",
        questions=read_questions(lines),
        columns=table.columns,
        rows=table.rows,
    )
