"""Playbooks, by their names."""

import sqlalchemy as sa

from planlearn.domain.playbook import Playbook
from planlearn.store import shares
from planlearn.store.dialect import upsert
from planlearn.store.schema import playbooks


def put(db: sa.Connection, owner: str, playbook: Playbook) -> None:
    """It takes the id of the one that it replaces, and so stays shared."""
    playbook.id = next(
        (one.id for one in listing(db, owner) if one.name == playbook.name), playbook.id
    )
    row = {"owner": owner, "name": playbook.name, "body": playbook.model_dump_json()}
    upsert(db, playbooks, row)


def listing(db: sa.Connection, owner: str) -> list[Playbook]:
    bodies = sa.select(playbooks.c.body).filter_by(owner=owner).order_by(playbooks.c.name)
    return list(map(Playbook.model_validate_json, db.scalars(bodies)))


def delete(db: sa.Connection, owner: str, playbook: Playbook) -> None:
    db.execute(playbooks.delete().filter_by(owner=owner, name=playbook.name))
    shares.end(db, owner, playbook.id)
