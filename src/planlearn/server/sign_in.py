"""In team mode, finds out who sent a request, before any route is chosen or any body is read."""

import logging
from typing import Any
from urllib.parse import unquote

from starlette.requests import Request
from starlette.types import ASGIApp, Receive, Scope, Send

from planlearn.app.tokens import Tokens
from planlearn.domain.token import Credential
from planlearn.errors import ForbiddenError, PlanlearnError, SignInError
from planlearn.server import errors
from planlearn.server.guard import is_api
from planlearn.server.revocation import Revocation

COOKIE = "planlearn_session"
ANEW_COOKIE = "planlearn_anew"
"""The provider is to ask who it is, or it would send back whoever just left or was refused."""
SESSION_PATH = "/api/v1/session"
NOT_SIGNED_IN = (
    "Sign in: send a token as `Authorization: Bearer TOKEN`. "
    "Whoever runs this server makes one with `planlearn token create USER`."
)

_log = logging.getLogger(__name__)


def cookie_flags(secure: bool) -> dict[str, Any]:
    return {"path": "/api", "httponly": True, "samesite": "strict", "secure": secure}


def credential_of(request: Request) -> Credential | None:
    found: Credential | None = getattr(request.state, "credential", None)
    return found


class SignIn:
    def __init__(self, app: ASGIApp, tokens: Tokens) -> None:
        self._app = app
        self._tokens = tokens
        self._revocation = Revocation(tokens)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or not is_api(scope["path"]):
            return await self._app(scope, receive, send)
        request = Request(scope)
        refuse = errors.openai_reply_to if scope["path"].startswith("/v1/") else errors.reply_to
        try:
            credential = await self._identify(request)
        except (SignInError, ForbiddenError) as error:
            reply = self._app if _asks_who_it_is(request) else refuse(error)
            return await reply(scope, receive, send)
        except PlanlearnError as error:  # It names the database, and this may be a stranger.
            _log.warning("A token could not be checked: %s", error)
            reply = refuse(PlanlearnError("The database does not answer. Try again."))
            return await reply(scope, receive, send)
        request.state.credential = credential
        async with self._revocation.ending(credential, send) as send_until_revoked:
            await self._app(scope, receive, send_until_revoked)
        return None

    async def _identify(self, request: Request) -> Credential:
        # Another scheme is not ours: a proxy in front may have asked for a password of its own.
        scheme, _, secret = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() == "bearer":
            if token := await self._tokens.check(secret.strip()):
                return token
            raise SignInError("That token is wrong, or it was revoked.")
        if COOKIE not in request.cookies:
            raise SignInError(NOT_SIGNED_IN)
        if not (session := await self._tokens.check_session(request.cookies[COOKIE])):
            raise SignInError("Your session has ended. Sign in again.")
        _check_intent(request, session)
        return session


def _asks_who_it_is(request: Request) -> bool:
    return (request.method, request.scope["path"]) == ("GET", SESSION_PATH)


def _check_intent(request: Request, session: Credential) -> None:
    """A browser sends its cookie whoever asks it to, but another site cannot add a header. Naming
    the user also stops a tab from acting as whoever has since signed in beside it."""
    named = request.headers.get("x-planlearn-user")
    if named is None and request.method not in ("GET", "HEAD"):
        raise ForbiddenError("A change made with a cookie must name its user in X-Planlearn-User.")
    if named is not None and unquote(named) != session.owner:
        raise SignInError("Someone else has signed in with this browser. Sign in again.")
