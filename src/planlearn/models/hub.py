"""Model files from huggingface.co, kept in the user's cache.

A file gets its final name in one rename, when it is whole. Whatever an interrupted download or
conversion leaves is in a staging folder, which the next attempt reuses or clears.
"""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from filelock import FileLock

from planlearn.errors import ModelError
from planlearn.progress import Notice, Progress, Reporter

TIMEOUT_SECONDS = 15


class Hub:
    def __init__(self, cache: Path) -> None:
        self._folder = cache / "models"

    def path(self, repo: str, filename: str) -> Path:
        return self._folder / repo.replace("/", "--") / filename

    def converted_path(self, repo: str) -> Path:
        return self.path(repo, "converted.gguf")

    def size(self, repo: str, filename: str) -> int | None:
        """The file's size in bytes, or None when the hub refuses it."""
        from huggingface_hub import errors, get_hf_file_metadata, hf_hub_url

        with _explained(repo):
            try:
                found = get_hf_file_metadata(hf_hub_url(repo, filename), timeout=TIMEOUT_SECONDS)
            except errors.HfHubHTTPError as error:
                if error.response.status_code in (401, 403, 404, 410, 451):
                    return None
                raise
        return found.size or 0

    def fetch(self, repo: str, filename: str, report: Reporter) -> Path:
        target = self.path(repo, filename)
        if not target.exists():
            with self._staging(repo) as staging:
                if not target.exists():
                    target.parent.mkdir(parents=True, exist_ok=True)
                    self._download(repo, filename, staging, report).replace(target)
        return target

    def fetch_converted(self, repo: str, report: Reporter) -> Path:
        """A GGUF file made from a SmolLM repository that has only safetensors."""
        target = self.converted_path(repo)
        if target.exists():
            return target
        from planlearn.models.convert import DESCRIPTIONS, SHARDS, WEIGHTS, convert, shards_in

        with self._staging(repo) as staging:
            if not target.exists():
                weights = [WEIGHTS]
                if not (staging / WEIGHTS).exists() and self.size(repo, SHARDS) is not None:
                    weights = shards_in(self._download(repo, SHARDS, staging, report))
                for filename in (*DESCRIPTIONS, *weights):
                    self._download(repo, filename, staging, report)
                draft = staging / target.name
                convert(
                    staging,
                    draft,
                    lambda done, total: report(Progress("Converting", done, total, "tensors")),
                )
                target.parent.mkdir(parents=True, exist_ok=True)
                draft.replace(target)
        return target

    @contextmanager
    def _staging(self, repo: str) -> Iterator[Path]:
        staging = self.path(repo, ".staging")
        with _explained(repo):
            staging.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(self.path(repo, ".lock")):
                for leftover in list(staging.rglob("*.incomplete")):
                    leftover.unlink()
                yield staging
                shutil.rmtree(staging, ignore_errors=True)

    def _download(self, repo: str, filename: str, staging: Path, report: Reporter) -> Path:
        from huggingface_hub import hf_hub_download

        if (staging / filename).exists():
            return staging / filename
        size = self.size(repo, filename)
        if size is None:
            raise ModelError(f"huggingface.co does not serve {repo}/{filename}. Check the name.")
        label = repo.rpartition("/")[2]
        if size > 10**7:
            amount = f"{size / 10**9:.1f} GB" if size >= 10**9 else f"{size // 10**6} MB"
            report(Notice(f"Downloading {label} ({amount}), once, to {self._folder}"))
        bar = _bar(partial(Progress, f"Downloading {label}", total=size, unit="bytes"), report)
        return Path(hf_hub_download(repo, filename, local_dir=staging, tqdm_class=bar))


@contextmanager
def _explained(repo: str) -> Iterator[None]:
    import httpx2

    try:
        yield
    except (OSError, RuntimeError, ValueError, httpx2.HTTPError) as error:
        reason = str(error).partition("\n")[0] or type(error).__name__
        raise ModelError(
            f"Cannot get {repo} from huggingface.co: {reason}. "
            "Check the connection and the free disk space, then try again."
        ) from None


def _bar(progress: "partial[Progress]", report: Reporter) -> Any:
    """The hub reports to a tqdm class. This one draws nothing and passes the count on."""
    from tqdm import tqdm

    class Bar(tqdm):  # type: ignore[type-arg]
        def __init__(self, *args: Any, **kwargs: Any) -> None:
            super().__init__(disable=True)
            self._done = 0

        def update(self, n: float | None = 1) -> None:
            self._done += int(n or 0)
            report(progress(done=self._done))

        def update_transfer(self, n: int) -> None:
            """Without this, Xet would make a second bar, for the bytes on the wire."""

    return Bar
