"""To build a statement takes longer than to run it, so those that every cell needs are kept."""

from collections.abc import Callable
from functools import lru_cache, wraps
from typing import Concatenate, ParamSpec, TypeVar

import sqlalchemy as sa

P = ParamSpec("P")
T = TypeVar("T")

KEPT = 128


def kept(
    build: Callable[Concatenate[sa.Connection, P], T],
) -> Callable[Concatenate[sa.Connection, P], T]:
    """For a function whose result depends only on its arguments and on the kind of database."""

    @lru_cache(KEPT)
    def place(*_key: object) -> list[T]:
        return []

    @wraps(build)
    def built_once(db: sa.Connection, /, *args: P.args, **kwargs: P.kwargs) -> T:
        if not (found := place(db.dialect.name, *args, *kwargs.items())):
            found.append(build(db, *args, **kwargs))
        return found[0]

    return built_once
