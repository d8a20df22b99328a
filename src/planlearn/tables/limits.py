"""What one query may take, and how it says that it cannot be answered."""

from collections.abc import Callable
from typing import TypeVar

from planlearn.errors import UsageError

T = TypeVar("T")

MAX_SECONDS = 30
MAX_MEMORY = "1GB"
MAX_ROWS = 10_000
MAX_RESULT_CHARS = 20_000_000
MAX_QUERY_CHARS = 20_000


class QueryError(UsageError):
    """The query is wrong, is refused, or passed a limit."""


def attempt(work: Callable[[], T], _on_page: object) -> T | QueryError:
    """In a child process, from which an error has to come back as a value."""
    try:
        return work()
    except QueryError as error:
        return error
