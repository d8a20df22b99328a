"""Keeps the stored sources in step with the folders that they came from. All of it blocks."""

import os
from collections import Counter
from collections.abc import Mapping, Sequence, Set
from dataclasses import replace
from pathlib import Path

from planlearn.domain.source import AN_EXPORT, Skipped
from planlearn.errors import UsageError
from planlearn.formats.reading import storable
from planlearn.library.intake import Intake, Stored, hash_on_disk, look_at
from planlearn.library.paths import citation_names, upwards
from planlearn.library.scan import scan
from planlearn.library.settling import Settling, lock_name
from planlearn.progress import Notice, Progress
from planlearn.store import locks, sources
from planlearn.store.sources import SourceFile
from planlearn.text.words import counted

OF_ANOTHER_MACHINE = "another machine added this path; add it here by name to take it over"
REMOVED = "it was removed from the library; add it by name to bring it back"


def existing_paths(paths: Sequence[Path]) -> list[Path]:
    """The paths made absolute, or an error before anything is stored."""
    found = []
    for path in paths:
        if str(path).startswith(("http:", "https:")):
            raise UsageError("A web page is no path. Add it with `planlearn add URL`.")
        if storable(str(path)) != str(path):
            raise UsageError(f"The name {storable(str(path))} is not valid UTF-8. Rename it.")
        try:
            found.append(path.expanduser().resolve(strict=True))
        except (FileNotFoundError, NotADirectoryError):
            raise UsageError(f"The file or folder {path} does not exist.") from None
        except (OSError, RuntimeError) as error:
            raise UsageError(f"Cannot open {path}: {error}.") from None
    return list(dict.fromkeys(found))


def sync(intake: Intake, named: Sequence[Path], only: Set[str], settling: Settling | None) -> None:
    """Read these, and keep them fresh from now on. With none, all that this machine has added, or
    `only` some of that."""
    if named:
        with intake.writing() as db:
            for root in named:
                device = str(root.stat().st_dev)
                sources.add_root(db, intake.owner, str(root), intake.store.machine, device)
                sources.let_in(db, intake.owner, str(root))
    _Pass(intake, set(map(str, named)), only).run(settling)


class _Pass:
    """A root is a file or a folder that was added by name."""

    def __init__(self, intake: Intake, named: set[str], only: Set[str]) -> None:
        self._intake, self._named, self._owner = intake, named, intake.owner
        with intake.store.transaction(write=False) as db:
            self._devices = sources.root_devices(db, self._owner, intake.store.machine)
            self._theirs = set(sources.root_paths(db, self._owner)) - self._devices.keys()
            files = sources.files(db, self._owner)
        self._known = {one.path: Stored(key, one) for key, one in files.items() if one.path}
        self._uploads = {one.name for one in files.values() if one.is_listed and not one.path}
        asked = named | only
        self._roots = {root for root in self._devices if not asked or asked & {*upwards(root)}}
        self._found: dict[str, SourceFile] = {}
        self._passed_over: set[str] = set()
        self._held: Set[str] = set()

    def run(self, settling: Settling | None) -> None:
        self._scan()
        self._follow_moves()
        self._name()
        if settling:
            changed = self._changed()
            self._held = settling.hold(changed, self._roots) | self._left(changed.keys(), settling)
        self._read()
        if not self._intake.stop.is_set():
            self._forget()

    def _scan(self) -> None:
        barred = {path: REMOVED for path, one in self._known.items() if one.file.state == "removed"}
        barred |= dict.fromkeys(self._theirs, OF_ANOTHER_MACHINE)
        result = self._intake.result
        for root in map(Path, sorted(self._roots)):
            found = scan(root, barred)
            result.hidden += found.hidden
            result.ignored += found.ignored
            self._found |= {str(path): file for path in found.files if (file := look_at(path))}
            for path, reason in found.passed_over.items():
                if str(path) not in self._passed_over:
                    self._passed_over.add(str(path))
                    name = path.name if path == root else path.relative_to(root).as_posix()
                    result.skipped.append(Skipped(source=storable(name), reason=reason))

    def _follow_moves(self) -> None:
        """A file that was moved or renamed stays the same source."""
        missing = {
            path: one
            for path, one in self._known.items()
            if path not in self._found and one.file.state == "read"
            if self._root_of(path) in self._devices
        }
        sizes = {one.file.size for one in missing.values()}
        new = [at for at, file in self._found.items() if file.size in sizes and not self._old(at)]
        arrived = {hash_on_disk(path): path for path in new}
        for was, one in missing.items():
            if one.file.hash in arrived and not os.path.lexists(was):
                path = arrived.pop(one.file.hash)
                with self._intake.writing() as db:
                    sources.move(db, self._owner, one.id, path)
                    sources.remove_root(db, self._owner, was)
                del self._known[was]
                self._known[path] = Stored(one.id, replace(one.file, path=path, stamp=""))

    def _name(self) -> None:
        """A new file can have the name of one in another folder, and then both are renamed."""
        listed = {path: one for path, one in self._known.items() if one.file.is_listed}
        ours = {path: one for path, one in listed.items() if self._root_of(path) in self._devices}
        others = self._uploads | {listed[path].file.name for path in listed.keys() - ours.keys()}
        names = citation_names(self._found.keys() | ours.keys(), self._devices, others)
        self._found = {path: replace(file, name=names[path]) for path, file in self._found.items()}
        if renamed := [path for path, one in ours.items() if one.file.name != names[path]]:
            with self._intake.writing() as db:
                for path in renamed:
                    sources.rename(db, ours[path].id, names[path])

    def _changed(self) -> dict[str, str | None]:
        """Their stamps, and None for those that are missing."""
        ours = (path for path in self._known if self._root_of(path) in self._roots)
        before = {path: old.file.stamp for path in ours if (old := self._old(path))}
        stamps = dict.fromkeys(before) | {path: file.stamp for path, file in self._found.items()}
        return {path: stamp for path, stamp in stamps.items() if stamp != before.get(path)}

    def _left(self, changed: Set[str], settling: Settling) -> set[str]:
        """Those that must wait, in folders that another process is watching."""
        store = self._intake.store
        others = [path for path in changed if settling.roots.isdisjoint(upwards(path))]
        watched = {
            root
            for root in self._devices.keys() & {at for path in others for at in upwards(path)}
            if locks.is_held(store, lock_name(store.machine, self._owner, root))
        }
        within = (path for path in others if not watched.isdisjoint(upwards(path)))
        if left := set(filter(settling.is_left_to_its_watch, within)):
            waits = f"A watch is waiting to see what becomes of {counted(len(left), 'file')}."
            self._intake.report(Notice(waits))
        return left

    def _read(self) -> None:
        intake, due = self._intake, []
        for path, file in self._found.items():
            if path in self._held:
                continue
            old = self._old(path)
            # A file that was skipped gets another try when it is named, as faults pass.
            again = old and old.file.state == "skipped" and path in self._named
            if not old or again or old.file.stamp != file.stamp or intake.may_read_more(old.file):
                due.append((old, file))
            else:
                intake.count(replace(old.file, name=file.name), changed=False)
        for done, (old, file) in enumerate(due, start=1):
            if intake.stop.is_set():
                break
            intake.take_from_disk(old, file, in_folder=file.path not in self._devices)
            intake.report(Progress("Reading files", done, len(due)))

    def _forget(self) -> None:
        """A file that is missing has been deleted, unless its whole folder is away. An export of
        ours may well have been written to where that was."""
        exports = {path for path, one in self._known.items() if one.file.reason == AN_EXPORT}
        # A calendar is never opened, so ours is not told from others.
        exports |= {path for path in self._found if path.lower().endswith(".ics")}
        there = (*self._found.keys() - exports, *self._passed_over)
        filled = {above for path in there for above in upwards(path)}
        away = Counter[str]()
        for path, one in self._known.items():
            if path in self._found or path in self._held or not one.file.is_listed:
                continue
            root = self._root_of(path)
            if root not in self._roots or self._is_passed_over(path, root):
                continue
            is_read = one.file.state == "read"
            if is_read and (place := _away(path, root, filled, self._devices)):
                away[place] += 1
                continue
            with self._intake.writing() as db:
                self._intake.has_erased |= sources.take_out(db, self._owner, *one)
                sources.remove_root(db, self._owner, path)
            self._intake.result.removed += is_read
        for place, count in away.items():
            self._intake.result.away.append(place)
            problem = "is empty" if Path(place).is_dir() else "cannot be reached"
            self._intake.report(
                Notice(
                    f"{place} {problem} (is its drive mounted?). The library keeps its "
                    f"{counted(count, 'document')} until you run `planlearn sources remove` on it."
                )
            )

    def _old(self, path: str) -> Stored | None:
        return one if (one := self._known.get(path)) and one.file.is_listed else None

    def _root_of(self, path: str) -> str:
        """The nearest, since a folder inside another belongs to the machine that added it."""
        return next((at for at in upwards(path) if at in self._devices or at in self._theirs), "")

    def _is_passed_over(self, path: str, root: str) -> bool:
        return any(at in self._passed_over for at in upwards(path) if len(at) >= len(root))


def _away(path: str, root: str, filled: set[str], devices: Mapping[str, str]) -> str | None:
    """The widest folder around a missing file that has no files at all, as a mount point has
    without its drive. A subfolder that no longer exists was deleted."""
    if os.path.lexists(path):  # It is only left out.
        return None
    if path == root:
        try:
            return None if str(Path(root).parent.stat().st_dev) == devices[root] else root
        except OSError:
            return root
    empty = [at for at in upwards(path) if len(at) >= len(root) and at not in filled]
    return next((at for at in reversed(empty) if at == root or Path(at).is_dir()), None)
