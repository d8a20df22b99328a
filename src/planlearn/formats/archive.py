"""A ZIP archive: each file in it, placed by its path there."""

from functools import partial
from pathlib import PurePosixPath
from zipfile import ZipFile, ZipInfo

from planlearn.formats.bundle import Bundle, ReadFile
from planlearn.formats.package import archive_of
from planlearn.formats.reading import Reading, UnreadableError, check_size, locked, storable

_ENCRYPTED = 1
_AES = 99


def read(content: bytes, password: str | None, read_file: ReadFile) -> Reading:
    archive, bundle = archive_of(content), Bundle()

    def read_member(name: str, member: ZipInfo) -> Reading:
        check_size(member.file_size)
        return read_file(name, _unpacked(archive, member, password))

    for member in archive.infolist():
        path = PurePosixPath(storable(member.filename).replace("\\", "/"))
        is_hidden = any(part.startswith((".", "__MACOSX")) and part != ".." for part in path.parts)
        if not (member.is_dir() or is_hidden):
            bundle.add(str(path), partial(read_member, str(path), member))
    if not (reading := bundle.reading()).documents and reading.left_out:
        raise UnreadableError(reading.left_out)
    return reading


def _unpacked(archive: ZipFile, member: ZipInfo, password: str | None) -> bytes:
    if member.compress_type == _AES:
        raise UnreadableError("it is locked with AES; unpack the archive first")
    try:
        return archive.read(member, (password or "").encode())
    except RuntimeError:
        if member.flag_bits & _ENCRYPTED:
            raise locked(password) from None
        raise
