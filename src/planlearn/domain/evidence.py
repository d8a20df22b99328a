"""Where something was read."""

from datetime import date

from pydantic import ConfigDict, Field

from planlearn.domain.record import Record
from planlearn.domain.table import QueryResult


class Evidence(Record):
    """A span of a stored source, where `quote` is always `text[start:end]` of that version; or
    a query, where it is the query and its result."""

    model_config = ConfigDict(frozen=True)

    source: str
    title: str
    locator: str
    quote: str
    version: str = Field(description="Names the exact text that was read.")
    start: int
    end: int
    dated: date | None = None
    header: str = Field(default="", description="For a table's row: its scale and column names.")
    table: QueryResult | None = Field(default=None, description="Set for a query.")
