"""A fictional web site on loopback, which also answers searches as SearXNG does."""

import json
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

FEE = "What is the annual fee for {}?"
ABOUT = (
    "<p>The firm was founded by two engineers who had tired of waiting for spare parts. It has "
    "grown each year since, and now ships to customers along the whole coast. Its catalogue runs "
    "to several thousand items, most of which leave the warehouse on the day of the order.</p>"
)


@dataclass
class Reply:
    body: bytes | str | dict = ""
    status: int = 200
    headers: dict = field(default_factory=dict)


@dataclass
class Request:
    path: str
    query: dict
    headers: dict
    body: str


def article(title, *paragraphs):
    main = "".join(f"<p>{text}</p>" for text in paragraphs)
    return (
        f"<html><head><title>{title}</title></head><body>"
        '<div class="cookie-banner">Accept our cookies to go on.</div>'
        f"<article><h1>{title}</h1>{main}{ABOUT}</article>"
        "<footer>All rights reserved.</footer></body></html>"
    )


class Site:
    """`pages` maps a path to HTML, a `Reply`, or a function of the `Request` that gives one."""

    def __init__(self):
        self.pages = {
            "/search": self._search,
            "/corvo": article("Corvo", "The annual fee for Corvo is €58,200."),
            "/tarn": article("Tarn", "The annual fee for Tarn is €19,750."),
        }
        self.results = None
        """The paths that every search finds. None: those whose name is in the query."""
        self.requests = []
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _handler(self))
        self._server.handle_error = lambda *_: None  # Clients hang up on what is too large.
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def close(self):
        self._server.shutdown()
        self._server.server_close()

    def asked(self, path):
        return [request for request in self.requests if request.path == path]

    @property
    def queries(self):
        return [request.query["q"] for request in self.asked("/search")]

    def _search(self, request):
        named = [path for path in self.pages if path[1:] in request.query["q"].lower()]
        paths = named if self.results is None else self.results
        results = [{"url": self.url + path, "title": path, "content": ""} for path in paths]
        return Reply({"query": request.query["q"], "results": results, "unresponsive_engines": []})


def _handler(site):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            url = urlsplit(self.path)
            body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
            request = Request(url.path, dict(parse_qsl(url.query)), self.headers, body)
            site.requests.append(request)
            reply = site.pages.get(url.path, Reply(status=404))
            reply = reply(request) if callable(reply) else reply
            reply = reply if isinstance(reply, Reply) else Reply(reply)
            content = json.dumps(reply.body) if isinstance(reply.body, dict) else reply.body
            self.send_response(reply.status)
            for name, value in {"Content-Type": "text/html", **reply.headers}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(content if isinstance(content, bytes) else content.encode())

        def do_POST(self):
            self.do_GET()

        def log_message(self, *_):
            pass

    return Handler
