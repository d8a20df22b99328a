"""A waiting run in plain text, for every door that has only that; and a plan read back from it."""

import json
import re
import unicodedata
from collections.abc import Iterator

from pydantic import JsonValue, ValidationError

from planlearn.domain.plan import Args
from planlearn.domain.requests import (
    MAX_EDITED_STEPS,
    CallRequest,
    PlanRequest,
    QuestionRequest,
    Request,
    Script,
    ScriptStep,
)
from planlearn.domain.run import Run
from planlearn.errors import UsageError

_ARGUMENT = re.compile(r"\s*(\w+)=")
_ANSWER = "answer"


def waiting_text(run: Run) -> str:
    """For a client that can only show text."""
    if (request := run.waiting_for) is None:
        return ""
    how = (
        f"Answer it in the dashboard, or with POST /api/v1/runs/{run.id}/reply "
        f"(this is request {request.number})."
    )
    return f"The run is waiting for you. {_asked(request)}\n\n{how}"


def in_full(run_id: str, request: Request) -> str:
    """All that a person must see to reply. It ends by saying which request of which run it is."""
    return f"{_asked(request)}\n\n(Request {request.number} of run {run_id})"


def _asked(request: Request) -> str:
    shown = "\n".join(f"    {line}" for line in details(request))  # As code, so none is hidden.
    warning = request.warning if request.kind == "call" else None
    return "\n\n".join(filter(None, (request.text, shown, warning)))


def details(request: Request) -> list[str]:
    """All that an approval would cover. Nothing is shortened, and no character is hidden."""
    if isinstance(request, PlanRequest):
        return script_text(request.plan).split("\n")
    if isinstance(request, CallRequest):
        return list(_argument_lines(request.arguments)) or ["(no arguments)"]
    return []


def reply_options(request: Request) -> list[str]:
    """The ways to end `planlearn runs reply RUN`."""
    if isinstance(request, QuestionRequest):
        return ['"YOUR ANSWER"', "--reject"]
    approve, edit = (f"--to {request.number} {how}" for how in ("--approve", "--plan FILE"))
    return [approve, *[edit] * isinstance(request, PlanRequest), "--reject"]


def script_text(script: Script) -> str:
    """A line for each step, with its arguments as JSON values, and one for the answer."""
    lines = [
        " ".join([step.id, step.tool, *(f"{name}={_json(one)}" for name, one in step.args.items())])
        for step in script.steps
    ]
    return "\n".join([*lines, " ".join([_ANSWER, *script.answer_from])])


def read_script(text: str) -> Script:
    """With no line for the answer, it is the last step's."""
    steps, answer_from = [], []
    for number, line in enumerate(text.split("\n"), start=1):
        if not (words := line.split(maxsplit=2)):
            continue
        if words[0] == _ANSWER:
            answer_from += line.replace(",", " ").split()[1:]
            continue
        try:
            steps.append(ScriptStep(id=words[0], tool=words[1], args=_args("".join(words[2:]))))
        except (IndexError, ValueError, RecursionError):
            raise UsageError(
                f'Line {number} of the plan cannot be read. A step looks like: s1 read source="x"'
            ) from None
    try:
        return Script(steps=steps, answer_from=answer_from or [step.id for step in steps[-1:]])
    except ValidationError:
        raise UsageError(f"A plan has 1 to {MAX_EDITED_STEPS} steps.") from None


def _args(text: str) -> Args:
    args: Args = {}
    position, text = 0, text.rstrip()
    while position < len(text):
        if (name := _ARGUMENT.match(text, position)) is None:
            raise ValueError(text[position:])
        args[name[1]], position = json.JSONDecoder().raw_decode(text, name.end())
    return args


def _argument_lines(arguments: Args) -> Iterator[str]:
    for name, value in arguments.items():
        if isinstance(value, str) and "\n" in value:
            # The bar keeps a line of the text from passing for another argument.
            yield f"{_visible(name)}:"
            yield from (f"  │ {_visible(line)}" for line in value.split("\n"))
        else:
            yield f"{_visible(name)}: {_json(value)}"


def _json(value: JsonValue) -> str:
    return _visible(json.dumps(value, ensure_ascii=False))


def _visible(text: str) -> str:
    """With escapes for the characters that would hide, or would hide or reorder others."""
    hidden = ("Cc", "Cf", "Cs", "Zl", "Zp")
    return "".join(
        json.dumps(letter)[1:-1] if unicodedata.category(letter) in hidden else letter
        for letter in text
    ).replace("\x7f", "\\u007f")
