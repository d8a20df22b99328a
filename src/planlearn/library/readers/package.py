"""Files that are ZIP archives inside."""

import io
import zipfile

from planlearn.library.readers.reading import UnreadableError

MAX_UNPACKED_BYTES = 2 * 10**9


def check_unpacked_size(content: bytes) -> None:
    """By the sizes that an archive declares, which `zipfile` never reads past."""
    if not content.startswith(b"PK\x03\x04"):
        return
    try:
        members = zipfile.ZipFile(io.BytesIO(content)).infolist()
    except zipfile.BadZipFile:
        raise UnreadableError("it is damaged, or was not copied whole") from None
    if sum(member.file_size for member in members) > MAX_UNPACKED_BYTES:
        raise UnreadableError(
            f"it unpacks to more than the limit of {MAX_UNPACKED_BYTES // 10**9} GB"
        )
