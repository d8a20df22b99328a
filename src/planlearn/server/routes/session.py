"""The dashboard's sign-in: a token is exchanged for a cookie that scripts cannot read."""

from typing import Any

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, Field

from planlearn.domain.token import SESSION_LASTS
from planlearn.errors import UsageError
from planlearn.server.caller import Caller, Runs
from planlearn.server.sign_in import ANEW_COOKIE, COOKIE, cookie_flags, credential_of

router = APIRouter(tags=["session"])


class SessionState(BaseModel):
    team: bool = Field(description="Whether callers need a token.")
    user: str | None = Field(description="Whose token or cookie came with the request, if any.")
    sso: bool = Field(
        default=False,
        exclude_if=lambda on: not on,
        description="A browser can sign in at /sso/start.",
    )


@router.get("/session")
async def get_session(request: Request, scheduler: Runs) -> SessionState:
    """The one route here that needs no token."""
    credential, settings = credential_of(request), scheduler.app.settings
    return SessionState(
        team=settings.team,
        user=credential.owner if credential else None,
        sso=settings.team and settings.sso is not None,
    )


@router.post("/session")
async def sign_in(request: Request, response: Response, user: Caller) -> SessionState:
    """Exchange the bearer token for a cookie, which lasts 30 days or until the token is revoked."""
    credential = credential_of(request)
    if credential is None or credential.is_session:  # Or a stolen cookie could renew itself.
        raise UsageError("Signing in takes a bearer token, and a server in team mode.")
    secret = await user.app.tokens.open_session(credential)
    response.set_cookie(COOKIE, secret, int(SESSION_LASTS.total_seconds()), **_flags(request))
    return SessionState(team=True, user=user.owner)


@router.delete("/session", status_code=204)
async def sign_out(request: Request, response: Response, user: Caller) -> None:
    """End the cookie's session, and its streams. The token still works."""
    if (credential := credential_of(request)) and credential.is_session:
        await user.app.tokens.close_session(credential)
    response.delete_cookie(COOKIE, **_flags(request))
    if user.app.settings.sso:
        response.set_cookie(ANEW_COOKIE, "1", int(SESSION_LASTS.total_seconds()), httponly=True)


def _flags(request: Request) -> dict[str, Any]:
    # The browser knows that it is on HTTPS even when the proxy is not trusted to say so.
    origin = request.headers.get("origin", "")
    return cookie_flags(request.scope["scheme"] == "https" or origin.startswith("https://"))
