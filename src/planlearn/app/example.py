"""The small fictional library that ships in the package, and tasks to try on it."""

from pathlib import Path

EXAMPLE_LIBRARY = Path(__file__).parent.parent / "example"
EXAMPLE_TASKS = (
    "Which office does the account owner for Northwind work in?",
    "Which office does the account owner for Halden Freight work in?",
    "What is the notice period for Northwind?",
    "Which has the higher annual fee, Northwind or Halden Freight?",
    "Which contracts renew automatically?",
    "Research best practices for building REST APIs",
)


def example_files() -> list[tuple[str, bytes]]:
    paths = sorted(path for path in EXAMPLE_LIBRARY.rglob("*") if path.is_file())
    return [(path.relative_to(EXAMPLE_LIBRARY).as_posix(), path.read_bytes()) for path in paths]
