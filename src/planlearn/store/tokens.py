"""Tokens, and the dashboard's sessions, which go when their token does."""

from collections.abc import Collection
from datetime import timedelta
from typing import Any

import sqlalchemy as sa

from planlearn.domain.stamps import now
from planlearn.domain.token import SESSION_LASTS, Credential, Token
from planlearn.errors import NotFoundError, SignInError
from planlearn.store import watches
from planlearn.store.schema import sessions, tokens

DIGESTS_A_QUERY = 500


def add(db: sa.Connection, owner: str, token: Token, digest: str) -> None:
    db.execute(
        tokens.insert().values(id=token.id, owner=owner, digest=digest, created_at=token.created_at)
    )


def listing(db: sa.Connection) -> list[Token]:
    return list(map(_token, db.execute(sa.select(tokens).order_by(tokens.c.created_at))))


def get(db: sa.Connection, token_id: str) -> Token:
    if row := db.execute(sa.select(tokens).filter_by(id=token_id)).first():
        return _token(row)
    raise NotFoundError("There is no token with that id. `planlearn token list` shows them.")


def revoke(db: sa.Connection, owner: str, token_id: str) -> None:
    db.execute(tokens.delete().filter_by(owner=owner, id=token_id))
    if not db.scalar(sa.select(tokens.c.id).filter_by(owner=owner).limit(1)):
        watches.end_all(db, owner, "It ended when your last token was revoked.")


def of_token(db: sa.Connection, digest: str) -> Credential | None:
    row = db.execute(sa.select(tokens).filter_by(digest=digest)).first()
    return Credential(row.owner, row.id, digest, is_session=False) if row else None


def of_session(db: sa.Connection, digest: str) -> Credential | None:
    row = db.execute(sa.select(sessions).filter_by(digest=digest).where(_unexpired())).first()
    return Credential(row.owner, row.token_id, digest, is_session=True) if row else None


def sign_on(
    db: sa.Connection, owner: str, token: Token, token_digest: str, digest: str, lasts: timedelta
) -> None:
    if not db.scalar(sa.select(tokens.c.id).filter_by(id=token.id)):
        add(db, owner, token, token_digest)
    if watches.is_paused(db, owner):
        watches.tell_of_pause(db, owner)
    db.execute(tokens.update().filter_by(id=token.id).values(signed_on_at=now()))
    open_session(db, owner, token.id, digest, lasts)


def open_session(
    db: sa.Connection, owner: str, token_id: str, digest: str, lasts: timedelta = SESSION_LASTS
) -> None:
    if not db.scalar(sa.select(tokens.c.id).filter_by(owner=owner, id=token_id)):
        raise SignInError("That token was revoked.")
    db.execute(sessions.delete().filter_by(token_id=token_id).where(~_unexpired()))
    expires_at = now() + lasts
    db.execute(
        sessions.insert().values(
            digest=digest, token_id=token_id, owner=owner, expires_at=expires_at
        )
    )


def close_session(db: sa.Connection, owner: str, digest: str) -> None:
    db.execute(sessions.delete().filter_by(owner=owner, digest=digest))


def lapsed(db: sa.Connection, digests: Collection[str]) -> set[str]:
    """Those that no longer belong to a token or a session."""
    asked, left = list(digests), set(digests)
    for start in range(0, len(asked), DIGESTS_A_QUERY):
        some = asked[start : start + DIGESTS_A_QUERY]
        live = sa.union_all(
            sa.select(tokens.c.digest).where(tokens.c.digest.in_(some)),
            sa.select(sessions.c.digest).where(sessions.c.digest.in_(some), _unexpired()),
        )
        left.difference_update(db.scalars(live))
    return left


def _unexpired() -> sa.ColumnElement[bool]:
    return sessions.c.expires_at > now()


def _token(row: sa.Row[Any]) -> Token:
    return Token(id=row.id, user=row.owner, created_at=row.created_at)
