import os
import struct
import subprocess
import sys
import threading
import time

import pytest

from planlearn import formats
from planlearn.formats import isolation
from planlearn.formats.reading import UnreadableError
from tests.support import faults
from tests.support.files import archive


def test_one_child_reads_file_after_file_whatever_it_prints_or_raises():
    child = isolation.run(faults.chatter)
    with pytest.raises(UnreadableError, match="ZeroDivisionError"):
        isolation.run(faults.stumble)
    assert isolation.run(faults.chatter) == child != os.getpid()


@pytest.mark.parametrize(
    ("fault", "limit", "value", "reason"),
    [
        (faults.crash, "MAX_SECONDS", 60, "crashed"),
        (faults.hang, "MAX_SECONDS", 0.3, "longer than the limit of 0.3 seconds"),
        (faults.swell, "MAX_MEMORY_BYTES", 4 * 10**8, "more memory than the limit of 0.4 GB"),
    ],
)
def test_a_child_that_dies_or_overruns_is_replaced(monkeypatch, fault, limit, value, reason):
    with monkeypatch.context() as patch, pytest.raises(UnreadableError, match=reason):
        patch.setattr(isolation, limit, value)
        isolation.run(fault)
    assert formats.read("a.txt", b"Otters.").documents[0].text == "Otters."


def test_a_slow_file_holds_up_no_other_and_can_be_stopped():
    stop, stopped = threading.Event(), []

    def read_slowly():
        try:
            isolation.run(faults.hang, stop)
        except isolation.StoppedError:
            stopped.append(True)

    thread = threading.Thread(target=read_slowly)
    thread.start()
    time.sleep(0.1)
    assert formats.read("a.txt", b"Otters.").documents
    stop.set()
    thread.join()
    assert stopped


@pytest.mark.slow
def test_a_script_with_no_main_guard_runs_once(tmp_path):
    script = "from planlearn.formats import read\nprint(read('a.txt', b'Hi').documents[0].text)"
    (tmp_path / "script.py").write_text(script)
    done = subprocess.run([sys.executable, "script.py"], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("Hi\n", "")


def test_an_archive_that_unpacks_past_the_limit_is_refused():
    content = bytearray(archive({"word/document.xml": "x"}))
    struct.pack_into("<I", content, content.index(b"PK\x01\x02") + 24, 2 * 10**9 + 1)
    with pytest.raises(UnreadableError, match="unpacks to more than the limit of 2 GB"):
        formats.read("a.docx", bytes(content))
