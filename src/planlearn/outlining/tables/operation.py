"""The kinds of query that code can write."""

from dataclasses import dataclass, field
from typing import Literal

from planlearn.domain.table import Column
from planlearn.outlining.tables.filters import Filter

Kind = Literal[
    "list",
    "count",
    "sum",
    "avg",
    "extreme",
    "top",
    "most",
    "difference",
    "exceeds",
    "beside",
    "end",
]


@dataclass
class Operation:
    kind: Kind
    """ "top" is the row with the largest figure, and "most" adds up or counts for each value."""
    measures: list[Column] = field(default_factory=list)
    """What is added up or ranked. With more than one, there is a choice to make."""
    shown: list[Column] = field(default_factory=list)
    """What the answer is read from. Again there may be a choice."""
    ascending: bool = False
    """The least, the first or the row before, and not their opposites."""
    by: Column | None = None
    """For a result for each of its values, or each of its `period`s."""
    period: str = ""
    rows: str = ""
    """The N of "top N"."""

    def if_shown(self) -> "Operation | None":
        """None if there is no column to read the answer from."""
        return self if self.shown else None


def pair_in(filters: list[Filter]) -> Filter | None:
    """Two things that the task sets side by side."""
    return next((one for one in filters if one.test in ("=", "in") and len(one.values) == 2), None)
