"""Sharing grids and playbooks, and assigning a grid's rows."""

from typing import Annotated

from fastapi import APIRouter, Body
from pydantic import BaseModel, ConfigDict, Field

from planlearn.domain.grid import MAX_CELLS
from planlearn.domain.playbook import Playbook
from planlearn.domain.sharing import Grant, Sharing
from planlearn.grids import sharing
from planlearn.grids.playbooks import Playbooks
from planlearn.grids.requests import Exact
from planlearn.grids.sharing import Shares
from planlearn.server.caller import Caller
from planlearn.server.routes.grids import GridId, Reviewer
from planlearn.server.routes.playbooks import PlaybookId

router = APIRouter(tags=["sharing"])


class ShareChange(BaseModel):
    model_config = ConfigDict(extra="forbid")

    person: str | None = Field(description="Null: the whole team.")
    role: Grant | None = Field(description="Null takes it back.")


class RowsAssigned(BaseModel):
    model_config = ConfigDict(extra="forbid")

    row_ids: list[Exact] = Field(max_length=MAX_CELLS)
    person: Exact | None = Field(description="Null: nobody.")


@router.get("/grids/{grid_id}/shares")
async def get_grid_shares(grid_id: GridId, user: Caller) -> Sharing:
    """Whom it is shared with, and the documents that this opens."""
    return await Shares(user).of_grid(grid_id)


@router.put("/grids/{grid_id}/shares")
async def share_grid(grid_id: GridId, body: ShareChange, user: Caller) -> Sharing:
    return await Shares(user).share_grid(grid_id, body.person, body.role)


@router.get("/grids/{grid_id}/reviewers")
async def get_reviewers(access: Reviewer) -> list[str]:
    """Those to whom a row can be assigned."""
    return await sharing.reviewers(access)


@router.put("/grids/{grid_id}/assignments", status_code=204)
async def assign_rows(access: Reviewer, body: RowsAssigned) -> None:
    await sharing.assign(access, body.row_ids, body.person)


@router.get("/playbooks/{playbook_id}/shares")
async def get_playbook_shares(playbook_id: PlaybookId, user: Caller) -> Sharing:
    return await Shares(user).of_playbook(playbook_id)


@router.put("/playbooks/{playbook_id}/shares")
async def share_playbook(playbook_id: PlaybookId, body: ShareChange, user: Caller) -> Sharing:
    return await Shares(user).share_playbook(playbook_id, body.person, body.role)


@router.put("/playbooks/{playbook_id}/joined")
async def join_playbook(
    playbook_id: PlaybookId, joined: Annotated[bool, Body(embed=True)], user: Caller
) -> Playbook:
    """Learn from a shared playbook's reviews; and teach it, if it is shared to review."""
    return await Playbooks(user).join(playbook_id, joined)
