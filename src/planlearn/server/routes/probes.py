"""What a load balancer or an orchestrator asks. They need no token, and tell nothing else."""

import asyncio

from fastapi import APIRouter

from planlearn.errors import PlanlearnError
from planlearn.server.caller import Runs
from planlearn.server.errors import Problem

READY_SECONDS = 2

router = APIRouter()


@router.head("/healthz", include_in_schema=False)
@router.get("/healthz")
async def health() -> dict[str, str]:
    """The process is alive. It does not ask the database, whose outage no restart would mend."""
    return {"status": "ok"}


@router.head("/readyz", include_in_schema=False)
@router.get("/readyz", responses={503: {"model": Problem, "description": "It is not ready."}})
async def readiness(scheduler: Runs) -> dict[str, str]:
    """The database answers too."""
    try:
        async with asyncio.timeout(READY_SECONDS):
            await scheduler.app.check_store()
    except (PlanlearnError, TimeoutError):
        raise PlanlearnError("The database does not answer.") from None
    return {"status": "ready"}
