"""Who may sign in to a team's server."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import timedelta

from planlearn.domain.owners import check_user
from planlearn.domain.run import printable
from planlearn.domain.stamps import new_id, now
from planlearn.domain.token import Credential, NewToken, Token, digest_of, new_secret
from planlearn.store import tokens
from planlearn.store.database import Store


@dataclass(frozen=True)
class Tokens:
    store: Store

    async def create(self, user: str) -> NewToken:
        token = NewToken(id=new_id(), user=check_user(user), created_at=now(), token=new_secret())
        await self.store.write(tokens.add, user, token, digest_of(token.token))
        return token

    async def listing(self) -> list[Token]:
        """Oldest first."""
        return await self.store.read(tokens.listing)

    async def revoke(self, token_id: str) -> Token:
        """The sessions that it opened go with it."""
        token = await self.store.read(tokens.get, printable(token_id))
        await self.store.write(tokens.revoke, token.user, token.id)
        return token

    async def check(self, secret: str) -> Credential | None:
        return await self.store.read(tokens.of_token, digest_of(secret))

    async def check_session(self, secret: str) -> Credential | None:
        return await self.store.read(tokens.of_session, digest_of(secret))

    async def open_session(self, token: Credential) -> str:
        """Gives the secret for the cookie."""
        secret = new_secret()
        await self.store.write(tokens.open_session, token.owner, token.token_id, digest_of(secret))
        return secret

    async def sign_on(self, user: str, lasts: timedelta) -> str:
        """A cookie's secret, for someone whom the provider vouches for. Their sessions belong to a
        token whose secret nobody has, so that revoking it ends them."""
        secret, token_id = new_secret(), f"sso-{digest_of(check_user(user))[:16]}"
        token, unknown = Token(id=token_id, user=user, created_at=now()), digest_of(new_secret())
        await self.store.write(tokens.sign_on, user, token, unknown, digest_of(secret), lasts)
        return secret

    async def close_session(self, session: Credential) -> None:
        await self.store.write(tokens.close_session, session.owner, session.digest)

    async def lapsed(self, digests: Collection[str]) -> set[str]:
        """Those that were revoked or signed out, or have expired."""
        return await self.store.read(tokens.lapsed, digests)
