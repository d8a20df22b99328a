"""Options that several commands share."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

User = Annotated[str, Option("--user", metavar="NAME", help="Whose library, runs and memory.")]
Json = Annotated[bool, Option("--json", help="Print one JSON value.")]
Model = Annotated[
    str | None,
    Option(
        "--model",
        help="local, FILE.gguf, hf:ORG/REPO/FILE.gguf, ollama:NAME or a name at OPENAI_BASE_URL.",
    ),
]
Sources = Annotated[
    list[Path] | None,
    Option(
        metavar="PATH", readable=False, help="Add or refresh this, and read only it. Repeatable."
    ),
]
MemoryId = Annotated[str, Argument(metavar="ID", help="A memory's id, or the start of it.")]
MaxSteps = Annotated[int | None, Option(metavar="N", help="Step budget. [default: 200]")]
MaxTokens = Annotated[int | None, Option(metavar="N", help="Token budget. [default: 500000]")]
MaxSeconds = Annotated[float | None, Option(metavar="N", help="Time budget. [default: 900]")]
MaxCost = Annotated[float | None, Option(metavar="USD", help="Money budget. [default: 1]")]
# Spelled out, since importing `domain.run` would slow every `--help`.
Strategy = Annotated[
    Literal["auto", "single", "candidates", "tree", "graph", "mcts"],
    Option(help="How to search for a plan. auto tries more only when a plan falls short."),
]
RunId = Annotated[str, Argument(metavar="RUN", help="A run's id, or the start of it.")]
Web = Annotated[
    bool | None,
    Option(
        "--web/--no-web",
        help="Search the web for what the library lacks. Queries leave this machine.",
        show_default=False,
    ),
]
NoMemory = Annotated[bool, Option("--no-memory", help="Neither recall nor learn.")]
Review = Annotated[
    bool, Option("--review", help="Approve, edit or reject each plan before it runs.")
]
Every = Annotated[
    int | None,
    Option(metavar="MINUTES", help="For web pages and network drives. [default: 60]"),
]
MonthlyCost = Annotated[float | None, Option(metavar="USD", help="A watch's cap. [default: 20]")]
MonthlyTokens = Annotated[int | None, Option(metavar="N", help="The same. [default: 50000000]")]
Webhook = Annotated[
    str | None, Option(metavar="URL", help="Is told what changes, from now on. '' removes it.")
]
WebhookFormat = Annotated[
    Literal["slack", "teams", "json"] | None, Option(help="[default: by the webhook's host]")
]
