"""Whether a preference told to a wrapped client changes the real model's answer in the next
process, and only for its own user."""

import os
import secrets
import subprocess
import sys
from tempfile import TemporaryDirectory

from benchmarks import harness
from planlearn.models.embedded import start_server

PREFERENCE = "Always answer in French."
QUESTIONS = ["What is the capital of Italy?", "Why is the sea salty?", "Name a good pet."]
SCRIPT = """
import sys, openai, planlearn
client = planlearn.Memory(user=sys.argv[1], agent="chat").register(openai.OpenAI())
for text in sys.argv[2:]:
    reply = client.chat.completions.create(
        model="embedded", messages=[{"role": "user", "content": text}], temperature=0, max_tokens=14
    )
    print(" ".join(reply.choices[0].message.content.split()))
"""


def in_a_new_process(user: str, texts: list[str]) -> list[str]:
    command = [sys.executable, "-c", SCRIPT, user, *texts]
    return subprocess.check_output(command, encoding="utf-8").splitlines()


def main() -> None:
    options, key = harness.parser(__doc__).parse_args(), secrets.token_hex()
    server = start_server(harness.model_file(options), 2048, key)
    with TemporaryDirectory() as home:
        url = f"{server.listening_address}/v1"
        os.environ.update(PLANLEARN_HOME=home, OPENAI_BASE_URL=url, OPENAI_API_KEY=key)
        *before, _ = in_a_new_process("ann", [*QUESTIONS, PREFERENCE])
        after, other = (in_a_new_process(user, QUESTIONS) for user in ("ann", "bob"))
    rows = [list(row) for row in zip(QUESTIONS, before, after, other, strict=True)]
    harness.print_table(["Question", "Ann, before", "Ann, after", "Bob, after"], rows)


if __name__ == "__main__":
    main()
