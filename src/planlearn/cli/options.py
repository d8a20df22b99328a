"""Options that several commands share."""

from typing import Annotated

from typer import Option

User = Annotated[str, Option("--user", metavar="NAME", help="Whose library, runs and memory.")]
Json = Annotated[bool, Option("--json", help="Print one JSON value.")]
Model = Annotated[
    str | None,
    Option(
        "--model",
        help="local, FILE.gguf, hf:ORG/REPO/FILE.gguf, ollama:NAME or a name at OPENAI_BASE_URL.",
    ),
]
MaxSteps = Annotated[int | None, Option(metavar="N", help="Step budget. [default: 200]")]
MaxTokens = Annotated[int | None, Option(metavar="N", help="Token budget. [default: 500000]")]
MaxSeconds = Annotated[float | None, Option(metavar="N", help="Time budget. [default: 900]")]
MaxCost = Annotated[float | None, Option(metavar="USD", help="Money budget. [default: 1]")]
