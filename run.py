"""Runs planlearn from a checkout, on a machine that has only Python.

    python3 run.py demo      any planlearn command: demo, ask, serve, ...
    python3 run.py test      the tests; --slow adds the slow ones, and the rest goes to pytest

It installs uv into .bootstrap if need be, and uv installs the locked dependencies into .venv.
"""

import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
BOOTSTRAP = ROOT / ".bootstrap"


def find_uv() -> str:
    scripts = BOOTSTRAP / ("Scripts" if sys.platform == "win32" else "bin")
    if uv := shutil.which("uv", path=scripts) or shutil.which("uv"):
        return uv
    print("Installing uv into .bootstrap", file=sys.stderr)
    if subprocess.call([sys.executable, "-m", "venv", "--clear", BOOTSTRAP], stdout=sys.stderr):
        sys.exit("Python's venv module is needed. On Debian and Ubuntu, install python3-venv.")
    install = [scripts / "python", "-m", "pip", "install", "--quiet", "uv"]
    if subprocess.call(install, stdout=sys.stderr):
        sys.exit("uv could not be installed. Check the network connection.")
    return str(scripts / "uv")


def main(arguments: list[str]) -> int:
    uv_run = [find_uv(), "run", "--project", str(ROOT), "--frozen"]
    if sys.platform == "darwin":  # With a later Python, ONNX Runtime has no wheel for older Macs.
        uv_run += ["--python", ">=3.11,<3.14"]
    # Ctrl-C reaches the command itself, which stops cleanly and says how to go on.
    signal.signal(signal.SIGINT, lambda *_: None)
    if arguments[:1] == ["test"]:
        # Or each process that a test starts compiles every import again.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        pytest = ["pytest", "-n", "2", "--dist", "worksteal"]
        return subprocess.call([*uv_run, *pytest, *arguments[1:]], cwd=ROOT)
    return subprocess.call([*uv_run, "--no-dev", "planlearn", *arguments])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
