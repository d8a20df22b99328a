"""What has been learned."""

from fastapi import APIRouter
from pydantic import BaseModel, ConfigDict, Field

from planlearn.core.memory import Memory
from planlearn.server.caller import Caller

router = APIRouter(tags=["memories"])


class MemoryChange(BaseModel):
    model_config = ConfigDict(extra="forbid")

    pinned: bool = Field(description="A pinned memory is used whatever its record.")


@router.get("/memories")
async def list_memories(user: Caller) -> list[Memory]:
    """Newest first."""
    return await user.memories()


@router.get("/memories/{memory_id}")
async def get_memory(memory_id: str, user: Caller) -> Memory:
    return await user.memory(memory_id)


@router.patch("/memories/{memory_id}")
async def change_memory(memory_id: str, body: MemoryChange, user: Caller) -> Memory:
    return await user.pin(memory_id, pinned=body.pinned)


@router.delete("/memories/{memory_id}", status_code=204)
async def forget_memory(memory_id: str, user: Caller) -> None:
    await user.forget(memory_id)
