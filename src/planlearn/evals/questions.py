"""Questions with their right answers, from JSON Lines or a delimited file."""

import csv
import io
import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from planlearn.domain.run import check_task
from planlearn.errors import UsageError
from planlearn.formats.reading import UnreadableError, decode

MAX_BYTES = 50 * 10**6
_QUESTION = ("question", "task", "query", "input", "prompt")
_ANSWER = ("answer", "answers", "expected", "expected answer", "right answer", "gold", "target")
_TITLE_LINES = 20

_Row = tuple[int, Mapping[str, object]]


@dataclass(frozen=True)
class Question:
    task: str
    answers: tuple[str, ...]
    """Any of these is right."""


def read_questions(content: bytes, name: str) -> list[Question]:
    try:
        text = decode(content)
    except UnreadableError as error:
        raise UsageError(f"Cannot read {name}: {error}. Save it as CSV or JSONL.") from None
    rows = _json_rows(text) if text.lstrip()[:1] in ("{", "[") else _delimited_rows(text)
    try:
        questions = [_question(line, row) for line, row in rows]
    except UsageError as error:
        raise UsageError(f"{name}: {error}") from None
    if not questions:
        raise UsageError(f"{name} has no questions.")
    return questions


def _json_rows(text: str) -> Iterator[_Row]:
    is_an_array = text.lstrip().startswith("[")
    for number, line in enumerate([text] if is_an_array else text.split("\n"), start=1):
        try:
            parsed = json.loads(line) if line.strip() else []
        except (ValueError, RecursionError):
            raise UsageError(f"line {number} is not JSON.") from None
        for position, row in enumerate(parsed if isinstance(parsed, list) else [parsed]):
            yield number + position, row if isinstance(row, dict) else {}


def _delimited_rows(text: str) -> Iterator[_Row]:
    """The header says which separator is in use. Lines above it are a title."""
    for separator in ",;\t|":
        reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator)
        try:
            rows = [(reader.line_num, row) for row in reader if any(map(str.strip, row))]
        except csv.Error:
            continue
        for index, (_, header) in enumerate(rows[:_TITLE_LINES]):
            names = set(map(_name, header))
            if not names.isdisjoint(_QUESTION) and not names.isdisjoint(_ANSWER):
                for line, row in rows[index + 1 :]:
                    if any(map(str.strip, row[len(header) :])):
                        raise UsageError(f"line {line} has more cells than the header. Quote them.")
                    if row != header:
                        yield line, dict(zip(header, row, strict=False))
                return
    raise UsageError('it needs a header with the columns "question" and "answer".')


def _question(line: int, row: Mapping[str, object]) -> Question:
    fields = {_name(name): value for name, value in row.items()}
    task, answer = (
        next((fields[name] for name in names if name in fields), None)
        for names in (_QUESTION, _ANSWER)
    )
    answers = [_text(one) for one in (answer if isinstance(answer, list) else [answer])]
    if not isinstance(task, str) or not any(answers):
        raise UsageError(f'line {line} needs a "question" and an "answer".')
    try:
        return Question(check_task(task), tuple(filter(None, answers)))
    except UsageError as error:
        raise UsageError(f"line {line}: {error}") from None


def _name(heading: str) -> str:
    return heading.strip().lower().replace("_", " ")


def _text(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return str(value).strip() if isinstance(value, str | int | float) else ""
