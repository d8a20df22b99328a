"""The Python API takes a run, a memory or a response, or else its id."""

from typing import Protocol

from planlearn.domain.run import printable


class HasId(Protocol):
    @property
    def id(self) -> str: ...


def id_of(thing: HasId | str) -> str:
    return printable(thing if isinstance(thing, str) else thing.id)
