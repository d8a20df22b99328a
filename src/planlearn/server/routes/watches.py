"""A grid's watch. It is its owner's alone, whoever the grid is shared with."""

from fastapi import APIRouter

from planlearn.domain.watch import Watch, WatchChange
from planlearn.grids.watching import Watching
from planlearn.server.caller import Caller, Runs
from planlearn.server.routes.grids import GridId

router = APIRouter(prefix="/grids/{grid_id}/watch", tags=["grids"])


@router.get("")
async def get_watch(grid_id: GridId, user: Caller) -> Watch:
    return await Watching(user, grid_id).get()


@router.patch("")
async def change_watch(grid_id: GridId, body: WatchChange, user: Caller, scheduler: Runs) -> Watch:
    """Its fillings use the server's model, and count against the limits as any others do."""
    watch = await Watching(user, grid_id).change(body)
    if watch.on:
        await scheduler.start("look", user, grid_id)
    return watch
