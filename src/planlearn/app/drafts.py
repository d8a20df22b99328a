"""A run that checks a draft, which was written anywhere, against the sources."""

from pathlib import Path

from planlearn import formats
from planlearn.domain.run import Checked, Run, RunOptions, printable
from planlearn.errors import PlanlearnError, UsageError
from planlearn.formats.reading import UnreadableError
from planlearn.reading.drafts import statements_in
from planlearn.text.words import shorten


def run_for(draft: str, name: str = "") -> Run:
    """Raises UsageError for a draft that is empty or too long."""
    first = statements_in(draft := printable(draft))[0].text
    task = f"Check {shorten(printable(name), 200) or f'the draft “{shorten(first, 80)}”'}"
    return Run(task=task, options=RunOptions(draft=draft))


def run_for_file(path: Path) -> Run:
    """Of any format that the library reads. It blocks."""
    try:
        formats.check_readable(path.name, path.stat().st_size)
        documents = formats.read(path.name, path.read_bytes()).documents
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}.") from None
    except UnreadableError as error:
        raise UsageError(f"Cannot read {path}: {error}.") from None
    return run_for("\n\n".join(document.text for document in documents), path.name)


def verdicts_of(run: Run) -> list[Checked]:
    """Raises unless all was checked, so that a part is never taken for the whole."""
    if run.status != "answered":
        raise PlanlearnError(f"Run {run.id} did not check the whole draft. {run.error or run.lead}")
    return run.checked()
