"""Serves the dashboard's static export, if it was built."""

import base64
import hashlib
import re
from pathlib import Path

from starlette.responses import PlainTextResponse
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Receive, Scope, Send

from planlearn.server.guard import is_api

STATIC = Path(__file__).parent / "static"
NOT_BUILT = (
    "The dashboard was not built when planlearn was installed; the API and the commands work. "
    "To build it, install planlearn again with a network connection "
    "(`pip install --force-reinstall --no-deps -v .` in a checkout shows why it failed)."
)


def is_built() -> bool:
    return (STATIC / "index.html").is_file()


def pages(not_found: ASGIApp) -> ASGIApp:
    """What answers a path that is no route."""
    files = (
        StaticFiles(directory=STATIC, html=True)
        if is_built()
        else PlainTextResponse(NOT_BUILT, 404)
    )

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        is_page = scope["type"] == "http" and not is_api(scope["path"])
        await (files if is_page else not_found)(scope, receive, send)

    return serve


def content_policy() -> str:
    """Lets a page run its own scripts and reach this server, and nothing else. WebAssembly is for
    the decoders of scanned pages."""
    inline = {
        script
        for page in STATIC.rglob("*.html")
        for script in re.findall(rb"<script[^>]*>(.*?)</script>", page.read_bytes(), re.DOTALL)
        if script
    }
    hashes = sorted(base64.b64encode(hashlib.sha256(script).digest()).decode() for script in inline)
    scripts = "".join(f" 'sha256-{digest}'" for digest in hashes)
    return (
        f"default-src 'self'; script-src 'self' 'wasm-unsafe-eval'{scripts}; "
        "style-src 'self' 'unsafe-inline'; "
        "img-src 'self' data:; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    )
