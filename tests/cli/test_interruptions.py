import json
import os
import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import psutil
import pytest

from planlearn.errors import DISK_FULL
from tests.support import processes
from tests.support.example import EXAMPLE_GRID, EXAMPLE_LIBRARY
from tests.support.plans import OFFICE

pytestmark = pytest.mark.slow


def second_step(call):
    return "Question: Which office" in call.prompt


@pytest.fixture
def halfway(model):
    """A run in a process of its own, with one step done and the next one held."""
    # A shell's background job ignores SIGINT, and a child would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    arrived, release = model.hold(second_step)
    process = processes.start(
        "ask", OFFICE.format("Northwind"), "--source", EXAMPLE_LIBRARY, "--json"
    )
    assert arrived.wait(120)
    yield process, processes.run_json("runs", "list")[0]["id"]
    release.set()
    process.kill()
    process.wait()


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals")
@pytest.mark.parametrize("name", ["SIGINT", "SIGKILL"])
def test_a_run_that_is_stopped_resumes_from_its_last_finished_step(halfway, model, home, name):
    process, run_id = halfway
    process.send_signal(getattr(signal, name))
    assert (f"runs resume {run_id}" in process.communicate()[1]) == (name == "SIGINT")
    model.intercept, model.calls[:] = lambda call: None, []
    run = processes.run_json("runs", "resume", run_id)
    assert (run["status"], run["short_answer"]) == ("answered", "Lisbon")
    assert [second_step(call) for call in model.calls] == [True]
    assert [memory["wins"] for memory in processes.run_json("memory", "list")] == [1]
    with closing(sqlite3.connect(home / "planlearn.db")) as db:
        assert db.execute("SELECT count(*) FROM checkpoints").fetchone() == (0,)


def test_two_resumes_of_one_run_cannot_both_proceed(halfway, model):
    process, run_id = halfway
    process.kill()
    process.communicate()
    arrived, release = model.hold(second_step)
    model.calls.clear()
    resumes = [processes.start("runs", "resume", run_id) for _ in range(2)]
    assert arrived.wait(120)
    refused = processes.wait_for(
        lambda: next((one for one in resumes if one.poll() is not None), None)
    )
    release.set()
    said = {one: one.communicate()[1] for one in resumes}
    assert sorted(one.returncode for one in resumes) == [0, 1]
    assert "already running" in said[refused]
    assert len(model.calls) == 1


def test_cancelling_from_another_process_stops_the_run_for_good(halfway):
    process, run_id = halfway
    assert processes.run_json("runs", "cancel", run_id)["status"] == "cancelled"
    assert json.loads(process.communicate(timeout=60)[0])["status"] == "cancelled"
    assert "already cancelled" in processes.run("runs", "resume", run_id).stderr
    assert processes.run_json("memory", "list") == []


@pytest.fixture
def filling(model, tmp_path):
    """A grid in a process of its own, with its cells waiting for the model."""
    signal.signal(signal.SIGINT, signal.default_int_handler)
    shutil.copy(EXAMPLE_GRID / "suppliers.csv", tmp_path)
    (tmp_path / "questions.txt").write_text("What is the notice period for {supplier}?")
    arrived, release = model.hold(lambda call: call.name == "Reading")
    source = ["--source", EXAMPLE_LIBRARY / "contracts"]
    with processes.start(
        "grid", "suppliers.csv", "--questions", "questions.txt", *source
    ) as process:
        assert arrived.wait(120)
        yield process, release
        release.set()
        process.kill()


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals")
def test_a_grid_that_is_stopped_says_so_in_a_line(filling):
    process, _ = filling
    process.send_signal(signal.SIGINT)
    said = process.communicate(timeout=60)[1]
    assert "Traceback" not in said
    assert (process.returncode, said.count("Interrupted.")) == (130, 1)


@pytest.mark.skipif(sys.platform != "linux", reason="needs prlimit")
def test_a_disk_that_fills_up_under_a_grid_is_said_in_a_line(filling):
    process, release = filling
    psutil.Process(process.pid).rlimit(psutil.RLIMIT_FSIZE, (0, 0))
    release.set()
    said = process.communicate(timeout=60)[1]
    assert "Traceback" not in said
    assert (process.returncode, said.count("Free some space")) == (1, 1)


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_output_to_a_full_disk_is_said_in_a_line():
    with Path("/dev/full").open("w") as full:
        command = [*processes.COMMAND, "runs", "list", "--json"]
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr) == (1, f"{DISK_FULL}\n")
