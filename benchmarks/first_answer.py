"""CPU seconds from a new file to its first answer: `add`, and then `ask`, with a scripted model.

The model gives VALUE only when it is shown a text that has both FACT and VALUE, so a right answer
shows that the passage was found. Run it from another checkout's root, by its path, to time that.
"""

import argparse
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory


def timed(*arguments: str) -> tuple[float, str]:
    """With the reader's process, which its parent waits for."""
    before = os.times()
    command = [sys.executable, "-m", "planlearn", *arguments]
    said = subprocess.run(command, capture_output=True, text=True, check=False).stdout
    after = os.times()
    return sum(after[2:4]) - sum(before[2:4]), said


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("file", "question", "fact", "value"):
        parser.add_argument(name)
    given = parser.parse_args()
    sys.path.insert(0, str(Path.cwd()))
    from tests.support import scripted_model

    scripted_model.FACTS[given.fact] = (given.value,)
    model = scripted_model.ScriptedModel()
    with TemporaryDirectory() as home:
        os.environ.update(
            PLANLEARN_HOME=home, PLANLEARN_MODEL="scripted", OPENAI_BASE_URL=model.url
        )
        timed("runs", "list")  # It makes the database, and compiles what has changed.
        adding, _ = timed("add", given.file)
        asking, answer = timed("ask", given.question)
    model.close()
    print(f"add {adding:.1f} s, ask {asking:.1f} s, in all {adding + asking:.1f} s\n{answer}")


if __name__ == "__main__":
    main()
