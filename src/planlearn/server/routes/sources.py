"""The library. Callers upload files, and never name or see a path on the server."""

import re
from typing import Annotated

from fastapi import APIRouter, Form, Query, Response, UploadFile
from pydantic import BaseModel, Field

from planlearn.app import EXAMPLE_TASKS
from planlearn.domain.source import Added, Found, SourceSummary
from planlearn.errors import NotFoundError, UsageError
from planlearn.formats import SUFFIXES
from planlearn.formats.reading import storable
from planlearn.library.uploads import SameName, Uploaded
from planlearn.server.caller import Caller, Runs
from planlearn.server.guard import MAX_UPLOAD_BYTES

MAX_FILES = 200
MAX_HITS = 50
MAX_NAME_CHARS = 250

router = APIRouter(tags=["sources"])


class LibraryState(BaseModel):
    sources: int
    passages: int
    embedding_left: int = Field(description="Passages that can only be found by keyword so far.")
    suffixes: list[str] = Field(description="The kinds of file that can be read.")
    max_upload_bytes: int = Field(description="In one request.")
    example_tasks: list[str] = Field(description="Tasks to try on the example library.")


@router.get("/sources")
async def list_sources(user: Caller) -> list[SourceSummary]:
    return list(await user.library.sources())


@router.post("/sources")
async def upload_sources(
    user: Caller,
    scheduler: Runs,
    files: list[UploadFile] | None = None,
    password: Annotated[
        str, Form(max_length=1000, description="For locked files. It is not kept.")
    ] = "",
    same_name: Annotated[
        SameName | None, Form(description="For a file with the name of an earlier upload.")
    ] = None,
    too_large: Annotated[
        list[str] | None,
        Form(description="Names of files that cannot be sent, to list as skipped."),
    ] = None,
) -> Uploaded:
    """Add files."""
    contents = [(_name(file.filename or ""), await file.read()) for file in files or []]
    unsent = list(map(_name, too_large or []))
    if not (count := len(contents) + len(unsent)):
        raise UsageError("The upload has no files.")
    if count > MAX_FILES:
        raise UsageError(f"{count} files is over the limit of {MAX_FILES} in one request.")
    added = await user.library.upload(
        contents, user.app.report, password or None, same_name, unsent
    )
    await scheduler.start("embed", user)
    return added


@router.post("/sources/example")
async def add_example_library(user: Caller, scheduler: Runs) -> Added:
    """Add the small fictional library that comes with planlearn."""
    added = await user.add_example()
    await scheduler.start("embed", user)
    return added


@router.get("/sources/{source_id}/file", response_class=Response)
async def download_source(source_id: str, user: Caller) -> Response:
    """An upload, as it was sent."""
    content, headers = await user.library.uploaded(source_id), {"Content-Disposition": "attachment"}
    return Response(content, headers=headers, media_type="application/octet-stream")


@router.delete("/sources/{source_id}", status_code=204)
async def remove_source(source_id: str, user: Caller, scheduler: Runs) -> None:
    """Runs keep the text that they cite."""
    if source_id not in {source.id for source in await user.library.sources()}:
        raise NotFoundError(f"There is no source '{source_id}'.")
    await user.library.remove(source_id)
    await scheduler.start("due", user)


@router.get("/search")
async def search(
    q: str, user: Caller, limit: Annotated[int, Query(ge=1, le=MAX_HITS)] = 5
) -> list[Found]:
    """The passages nearest to `q`, by words and by meaning. Folders are not read again."""
    return list(map(Found.of, await user.search(q, limit, refresh=False)))


@router.get("/library")
async def get_library(user: Caller, scheduler: Runs) -> LibraryState:
    read = [source for source in await user.library.sources() if source.state == "read"]
    if left := await user.embedding_left():  # A restart may have cut the work short.
        await scheduler.start("embed", user)
    return LibraryState(
        sources=len(read),
        passages=sum(source.passages for source in read),
        embedding_left=left,
        suffixes=list(SUFFIXES),
        max_upload_bytes=MAX_UPLOAD_BYTES,
        example_tasks=list(EXAMPLE_TASKS),
    )


def _name(filename: str) -> str:
    """A label for citations. It keeps its folders, and is never used as a path."""
    printable = "".join(filter(str.isprintable, storable(filename)))
    parts = [part for part in re.split(r"[/\\]", printable) if part.strip(". ")]
    return "/".join(parts)[-MAX_NAME_CHARS:] or "unnamed"
