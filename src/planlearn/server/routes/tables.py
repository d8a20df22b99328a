"""The typed tables in the caller's library."""

from fastapi import APIRouter

from planlearn.domain.table import Table
from planlearn.server.caller import Caller

router = APIRouter(tags=["tables"])


@router.get("/tables")
async def list_tables(user: Caller) -> list[Table]:
    """Each sheet, delimited file and grid, and then a view of each set with the same columns."""
    return await user.tables.listing()
