"""Sharing a grid or a playbook, and dealing a grid's rows out to its reviewers."""

from collections.abc import Collection
from dataclasses import dataclass

import sqlalchemy as sa

from planlearn.app import Workspace
from planlearn.domain.owners import check_user
from planlearn.domain.sharing import Grant, Sharing
from planlearn.errors import UsageError
from planlearn.grids.access import Access
from planlearn.grids.playbooks import Playbooks
from planlearn.store import grids, shares
from planlearn.text.words import shorten


@dataclass(frozen=True)
class Shares:
    """No `person` is the whole team, and no `role` takes a share back."""

    user: Workspace

    async def of_grid(self, grid_id: str) -> Sharing:
        access = Access(self.user, grid_id, self.user.owner, "own")
        names = {one.source for one in await access.documents()}
        return await self.user.app.store.read(_sharing, self.user.owner, grid_id, names)

    async def share_grid(self, grid_id: str, person: str | None, role: Grant | None) -> Sharing:
        await self.user.app.store.write(_share_grid, self.user.owner, grid_id, person, role)
        return await self.of_grid(grid_id)

    async def of_playbook(self, named: str) -> Sharing:
        playbook = await Playbooks(self.user).find(named)
        return await self.user.app.store.read(_sharing, self.user.owner, playbook.id, ())

    async def share_playbook(self, named: str, person: str | None, role: Grant | None) -> Sharing:
        playbook = await Playbooks(self.user).find(named)
        await self.user.app.store.write(_share, self.user.owner, playbook.id, person, role)
        return await self.of_playbook(playbook.id)


async def reviewers(access: Access) -> list[str]:
    host = access.host
    return sorted(await host.app.store.read(shares.reviewers, host.owner, access.grid_id))


async def assign(access: Access, row_ids: Collection[str], person: str | None) -> None:
    """With no `person`, they are nobody's."""
    await access.host.app.store.write(_assign, access.host.owner, access.grid_id, row_ids, person)


def _sharing(db: sa.Connection, owner: str, thing_id: str, documents: Collection[str]) -> Sharing:
    team = sorted(shares.team(db) - {owner})
    return Sharing(shares=shares.of(db, owner, thing_id), team=team, documents=sorted(documents))


def _share(
    db: sa.Connection, owner: str, thing_id: str, person: str | None, role: Grant | None
) -> None:
    if person is not None and check_user(person) == owner:
        raise UsageError("It is yours already.")
    shares.put(db, owner, thing_id, person, role)


def _share_grid(
    db: sa.Connection, owner: str, grid_id: str, person: str | None, role: Grant | None
) -> None:
    """Whoever may no longer review it gives up their rows."""
    grids.state(db, owner, grid_id)
    _share(db, owner, grid_id, person, role)
    able = shares.reviewers(db, owner, grid_id)
    if freed := [row for row, one in shares.assigned(db, grid_id).items() if one not in able]:
        grids.assign(db, owner, grid_id, freed, None)


def _assign(
    db: sa.Connection, owner: str, grid_id: str, row_ids: Collection[str], person: str | None
) -> None:
    if unknown := set(row_ids).difference(grids.definition_of(db, owner, grid_id).row_ids):
        raise UsageError(f"The grid has no row '{shorten(min(unknown), 80)}'.")
    if person is not None and person not in shares.reviewers(db, owner, grid_id):
        raise UsageError(f"The grid is not shared with '{shorten(person, 80)}' to review.")
    grids.assign(db, owner, grid_id, row_ids, person)
