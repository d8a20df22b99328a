"""What every request passes first: who may send one, and how large it may be.

A web page that the user has open must not be able to reach the server by its own origin. Outside
team mode there is no password, so nor may it by a host name that it has pointed at 127.0.0.1.
"""

from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from planlearn.errors import UsageError
from planlearn.models.endpoint import is_loopback
from planlearn.server.errors import openai_problem

MAX_BODY_BYTES = 10**6
MAX_UPLOAD_BYTES = 100 * 10**6
UPLOAD_PATHS = ("/api/v1/sources", "/import", "/reviewed")
"""How they end."""


def is_api(path: str) -> bool:
    """Any other path is a page of the dashboard, a probe or the API's description."""
    return path.startswith(("/api/", "/v1/"))


def frontend_origin(url: str | None) -> str | None:
    if url is None:
        return None
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.netloc:
        raise UsageError(
            f"FRONTEND_URL must be an address such as http://localhost:3000, not {url}."
        )
    return f"{parts.scheme}://{parts.netloc}".lower()


class Guard:
    def __init__(self, app: ASGIApp, frontend: str | None, policy: str, team: bool) -> None:
        self._app = app
        self._frontend = frontend
        self._team = team
        self._headers = {
            "Content-Security-Policy": policy,
            "X-Content-Type-Options": "nosniff",
            "Referrer-Policy": "no-referrer",
        }

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        headers = Headers(scope=scope)
        limit = MAX_UPLOAD_BYTES if scope["path"].endswith(UPLOAD_PATHS) else MAX_BODY_BYTES
        too_large = HTTPException(
            413, f"The request is larger than the limit of {limit // 10**6} MB."
        )
        received = 0

        async def receive_within_limit() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > limit:
                raise too_large
            return message

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                replied = MutableHeaders(scope=message)
                replied.update(self._headers)
                if is_api(scope["path"]):  # Or a cache might show one user's reply to the next.
                    replied["Cache-Control"] = "no-store"
            await send(message)

        refusal = self._refusal(scope, headers)
        if refusal is None and int(headers.get("content-length", 0)) > limit:
            refusal = too_large
        app = _reply(refusal, scope["path"]) if refusal else self._app
        return await app(scope, receive_within_limit, send_with_headers)

    def _refusal(self, scope: Scope, headers: Headers) -> HTTPException | None:
        host = headers.get("host", "").lower()
        name = host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]
        if not self._team and (not is_loopback(name) or "@" in host):
            return HTTPException(403, "This server answers only to localhost, 127.0.0.1 and [::1].")
        site = headers.get("sec-fetch-site")
        if (origin := headers.get("origin")) is None:
            # An image or a script tag sends no Origin. A link to the dashboard is fine.
            allowed = not (site in ("cross-site", "same-site") and is_api(scope["path"]))
        elif origin.lower() in (f"http://{host}", self._frontend):
            allowed = True
        else:  # A team's proxy may have ended HTTPS, and may have changed the host.
            allowed = self._team and (origin.lower() == f"https://{host}" or site == "same-origin")
        if allowed:
            return None
        return HTTPException(403, "Requests from other sites are refused. FRONTEND_URL allows one.")


def _reply(refusal: HTTPException, path: str) -> JSONResponse:
    said, status = refusal.detail, refusal.status_code
    body = openai_problem(said, status) if path.startswith("/v1/") else {"detail": said}
    return JSONResponse(body, status)
