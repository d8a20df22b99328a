"""What the default user's memory holds."""

from pathlib import Path

from planlearn import Memory
from tests.support.commands import cli_json


def of_kind(kind):
    return [one for one in Memory().all() if one.kind == kind]


def with_id(memory_id):
    (found,) = (one for one in Memory().all() if one.id == memory_id)
    return found


def exported():
    return Path(cli_json("memory", "export", "exported.jsonl")["path"]).read_text("utf-8")


def imported(lines):
    (file := Path("imported.jsonl")).write_text(lines, "utf-8")
    return cli_json("memory", "import", file)
