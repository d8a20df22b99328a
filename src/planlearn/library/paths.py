"""Paths as strings, since each run looks at every file and `Path` would be most of that."""

import os
from collections import Counter
from collections.abc import Container, Iterable, Iterator


def upwards(path: str) -> Iterator[str]:
    """The path, and then each folder above it."""
    yield path
    while (parent := os.path.dirname(path)) != path:  # noqa: PTH120
        yield (path := parent)


def citation_names(
    paths: Iterable[str], roots: Container[str], taken: Iterable[str]
) -> dict[str, str]:
    """Each file's path below the outermost root, with as many more folders as tell it apart."""
    places = {path: list(upwards(path)) for path in paths}
    depths = {
        path: max([1, *(depth for depth, at in enumerate(above) if at in roots)])
        for path, above in places.items()
    }
    while True:
        names = {path: _below(places[path][depth], path) for path, depth in depths.items()}
        counts = Counter([*names.values(), *taken])
        alike = [path for path, name in names.items() if counts[name] > 1]
        if not (longer := [path for path in alike if depths[path] + 1 < len(places[path])]):
            return names
        for path in longer:
            depths[path] += 1


def _below(folder: str, path: str) -> str:
    return path[len(folder) :].replace(os.sep, "/").lstrip("/")
