"""An environment of its own for each peer, so that its dependencies never meet ours."""

import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from benchmarks.harness import RESULTS


def python_with(name: str, requirements: Sequence[str]) -> Path:
    """The interpreter of a virtual environment that has these pinned requirements. It is made
    once, and again if they change or the installation was cut short."""
    folder, wanted = RESULTS / "peers" / name, "\n".join(requirements)
    python, installed = folder / "bin" / "python", folder / "requirements.txt"
    if installed.exists() and installed.read_text() == wanted:
        return python
    if not shutil.which("uv"):
        raise SystemExit(f"Installing {name} needs uv on PATH. Get it with `pip install uv`.")
    print(f"Installing {' '.join(requirements)} in {folder}", file=sys.stderr)
    shutil.rmtree(folder, ignore_errors=True)
    uv = ["uv", "--quiet"]
    subprocess.run([*uv, "venv", "--no-project", "--python", sys.executable, folder], check=True)
    subprocess.run([*uv, "pip", "install", "--python", python, *requirements], check=True)
    installed.write_text(wanted)
    return python
