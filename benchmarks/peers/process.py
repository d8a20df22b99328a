"""A peer's script, kept running, that answers each line of JSON with one."""

import json
import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

Exchange = Callable[[Any], Any]


@contextmanager
def started(python: Path, script: str, *arguments: object) -> Iterator[Exchange]:
    command = [python, "-I", Path(__file__).with_name(f"{script}.py"), *map(str, arguments)]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as peer:

        def exchange(message: Any) -> Any:
            print(json.dumps(message), file=peer.stdin, flush=True)
            if not (line := peer.stdout.readline()):
                raise SystemExit(f"{script} stopped, with status {peer.wait()}.")
            return json.loads(line)

        yield exchange
