"""Playbooks, by their names."""

import sqlalchemy as sa

from planlearn.domain.playbook import Playbook
from planlearn.store.dialect import upsert
from planlearn.store.schema import playbooks


def put(db: sa.Connection, owner: str, playbook: Playbook) -> None:
    row = {"owner": owner, "name": playbook.name, "body": playbook.model_dump_json()}
    upsert(db, playbooks, row)


def listing(db: sa.Connection, owner: str) -> list[Playbook]:
    bodies = sa.select(playbooks.c.body).filter_by(owner=owner).order_by(playbooks.c.name)
    return list(map(Playbook.model_validate_json, db.scalars(bodies)))


def delete(db: sa.Connection, owner: str, name: str) -> None:
    db.execute(playbooks.delete().filter_by(owner=owner, name=name))
