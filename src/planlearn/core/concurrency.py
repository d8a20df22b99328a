"""Running things side by side without one failure costing the others their results."""

import asyncio
from collections.abc import Awaitable, Iterable
from typing import TypeVar

T = TypeVar("T")


async def all_settled(work: Iterable[Awaitable[T]]) -> list[T]:
    """Wait for everything to end, and only then raise the first error."""
    results = []
    for result in await asyncio.gather(*work, return_exceptions=True):
        if isinstance(result, BaseException):
            raise result
        results.append(result)
    return results
