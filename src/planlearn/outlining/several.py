"""Plans from an outline for tasks about several things: named ones, or each document."""

import re

from pydantic import JsonValue

from planlearn.domain.plan import Plan, Step
from planlearn.outlining import english
from planlearn.outlining.english import is_english
from planlearn.outlining.steps import ASKED, Outline, Steps
from planlearn.text.values import Expects, periods_in

_LISTED = re.compile(r"(?<!between )\bX(?:['’]s)?,? (?:and |or )?X\b")
_REVERSED = {"lowest": "highest", "highest": "lowest", "less": "greater", "greater": "less"}
_EACH = re.compile(r"\b(?:each|every|all)(?: of)?(?: (?:the|these|our))? (?P<over>[a-z]+)\b")
_WHICH = re.compile(
    r"(?:which|what|list|find|show)(?: of| all| me)*(?: (?:the|these|our|my))? "
    r"(?:(?P<names>(?-i:[A-Z]).*? (?:and|or) (?-i:(?:[A-Z]\S* )+))"
    r"|(?P<over>(?:\w+ )?\w+s|\w+) |(?<=these ))"
    r"(?:that |which )?(?P<predicate>.+?)[?.]?",
    re.IGNORECASE,
)


def plan_several(outline: Outline, task: str, names: list[str]) -> Plan | None:
    """Look the same thing up for each name, or for each year, and put the results together."""
    masked, names = task, _listed(names, task)
    for name in names:  # A name can have a word such as "first" in it.
        masked = masked.replace(name, "X")
    subjects = _subjects(names, masked)
    find = english.compared_property(masked, outline.find, outline.via)
    of_dates = bool(re.search(r"\b(?:date|year|day)\b", find))
    if not of_dates and re.search(r"\b(?:earlie|late|soone)(?:r|st)\b|\b(?:first|last),", masked):
        find, of_dates = f"date of {find}", True
    threshold, operator = english.threshold(masked), english.arithmetic(masked)
    test = None if threshold or operator else english.comparison(masked, find, of_dates=of_dates)
    both = re.fullmatch(r"(\w+) (?:both )?X and X (?:both )?(.+)", masked)
    if len(subjects) < 2 or not (
        test or operator or outline.kind == "compare" or _LISTED.search(masked)
    ):
        return None
    role = english.role_of("X", masked, outline.via)
    via = outline.role_in(masked, find) or (role and role.is_a_doer and role.noun.removesuffix("s"))
    via = None if via and find in via else via or english.doer_in(masked)
    ranked = threshold or operator or test not in (None, "same", "different")
    expects: Expects = "date" if of_dates else "number" if ranked else "text"
    is_yes_no = english.expected_type(masked) == "yes_no"
    steps, values = Steps(), []
    labels = [label for _, _, label in subjects]
    for name, period, _ in subjects:
        about = steps.identify(via, name) if via else name
        if both and is_yes_no and not (test or threshold):
            values.append(steps.look_up(about, f"{both[1]} {about} {both[2]}", "yes_no"))
        else:
            values.append(steps.look_up(about, f"What is the {find} of {about}{period}?", expects))
    if operator:
        expression = " + ".join(values) if operator == "+" else f"abs({values[0]} - {values[1]})"
        return steps.plan(steps.add("calculate", "Code does the sum", expression=expression))
    if test:
        return steps.plan(steps.compare(test, values, labels))
    if threshold:
        passes, figure = threshold
        values = [
            steps.compare(passes, [value, figure], [label, figure])
            for value, label in zip(values, labels, strict=True)
        ]
    if both and is_yes_no:
        return steps.plan(steps.compare("all", values, labels))
    if " or " in masked or english.is_involved(masked):  # A choice, by nothing that code can rank.
        steps.clear()
        return steps.plan(
            steps.look_up("", task, "text" if " or " in masked else english.expected_type(task))
        )
    if not is_yes_no and not masked.lower().startswith("compare"):
        return steps.plan(*values)
    return steps.plan(
        steps.add("analyze", "Weigh what was found", instruction=task, inputs=[*values])
    )


def plan_each(outline: Outline, task: str) -> Plan | None:
    """The question comes from the task's own words, so that no condition of it is lost."""
    steps = Steps()
    which, each = _WHICH.fullmatch(task), _EACH.search(task)
    keep, about = "yes", ""
    if not is_english(task):
        over, calls = "", [_lookup("", task, "yes_no")]
    elif each and (not which or each.start() > which.start("predicate")):
        question = f"{task[: each.start()]}{{item}}{task[each.end() :]}"
        over, calls = each["over"], [_lookup("", question, english.expected_type(task))]
    elif which:
        over = which["over"] or ""
        if which["names"]:
            over, about = (
                "; ".join(re.split(r",? (?:and|or) |, ", which["names"].strip())),
                "{item}",
            )
        question, negated = english.as_question(which["predicate"], "{item}")
        keep, calls = "no" if negated else "yes", [_lookup(about, question, "yes_no")]
        if threshold := english.threshold(question):
            find = english.compared_property(question, outline.find, outline.via)
            values: JsonValue = ["{previous}", threshold[1]]
            calls = [
                _lookup(about, f"What is the {find} of {{item}}?", "number"),
                {
                    "compare": {
                        "test": threshold[0],
                        "values": values,
                        "labels": ["{item}", threshold[1]],
                    }
                },
            ]
    else:
        return None
    return steps.plan(steps.add("for_each", ASKED, over=over, steps=calls, keep=keep))


def by_date_instead(failed: Plan) -> Plan | None:
    """Sources seldom give an age, but often the date that something goes back to."""
    *lookups, compare = (
        Step(id=step.id, tool=step.tool, args=step.args, why=step.why) for step in failed.steps
    )
    ages = [step for step in lookups if step.args.get("expects") == "number"]
    if not ages or compare.args["test"] not in _REVERSED:
        return None
    for step in ages:
        step.args = step.args | {
            "question": f"When does {step.args['about']} date from?",
            "expects": "date",
        }
    compare.args = compare.args | {"test": _REVERSED[str(compare.args["test"])]}
    return Steps([*lookups, compare]).plan(compare.id)


def _listed(names: list[str], task: str) -> list[str]:
    """The names that "and" or "or" joins, if any are: the others only set the scene."""
    anyone = "|".join(map(re.escape, names))
    joined = re.search(rf"(?:(?:{anyone}), )*(?:{anyone}),? (?:and|or) (?:{anyone})", task)
    return [name for name in names if name in joined[0]] if joined else names


def _subjects(names: list[str], masked: str) -> list[tuple[str, str, str]]:
    """For each thing to look up: its name, its period as words to append, and its label."""
    years = periods_in(masked)
    if len(names) == 1 and len(years) > 1:
        return [(names[0], f" in {year}", year) for year in years]
    periods = years if len(years) == len(names) else (years[:1] or [""]) * len(names)
    return [(name, year and f" in {year}", name) for name, year in zip(names, periods, strict=True)]


def _lookup(about: str, question: str, expects: Expects) -> JsonValue:
    return {"lookup": {"about": about, "question": question, "expects": expects}}
