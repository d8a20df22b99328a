"""Lists the files in a folder, leaving out hidden ones and those that a .gitignore names."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from pathspec import GitIgnoreSpec

from planlearn.formats.reading import UnreadableError, decode

_WINDOWS_HIDDEN = 2
_Rules = list[tuple[Path, GitIgnoreSpec]]


@dataclass
class Scan:
    files: list[Path] = field(default_factory=list)
    hidden: int = 0
    ignored: int = 0
    passed_over: dict[Path, str] = field(default_factory=dict)
    """What could not be looked into, and why."""


def scan(root: Path, barred: Mapping[str, str]) -> Scan:
    """A file that is named directly is always listed. A folder that is left out counts once.
    `barred` has paths to pass over, with the reason for each."""
    found = Scan()
    if root.is_dir():
        _walk(root, root, _inherited_rules(root), barred, found)
    else:
        found.files.append(root)
    return found


def _walk(root: Path, folder: Path, rules: _Rules, barred: Mapping[str, str], found: Scan) -> None:
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
    except OSError as error:
        found.passed_over[folder] = f"the folder cannot be opened: {error.strerror}"
        return
    rules = rules + _rules_in(folder)
    for entry in entries:
        path = folder / entry.name
        is_folder = entry.is_dir(follow_symlinks=False)
        if _is_hidden(entry):
            found.hidden += 1
        elif _is_ignored(path, is_folder, rules):
            found.ignored += 1
        elif entry.name.encode("utf-8", "replace").decode() != entry.name:
            found.passed_over[path] = "its name is not valid UTF-8; rename it"
        elif entry.path in barred:
            found.passed_over[path] = barred[entry.path]
        elif is_folder:
            _walk(root, path, rules, barred, found)
        elif not entry.is_symlink():
            found.files.append(path)
        elif not Path(os.path.realpath(path)).is_relative_to(root):
            found.passed_over[path] = "it is a link that leads out of the folder; add it by name"


def _is_hidden(entry: os.DirEntry[str]) -> bool:
    if os.name == "nt" and getattr(entry.stat(), "st_file_attributes", 0) & _WINDOWS_HIDDEN:
        return True
    return entry.name.startswith((".", "~$"))


def _is_ignored(path: Path, is_folder: bool, rules: _Rules) -> bool:
    """The nearest .gitignore that has a rule for the path decides."""
    for base, spec in reversed(rules):
        name = path.relative_to(base).as_posix() + "/" * is_folder
        if (ignored := spec.check_file(name).include) is not None:
            return ignored
    return False


def _rules_in(folder: Path) -> _Rules:
    try:
        lines = decode((folder / ".gitignore").read_bytes()).splitlines()
    except (OSError, UnreadableError):
        return []
    return [(folder, GitIgnoreSpec.from_lines(filter(_is_pattern, lines)))]


def _is_pattern(line: str) -> bool:
    """Git passes over a malformed line, where pathspec would refuse the whole file."""
    try:
        GitIgnoreSpec.from_lines([line])
    except ValueError:
        return False
    return True


def _inherited_rules(root: Path) -> _Rules:
    """The rules from above `root` in its git repository, unless they ignore `root` itself."""
    rules: _Rules = []
    for folder in [root, *root.parents]:
        if folder != root:
            rules = _rules_in(folder) + rules
        if (folder / ".git").exists():
            return [] if _is_ignored(root, True, rules) else rules
    return []
