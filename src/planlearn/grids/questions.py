"""A grid's questions, and the task that each makes for a row."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from difflib import get_close_matches
from typing import cast, get_args

from planlearn.domain.computed import Formula
from planlearn.domain.figure import Wanted
from planlearn.domain.grid import MAX_QUESTIONS, GridQuestion
from planlearn.domain.run import check_task
from planlearn.errors import UsageError
from planlearn.text.formula import INPUT, FormulaError, check
from planlearn.text.typed import AnswerType, items_in, typed
from planlearn.text.words import one_line, shorten

COLUMNS_NAMED = 12

_YEAR = "{year}"
_SETTING = re.compile(r"(type|choices|guideline|years) ?: ?(.*)", re.IGNORECASE)
_HEADED = re.compile(r"([^|{]+?) ?\| ?(.+)")
_NAMED = re.compile(r"\{\{|\}\}|\{([^{}]*)\}")


def read_questions(lines: Iterable[str]) -> list[GridQuestion]:
    """Each line is `Question`, or `Heading | Question`. One that begins with `type:`, `choices:` or
    `guideline:` is about the question above it, and one that begins with # is a comment. With
    `years:`, that question makes a column for each {year}."""
    questions, years = list[GridQuestion](), dict[str, list[str]]()
    for line in map(str.strip, lines):
        if not line or line.startswith("#"):
            continue
        asked = one_line(check_task(line.removeprefix("\\") if line[1:2] == "#" else line))
        if setting := _SETTING.fullmatch(asked):
            if not questions:
                raise UsageError(f"“{shorten(asked, 80)}” must come below its question.")
            if setting[1].lower() == "years":
                years[questions[-1].heading] = _years(questions[-1], setting[2])
            else:
                _set(questions[-1], setting[1].lower(), setting[2])
            continue
        heading, text = headed.groups() if (headed := _HEADED.fullmatch(asked)) else (asked, asked)
        questions.append(GridQuestion(heading=heading, text=text))
    questions = [dated for one in questions for dated in _for_each(one, years.get(one.heading))]
    if len(questions) > MAX_QUESTIONS:
        raise UsageError(f"A grid has {MAX_QUESTIONS} questions at most. Split it in two.")
    for heading, count in Counter(one.heading for one in questions).items():
        if count > 1:
            raise UsageError(f"“{shorten(heading, 80)}” is there twice. Remove or rename one.")
    if not questions:
        raise UsageError("There are no questions. Write one on each line.")
    for question in questions:
        if formula := Formula.of(question.text):
            _check_formula(question, formula)
        if (question.type == "choice") != (len(question.choices) > 1):
            raise UsageError(
                f"“{shorten(question.heading, 80)}” needs two choices or more, as in "
                "`choices: Low; High`, and no other type."
            )
    return questions


def _years(question: GridQuestion, said: str) -> list[str]:
    years = list(map(int, re.findall(r"\d{4}", said)))
    if not years or _YEAR not in question.text:
        raise UsageError(
            f"“{shorten(question.heading, 80)}” must name {_YEAR}, and have years as in "
            "`years: 2021-2023` or `years: 2021; 2023`."
        )
    is_a_range = len(years) == 2 and re.search("[-–]", said)
    return list(map(str, range(min(years), max(years) + 1) if is_a_range else years))


def _for_each(question: GridQuestion, years: Sequence[str] | None) -> Iterator[GridQuestion]:
    if years is None:
        yield question
    for year in years or ():
        heading = question.heading if _YEAR in question.heading else f"{question.heading} {_YEAR}"
        named = {"heading": heading, "text": question.text}
        yield question.model_copy(update={key: named[key].replace(_YEAR, year) for key in named})


def _check_formula(question: GridQuestion, formula: Formula) -> None:
    try:
        check(formula.text)
        for name in set(INPUT.findall(formula.text)).difference(formula.columns):
            Wanted.of(name)
        if len({name[0] for name in INPUT.findall(formula.text)}) != 1:
            raise FormulaError("its inputs must be all [figures of a report], or all {columns}")
    except FormulaError as error:
        raise UsageError(f"“{shorten(question.text, 80)}” is no formula: {error}.") from None
    question.type, question.is_plain = question.type or "number", True


def commented_out(lines: Iterable[str]) -> list[str]:
    """A note for each comment that may have been meant as a question."""
    return [
        f"“{shorten(line, 80)}” begins with #, so it is a comment. To ask it, begin it with \\#."
        for line in map(str.strip, lines)
        if line.startswith("#") and (_HEADED.fullmatch(line) or line.endswith(("?", "？")))
    ]


def as_lines(question: GridQuestion) -> list[str]:
    """What `read_questions` makes it of."""
    headed = f"{question.heading} | " * (question.heading != question.text) + question.text
    settings = {
        "type": question.type if question.type_is_set else "",
        "choices": "; ".join(question.choices),
        "guideline": question.guideline,
    }
    said = (f"{name}: {value}" for name, value in settings.items() if value)
    return ["\\" * headed.startswith("#") + headed, *said]


def _set(question: GridQuestion, name: str, value: str) -> None:
    if name == "guideline":
        question.guideline = check_task(f"{question.guideline} {value}") if value else ""
    elif name == "choices":
        question.choices = list(dict.fromkeys(items_in(value)))
        question.type, question.type_is_set = question.type or "choice", True
    else:
        kind = re.sub(r"( or |[ /-])+", "_", value.lower())
        if kind not in get_args(AnswerType):
            raise UsageError(
                f"“{shorten(value, 40)}”, below “{shorten(question.heading, 80)}”, is no type. "
                f"The types are {', '.join(get_args(AnswerType))}."
            )
        question.type, question.type_is_set = cast("AnswerType", kind), True


def subject_of(question: GridQuestion, columns: Sequence[str], row: Sequence[str]) -> str:
    """The name that says which documents are meant: the row's first that the question has,
    and a year or other figure only if there is nothing else."""
    values = (row[position] for position in sorted(named_by(question, columns)))
    names = sorted(values, key=lambda value: bool(typed(value, "number") or typed(value, "date")))
    return next(iter(names), "")


def named_by(question: GridQuestion, columns: Sequence[str]) -> list[int]:
    """The positions of the columns that it names, or an error for a name that matches none. A
    formula need not name its row's first."""
    formula = Formula.of(question.text)
    if formula and formula.columns:
        return [0]
    names = [found[1] for found in _NAMED.finditer(question.text) if found[1] is not None]
    positions = (_position(name, columns, question) for name in names)
    return list(dict.fromkeys([*[0] * bool(formula), *positions]))


def task_for(question: GridQuestion, columns: Sequence[str], row: Sequence[str]) -> str:
    formula = formula_for(question, columns, row)
    return f"{row[0]} {formula}" if formula else _filled(question, columns, row)


def formula_for(question: GridQuestion, columns: Sequence[str], row: Sequence[str]) -> str:
    """Empty for a column that is none. A value is never made a part of its arithmetic."""
    if (formula := Formula.of(question.text)) is None:
        return ""
    return question.text if formula.columns else _filled(question, columns, [*map(_inert, row)])


def operands_of(
    question: GridQuestion,
    before: Sequence[GridQuestion],
    columns: Sequence[str],
    row: Sequence[str],
) -> dict[str, int | str]:
    """A formula can name only what is to its left, so none depends on itself."""
    formula, names = Formula.of(question.text), [*columns, *(one.heading for one in before)]
    found = {
        name: _position(name[1:-1], names, question)
        for name in (formula.columns if formula else [])
    }
    return {name: row[at] if at < len(row) else at - len(row) for name, at in found.items()}


def _inert(value: str) -> str:
    return re.sub(r"[][{}]", " ", value)


def _filled(question: GridQuestion, columns: Sequence[str], row: Sequence[str]) -> str:
    def filled(found: re.Match[str]) -> str:
        return found[0][0] if found[1] is None else row[_position(found[1], columns, question)]

    return _NAMED.sub(filled, question.text)


def _position(name: str, columns: Sequence[str], question: GridQuestion) -> int:
    exact = [n for n, column in enumerate(columns) if column == name]
    found = exact or [n for n, column in enumerate(columns) if _plain(column) == _plain(name)]
    if len(found) == 1:
        return found[0]
    asked = f"“{shorten(question.text, 100)}” names {{{shorten(name, 60)}}}"
    if found:
        raise UsageError(f"{asked}, and {len(found)} columns are called that. Rename one.")
    near = get_close_matches(_plain(name), list(map(_plain, columns)), n=1)
    listed = ", ".join(f"{{{shorten(column, 40)}}}" for column in columns[:COLUMNS_NAMED])
    hint = f"Did you mean {{{near[0]}}}? " if near else ""
    raise UsageError(f"{asked}, which is no column. {hint}The columns are {listed}.")


def _plain(name: str) -> str:
    return one_line(name.replace("_", " ")).casefold()
