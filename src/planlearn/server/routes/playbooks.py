"""Playbooks: saved sets of columns, with what their questions have learned."""

from typing import Annotated

from fastapi import APIRouter, Path, Query, UploadFile
from pydantic import BaseModel, ConfigDict, Field

from planlearn.domain.playbook import Playbook, PlaybookFile
from planlearn.grids.playbooks import Playbooks
from planlearn.grids.requests import Name
from planlearn.server.caller import Caller

router = APIRouter(prefix="/playbooks", tags=["playbooks"])

PlaybookId = Annotated[str, Path(pattern=r"^[0-9a-f]{1,64}$")]


class NewPlaybook(BaseModel):
    model_config = ConfigDict(extra="forbid")

    grid_id: str = Field(pattern=r"^[0-9a-f]{1,64}$")
    name: Name | None = Field(default=None, description="Null: the grid's.")


@router.post("", status_code=201)
async def save_playbook(body: NewPlaybook, user: Caller) -> Playbook:
    """A grid's columns, in place of any playbook of that name but another grid's shared one."""
    return await Playbooks(user).save(body.grid_id, body.name)


@router.get("")
async def list_playbooks(user: Caller) -> list[Playbook]:
    return await Playbooks(user).all()


@router.post("/import", status_code=201)
async def import_playbook(file: UploadFile, user: Caller) -> Playbook:
    return await Playbooks(user).import_(await file.read())


@router.get("/{playbook_id}/export")
async def export_playbook(
    playbook_id: PlaybookId,
    user: Caller,
    quotes: Annotated[
        bool, Query(description="With the reviewed answers and their quotes.")
    ] = True,
) -> PlaybookFile:
    return await Playbooks(user).export(playbook_id, quotes=quotes)


@router.delete("/{playbook_id}", status_code=204)
async def delete_playbook(playbook_id: PlaybookId, user: Caller) -> None:
    """What its questions have learned stays."""
    await Playbooks(user).delete(playbook_id)
