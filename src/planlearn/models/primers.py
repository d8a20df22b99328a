"""The embedded model's state after it has read the fixed part of a prompt, kept on disk.

That part is most of a short task's tokens, and without this each new process would read it again.
A primer is made from fixed messages alone, so it holds nothing of a user's.
"""

import hashlib
import json
import os
import secrets
import zlib
from collections.abc import Callable
from contextlib import closing, suppress
from http.client import HTTPConnection, HTTPException
from itertools import takewhile
from pathlib import Path
from urllib.parse import urlsplit

from planlearn.domain.chat import Message

KEPT = 16
"""Files, of all models together. Those that were used longest ago go."""
TIMEOUT_SECONDS = 120


class Primers:
    """`maker` says which model file and library made them, since no other can load them."""

    def __init__(self, folder: Path, maker: str, server_url: str, key: str) -> None:
        self._folder = folder
        self._maker = maker
        self._address = urlsplit(server_url).netloc
        self._key = key
        self._loaded: str | None = None
        self._files: dict[str, Path | None] = {}
        """Those that this process has checked. None: it could not be saved."""

    def prime(self, messages: list[Message], read: Callable[[list[Message]], bool]) -> None:
        """Put the model where these messages stop being fixed. `read` has it read some from
        nothing, and says whether it got to their end."""
        fixed = list(takewhile(lambda message: message.is_fixed, messages))
        name = hashlib.sha256(repr((self._maker, fixed)).encode()).hexdigest()[:24]
        is_loaded, self._loaded = name == self._loaded, name
        # Where none can be saved, the model's own cache in memory has to do.
        if is_loaded or not fixed or (name in self._files and not self._files[name]):
            return
        file = self._files.get(name) or self._find(name)
        if file and self._slot("restore", file.name):
            self._files[name] = file
        elif read([*fixed, Message("user", "")]):
            self._files[name] = self._save(name)
        else:
            self._loaded = None

    def _find(self, name: str) -> Path | None:
        """llama.cpp ends the process on a damaged file, so each is named after its checksum."""
        with suppress(OSError):
            for file in self._folder.glob(f"{name}.*"):
                if file.suffix == _checksum(file):
                    with suppress(OSError):
                        os.utime(file)
                    return file
        return None

    def _save(self, name: str) -> Path | None:
        draft, file = self._folder / secrets.token_hex(8), None
        with suppress(OSError):
            if self._slot("save", draft.name):
                file = draft.replace(draft.with_name(name + _checksum(draft)))
            draft.unlink(missing_ok=True)
            for old in sorted(self._folder.iterdir(), key=lambda one: -one.stat().st_mtime)[KEPT:]:
                old.unlink()
        return file

    def _slot(self, action: str, filename: str) -> bool:
        """llama.cpp offers these only over HTTP."""
        body, headers = json.dumps({"filename": filename}), {"Authorization": f"Bearer {self._key}"}
        connection = HTTPConnection(self._address, timeout=TIMEOUT_SECONDS)
        with suppress(OSError, HTTPException), closing(connection):
            connection.request("POST", f"/slots/0?action={action}", body, headers)
            return connection.getresponse().status == 200
        return False


def _checksum(path: Path) -> str:
    checksum = 0
    with path.open("rb") as file:
        while chunk := file.read(2**20):
            checksum = zlib.crc32(chunk, checksum)
    return f".{checksum:08x}"
