"""A log line and a duration for each request to the API."""

import logging
import time
from collections.abc import Sequence
from http import HTTPMethod

from fastapi.routing import iter_route_contexts
from starlette.requests import Request
from starlette.routing import BaseRoute
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from planlearn.server.guard import is_api
from planlearn.server.sign_in import credential_of
from planlearn.tracing.operation import Attributes
from planlearn.tracing.tracer import Tracer

MAX_LOGGED_CHARS = 200

_log = logging.getLogger(__name__)


class AccessLog:
    def __init__(self, app: ASGIApp, tracer: Tracer, routes: Sequence[BaseRoute]) -> None:
        self._app = app
        self._tracer = tracer
        # A route does not know the prefixes that it was included under.
        self._templates = {
            id(route.original_route): route.path_format for route in iter_route_contexts(routes)
        }

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or not is_api(scope["path"]):
            return await self._app(scope, receive, send)
        began, status = time.monotonic(), 500

        async def send_noted(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        try:
            return await self._app(scope, receive, send_noted)
        finally:
            self._record(Request(scope), status, time.monotonic() - began)

    def _record(self, request: Request, status: int, seconds: float) -> None:
        method = request.method if request.method in HTTPMethod.__members__ else "_OTHER"
        credential = credential_of(request)
        fields = {
            "method": method,
            "path": request.scope["path"][:MAX_LOGGED_CHARS],  # The query may be a search.
            "status": status,
            "seconds": round(seconds, 3),
            "client": request.client.host[:MAX_LOGGED_CHARS] if request.client else None,
            "user": credential.owner if credential else None,
            "token_id": credential.token_id if credential else None,
            "run_id": request.path_params.get("run_id") if status < 400 else None,
        }
        _log.info("Request", extra={"fields": fields})
        if exporter := self._tracer.exporter:
            labels: Attributes = {
                "http.request.method": method,
                "http.route": self._templates.get(id(request.scope.get("route"))),
                "http.response.status_code": status,
                "url.scheme": request.scope["scheme"],
            }
            exporter.record("http.server.request.duration", seconds, "s", labels)
