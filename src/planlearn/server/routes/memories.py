"""What has been learned."""

from typing import Annotated

from fastapi import APIRouter, Query, Response, UploadFile
from pydantic import BaseModel, ConfigDict, Field

from planlearn.domain.memory import MAX_DAYS, Kept, Memory, MemoryKind, Revision
from planlearn.memory.transfer import Imported
from planlearn.server import errors
from planlearn.server.caller import MAX_NUMBER, Caller, Limit, Text

router = APIRouter(tags=["memories"])


class NewMemory(BaseModel):
    model_config = ConfigDict(extra="forbid")

    text: str
    kind: MemoryKind | None = Field(default=None, description="Null: the model decides.")
    ttl_days: float | None = Field(default=None, gt=0, le=MAX_DAYS)


class MemoryChange(BaseModel):
    model_config = ConfigDict(extra="forbid")

    text: str | None = Field(default=None, description="For a pattern, a wording.")
    ttl_days: float | None = Field(default=None, ge=0, le=MAX_DAYS, description="0: no expiry.")
    pinned: bool | None = Field(default=None, description="Pinned, it is used whatever its record.")


@router.get("/memories")
async def list_memories(
    user: Caller,
    q: Annotated[Text, Query(max_length=200, description="Finds by meaning and by words.")] = "",
    kind: MemoryKind | None = None,
    limit: Limit = 500,
    offset: Annotated[int, Query(ge=0, le=MAX_NUMBER)] = 0,
) -> list[Memory]:
    """Newest first; with `q`, the best match first."""
    if q.strip():
        return (await user.memory.search(q, min(offset + limit, 500), kind))[offset:]
    return await user.memory.newest(kind, limit, offset)


@router.post("/memories", status_code=201, responses=errors.REFUSALS)
async def add_memory(body: NewMemory, user: Caller) -> Kept:
    """The same text twice is one memory, and a newer fact takes the place of an older."""
    return await user.memory.add(body.text, body.kind, body.ttl_days, served=True)


@router.get(
    "/memories/export",
    response_class=Response,
    responses={200: {"content": {"application/jsonl": {}}}},
)
async def export_memories(user: Caller) -> Response:
    saved_as = {"Content-Disposition": 'attachment; filename="planlearn-memory.jsonl"'}
    return Response(await user.memory.export(), headers=saved_as, media_type="application/jsonl")


@router.post("/memories/import")
async def import_memories(file: UploadFile, user: Caller) -> Imported:
    """All of an export, or if a line is wrong, none of it."""
    return await user.memory.import_(await file.read())


@router.get("/memories/{memory_id}")
async def get_memory(memory_id: str, user: Caller) -> Memory:
    return await user.memory.get(memory_id)


@router.get("/memories/{memory_id}/history")
async def get_memory_history(memory_id: str, user: Caller) -> list[Revision]:
    """Oldest first."""
    return await user.memory.history(memory_id)


@router.patch("/memories/{memory_id}", responses=errors.CONFLICT)
async def change_memory(memory_id: str, body: MemoryChange, user: Caller) -> Memory:
    return await user.memory.change(
        memory_id, text=body.text, days=body.ttl_days, pinned=body.pinned
    )


@router.delete("/memories/{memory_id}", status_code=204)
async def forget_memory(memory_id: str, user: Caller) -> None:
    await user.memory.forget(memory_id)
