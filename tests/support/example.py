"""The fictional files that come with the package, where the manual says that they are."""

from importlib.resources import files
from pathlib import Path

EXAMPLE_LIBRARY = Path(str(files("planlearn") / "example"))
EXAMPLE_GRID = EXAMPLE_LIBRARY.with_name("example_grid")
