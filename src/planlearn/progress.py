"""How slow work outside a run (downloads, indexing) tells a door what it is doing."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Progress:
    label: str
    done: int
    total: int
    unit: Literal["bytes", "tensors", "items"] = "items"

    @property
    def of_model(self) -> bool:
        return self.unit != "items"


@dataclass(frozen=True)
class Notice:
    text: str


Reporter = Callable[[Progress | Notice], None]
"""May be called from any thread."""


def silent(_update: object) -> None:
    """The reporter, or listener, of a caller that shows nothing."""
