"""A peer's script, kept running, that answers each line of JSON with one."""

import json
import subprocess
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any

Exchange = Callable[[Any], Any]


def started(python: Path, script: str, *arguments: object) -> AbstractContextManager[Exchange]:
    command = [python, "-I", Path(__file__).with_name(f"{script}.py"), *map(str, arguments)]
    return exchanging(script, command)


@contextmanager
def exchanging(script: str, command: list, env: dict[str, str] | None = None) -> Iterator[Exchange]:
    with subprocess.Popen(
        command, env=env, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as peer:

        def exchange(message: Any) -> Any:
            print(json.dumps(message), file=peer.stdin, flush=True)
            if not (line := peer.stdout.readline()):
                raise SystemExit(f"{script} stopped, with status {peer.wait()}.")
            return json.loads(line)

        yield exchange
