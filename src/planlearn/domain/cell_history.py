"""Who did what to a cell."""

from datetime import datetime
from typing import Literal

from pydantic import Field

from planlearn.domain.record import Record

Deed = Literal["filled", "confirmed", "corrected", "withdrew", "rejected"]


class CellEvent(Record):
    did: Deed
    by: str = Field(
        description="The model that filled it, or else a person. Empty if that is not known, or "
        "they have erased their data."
    )
    value: str | None = Field(default=None, description="Null once its source has been removed.")
    note: str = ""
    at: datetime | None = Field(default=None, description="Null if that was not kept.")

    def is_by(self, person: str) -> bool:
        return self.did != "filled" and self.by == person
