"""Whether a task asks for a file to be written."""

import re

_FILE = r"[\"'`“‘]?(?P<file>[^\s\"'`“”‘’]+\.(?:md|txt|html?|json|csv|pdf|docx|xlsx))[\"'`”’]?"
_SAVES_THE_ANSWER = re.compile(
    r"(?:^|(?<=[.?!]) |,? (?=and |then )|[,;] )(?:(?:and|then|please|also|now),? ){0,3}"
    r"(?:save|write|put|export) "
    r"(?:(?:it|this|that|them|the (?:answer|result|report|summary|finding)s?) )?"
    rf"(?:to|as|in|into) (?:(?:an?|the) file,? (?:called |named )?)?{_FILE}(?:,? please)?[.!]?$",
    re.IGNORECASE,
)
_ASKS_HOW = re.compile(r"\bhow (?:to|(?:do|can|should) (?:i|we))\b[^.?!]{0,300}\.\w+\W*$", re.I)
_WRITES = re.compile(
    r"\b(?:save|write|put|export|create)\b.{0,200}? (?:to|into|as|file|called|named) "
    r"\S{1,200}\.(?:md|txt|html|json)\b",
    re.IGNORECASE,
)


def file_for_answer(task: str) -> tuple[str, str | None]:
    """The task without its closing "and save it to FILE", and that file."""
    found = None if _ASKS_HOW.search(task) else _SAVES_THE_ANSWER.search(task)
    return (task[: found.start()].strip(), found["file"]) if found else (task, None)


def speaks_of_writing(task: str) -> bool:
    """Whether it names a file to write that is something other than its answer."""
    return bool(_WRITES.search(file_for_answer(task)[0]))
