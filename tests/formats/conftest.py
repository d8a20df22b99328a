import pytest

from planlearn import formats
from planlearn.formats import isolation
from tests.support import faults


@pytest.fixture
def sections():
    """Reads a file, and gives the text of each of its parts by locator."""

    def read(name, content, password=None):
        reading = formats.read(
            name, content.encode() if isinstance(content, str) else content, password
        )
        parts = [
            (part.locator, part.span.of(one.text).strip())
            for one in reading.documents
            for part in one.parts
        ]
        return {locator: text for locator, text in parts if text}

    return read


@pytest.fixture
def at_start(tmp_path, monkeypatch):
    """Has the next file read by a new child, which runs this code first."""

    def replace_child(code):
        (tmp_path / "site/sitecustomize.py").write_text(code)
        with pytest.raises(isolation.OverrunError):
            isolation.run(faults.crash)

    (tmp_path / "site").mkdir()
    monkeypatch.syspath_prepend(tmp_path / "site")
    yield replace_child
    replace_child("")
