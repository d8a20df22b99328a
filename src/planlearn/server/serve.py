"""Listens, until the task that awaits it is cancelled."""

import asyncio
import socket
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import uvicorn

from planlearn.app import App
from planlearn.config.settings import Settings
from planlearn.errors import PlanlearnError, UsageError
from planlearn.models.endpoint import is_loopback
from planlearn.server.api import create_api

SHUTDOWN_SECONDS = 3


class _Server(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Signals belong to whoever runs the event loop."""
        yield


def check_host(host: str, settings: Settings) -> None:
    if not (settings.team or is_loopback(host)):
        raise UsageError(
            f"Refusing to listen on '{host}': anyone who could reach it could sign in under any "
            "name. Add --team, so that callers need a token, or use 127.0.0.1."
        )


async def serve(app: App, host: str, port: int, on_ready: Callable[[str], None]) -> None:
    """`on_ready` gets the address, which with port 0 has a free port in it."""
    check_host(host, app.settings)
    api = create_api(app)
    config = uvicorn.Config(
        api,
        log_config=None,
        log_level="warning",
        access_log=False,
        proxy_headers=bool(app.settings.trusted_proxies),
        forwarded_allow_ips=app.settings.trusted_proxies,
        ws="none",
        timeout_graceful_shutdown=SHUTDOWN_SECONDS,
    )
    server = _Server(config)
    with _listen(host, port) as listener:
        serving = asyncio.create_task(server.serve([listener]))
        try:
            while not server.started and not serving.done():
                await asyncio.wait([serving], timeout=0.02)
            if server.started:
                on_ready(
                    f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
                )
            await asyncio.shield(serving)
        finally:
            api.state.scheduler.feed.close()
            server.should_exit = True
            await serving


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except OSError as error:
        raise PlanlearnError(
            f"Cannot listen on port {port} of {host}: {error.strerror}. "
            "Choose another with --port or --host."
        ) from None
    # asyncio sets this only on sockets that it made itself. Without it, replies wait 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
