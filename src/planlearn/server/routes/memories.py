"""What has been learned."""

from fastapi import APIRouter

from planlearn.core.memory import Memory
from planlearn.server.caller import Caller

router = APIRouter(tags=["memories"])


@router.get("/memories")
async def list_memories(user: Caller) -> list[Memory]:
    """Newest first."""
    return await user.memories()


@router.get("/memories/{memory_id}")
async def get_memory(memory_id: str, user: Caller) -> Memory:
    return await user.memory(memory_id)


@router.delete("/memories/{memory_id}", status_code=204)
async def forget_memory(memory_id: str, user: Caller) -> None:
    await user.forget(memory_id)
