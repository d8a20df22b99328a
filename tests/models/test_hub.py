"""Downloads, from a stand-in for the hub on loopback."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.support import processes

CONTENT = b"GGUF" + bytes(12_000_000)


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        served = any(name in self.path for name in self.server.serves)
        self.send_response(200 if served else 403)
        self.send_header("Content-Length", len(CONTENT) if served else 0)
        self.send_header("ETag", '"' + "a" * 64 + '"')
        self.send_header("X-Repo-Commit", "b" * 40)
        self.send_header("X-Xet-Hash", "c" * 64)  # Whose own servers this hub refuses.
        self.send_header("X-Xet-Refresh-Route", f"http://{self.headers['Host']}/xet-read-token")
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        if not self.path.endswith(".gguf"):
            return
        self.server.downloads += 1
        self.wfile.write(CONTENT[:11_000_000])
        self.server.halfway.set()
        self.server.go_on.wait(60)
        self.wfile.write(CONTENT[11_000_000:])

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(monkeypatch, tmp_path):
    server = ThreadingHTTPServer(("127.0.0.1", 0), Hub)
    server.serves, server.downloads = [], 0
    server.halfway, server.go_on = threading.Event(), threading.Event()
    server.handle_error = lambda *_: None
    threading.Thread(target=server.serve_forever, daemon=True).start()
    monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
    monkeypatch.delenv("HF_HUB_DISABLE_XET")
    monkeypatch.setenv("HF_HOME", str(tmp_path / "hf"))
    monkeypatch.setenv("PLANLEARN_CACHE", str(tmp_path / "cache"))
    monkeypatch.delenv("PLANLEARN_MODEL")
    yield server
    server.go_on.set()
    server.shutdown()
    server.server_close()


@pytest.mark.parametrize(
    ("serves", "name"),
    [
        (["SmolLM3-Q4_K_M.gguf"], "SmolLM3-Q4_K_M"),
        ([], "SmolLM3-3B"),
    ],
)
def test_with_no_key_the_local_default_is_used_if_served_and_a_fallback_is_announced(
    hub, serves, name
):
    hub.serves = serves
    hub.go_on.set()
    said = processes.run("ask", "hi").stderr
    assert said.splitlines()[0] == f"Model: {name} (no text leaves this machine)"
    assert ("its checkpoint is converted" in said) == (not serves)


def test_a_download_that_is_killed_leaves_nothing_broken(hub, tmp_path):
    hub.serves = ["model.gguf"]
    process = processes.start("doctor", "--model", "hf:org/repo/model.gguf")
    assert hub.halfway.wait(60)
    process.kill()
    assert "Downloading repo (12 MB), once" in process.communicate()[1]
    assert not list((tmp_path / "cache").rglob("*.gguf"))
    hub.go_on.set()
    for _ in range(2):
        checks = processes.run_json("doctor", "--model", "hf:org/repo/model.gguf")
    assert [path.read_bytes() for path in (tmp_path / "cache").rglob("*.gguf*")] == [CONTENT]
    assert hub.downloads == 2
    assert "could not load" in checks[2]["detail"]
