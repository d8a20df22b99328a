"""Single sign-on: OpenID Connect's code flow with PKCE, which ends in the dashboard's cookie.

The routes are outside the API's paths, since the provider's site sends the browser to them.
"""

import logging
import secrets
from collections.abc import Mapping
from datetime import timedelta
from typing import Any, Literal
from urllib.parse import quote, unquote

import httpx2
from authlib.common.errors import AuthlibBaseError
from authlib.integrations.starlette_client import OAuth
from fastapi import APIRouter, Request
from fastapi.responses import RedirectResponse

from planlearn.app.tokens import Tokens
from planlearn.config.sign_on import SignOn
from planlearn.server.sign_in import ANEW_COOKIE, COOKIE, cookie_flags

ATTEMPT_SECONDS = 600
MAX_PAGE_CHARS = 300
_ATTEMPT = ("state", "nonce", "code_verifier")
_FAILURES = (AuthlibBaseError, httpx2.HTTPError, ValueError)

_log = logging.getLogger(__name__)


def router(sign_on: SignOn, tokens: Tokens) -> APIRouter:
    routes = APIRouter(prefix="/sso", include_in_schema=False)
    provider: Any = OAuth().register(
        "provider",
        client_id=sign_on.client_id,
        client_secret=sign_on.client_secret and sign_on.client_secret.get_secret_value(),
        server_metadata_url=f"{sign_on.issuer}/.well-known/openid-configuration",
        client_kwargs={"scope": " ".join(sign_on.scopes), "code_challenge_method": "S256"},
    )
    callback, lasts = f"{sign_on.public_url}/sso/callback", timedelta(hours=sign_on.hours)
    secure = sign_on.public_url.startswith("https://")
    # An attempt is kept by its browser, so any replica can finish it. With this prefix, no
    # neighbouring site can plant one of its own there.
    attempt_cookie = f"{'__Host-' * secure}planlearn_attempt"

    def back(page: str, problem: Literal["failed", "refused"] | None = None) -> RedirectResponse:
        said = f"{'&' if '?' in page else '?'}sso={problem}" if problem else ""
        response = _redirect(f"{sign_on.public_url}/{page.removeprefix('/')}{said}")
        response.delete_cookie(attempt_cookie, secure=secure)
        response.set_cookie(ANEW_COOKIE, "1", None if problem else 0, httponly=True)
        return response

    @routes.get("/start")
    async def start(request: Request, to: str = "") -> RedirectResponse:
        """`to` is the page of the dashboard that it ends on."""
        page = to if len(to) <= MAX_PAGE_CHARS else ""
        prompt = {"prompt": "login"} if ANEW_COOKIE in request.cookies else {}
        try:
            attempt = await provider.create_authorization_url(callback, **prompt)
        except _FAILURES as error:
            _log.warning("The sign-on provider cannot be used: %s", error)
            return back(page, "failed")
        response = _redirect(attempt["url"])
        kept = ".".join([*(attempt[name] for name in _ATTEMPT), quote(page, safe="")])
        response.set_cookie(attempt_cookie, kept, ATTEMPT_SECONDS, secure=secure, httponly=True)
        return response

    @routes.get("/callback")
    async def finish(request: Request, code: str = "", state: str = "") -> RedirectResponse:
        *attempt, page = unquote(request.cookies.get(attempt_cookie, "")).split(".", len(_ATTEMPT))
        try:
            expected, nonce, verifier = attempt
            if not (code and nonce and secrets.compare_digest(state.encode(), expected.encode())):
                raise ValueError("the provider refused it, or this browser did not begin it")
            token = await provider.fetch_access_token(callback, code=code, code_verifier=verifier)
            claims = await _claims(provider, token, nonce, sign_on)
        except _FAILURES as error:
            _log.warning("A sign-on failed: %s", error)
            return back(page, "failed")
        if refusal := _refusal(claims, sign_on):
            _log.warning("The sign-on of %r was refused: %s", claims["sub"], refusal)
            return back(page, "refused")
        secret = await tokens.sign_on(_user_in(claims, sign_on), lasts)
        response = back(page)
        response.set_cookie(COOKIE, secret, int(lasts.total_seconds()), **cookie_flags(secure))
        return response

    return routes


async def _claims(provider: Any, token: Any, nonce: str, sign_on: SignOn) -> dict[str, Any]:
    """Those of the checked ID token, and those that the provider gives only when asked."""
    if (identity := await provider.parse_id_token(token, nonce)) is None:
        raise ValueError("the provider sent no ID token")
    wanted = {sign_on.user_claim, *[sign_on.groups_claim] * bool(sign_on.groups)}
    wanted |= {"email_verified"} if sign_on.user_claim == "email" else set()
    if wanted <= identity.keys() or "userinfo_endpoint" not in provider.server_metadata:
        return dict(identity)
    token["userinfo"] = identity  # Authlib checks that both are of one person.
    asked = dict(await provider.userinfo(token=token))
    if "email" in identity and asked.get("email") != identity["email"]:
        asked.pop("email_verified", None)  # It is another address that was verified.
    return {**asked, **identity}


def _refusal(claims: Mapping[str, Any], sign_on: SignOn) -> str | None:
    user, groups = _user_in(claims, sign_on), claims.get(sign_on.groups_claim) or []
    if not user:
        return f"the provider gave no {sign_on.user_claim}"
    if sign_on.user_claim == "email" and claims.get("email_verified") not in (True, "true"):
        return "the provider has not verified their address"
    if sign_on.domains and not user.endswith(tuple(f"@{one}" for one in sign_on.domains)):
        return "their address is in none of the domains"
    theirs = [groups] if isinstance(groups, str) else groups
    if sign_on.groups and not any(group in theirs for group in sign_on.groups):
        return "they are in none of the groups"
    return None


def _user_in(claims: Mapping[str, Any], sign_on: SignOn) -> str:
    """Providers ignore the case of an address. Only ASCII's is safe to ignore."""
    user = str(claims.get(sign_on.user_claim) or "")
    return user.lower() if "@" in user and user.isascii() else user


def _redirect(url: str) -> RedirectResponse:
    return RedirectResponse(url, 303, {"Cache-Control": "no-store"})
