"""Files that a person names."""

from pathlib import Path

from planlearn.errors import UsageError


def read_input(path: Path, max_bytes: int) -> bytes:
    try:
        with path.open("rb") as file:
            is_too_large = path.stat().st_size > max_bytes
            content = b"" if is_too_large else file.read(max_bytes + 1)
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}.") from None
    if is_too_large or len(content) > max_bytes:
        raise UsageError(f"{path} is larger than the limit of {max_bytes // 10**6} MB.")
    return content
