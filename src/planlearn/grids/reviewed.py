"""Answers that a person settled elsewhere: in a sheet laid out as our export, or in JSON Lines."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path, PurePath

from pydantic import BaseModel, Field, ValidationError

from planlearn.app import Workspace
from planlearn.domain.cell import NO_VALUE, NOT_THERE, Quote, StoredCell
from planlearn.domain.grid import Definition
from planlearn.domain.record import Record
from planlearn.domain.review import essence
from planlearn.domain.run import MAX_TASK_CHARS, printable
from planlearn.errors import UsageError
from planlearn.files import read_input
from planlearn.formats.reading import UnreadableError, decode
from planlearn.grids.corrections import as_its_column_has, quoted_in
from planlearn.grids.export import OUT_OF_DATE
from planlearn.grids.rows import Rows, read_tables, tidied
from planlearn.grids.shelves import Shelves
from planlearn.grids.teaching import teach
from planlearn.store import cell_queries, grids
from planlearn.text.typed import typed
from planlearn.text.words import counted, coverage, shorten, terms

MAX_BYTES = 50 * 10**6
NAMED = 3
_PAST = "answer from before its cell or its sources changed"


class Line(BaseModel, coerce_numbers_to_str=True):
    row: str
    column: str
    text: str | bool | None
    quotes: list[str] | None = None
    note: str | None = Field(default=None, max_length=MAX_TASK_CHARS)


@dataclass(frozen=True)
class Settled:
    row: dict[str, str]
    """Its values by their headings, or under "" its file's name or first value."""
    column: str
    text: str | None
    quotes: Sequence[str] = ()
    note: str | None = None
    exported: list[dict[str, str]] = field(default_factory=list)
    """The lines of a workbook's Evidence sheet that are for its row."""
    is_from_a_sheet: bool = False
    """It may only be what an export had, which nobody has looked at since."""
    is_untouched: bool = False
    """It is what the model had said."""


class Taken(Record):
    confirmed: int = Field(description="Cells that it confirmed or changed.")
    known: int = Field(description="Cells that had its answer already.")
    notes: list[str] = Field(description="What of it was left out.")


def reviewed_in(path: Path) -> list[Settled]:
    return read_reviewed(read_input(path, MAX_BYTES), path.name)


def read_reviewed(content: bytes, name: str) -> list[Settled]:
    """It blocks."""
    try:
        is_json = PurePath(name).suffix.lower() in (".jsonl", ".ndjson", ".json")
        found = list(
            _in_lines(decode(content)) if is_json else _in_sheets(read_tables(content, name))
        )
    except UnreadableError as error:
        raise UsageError(f"Cannot read reviewed answers from {name}: {error}.") from None
    if any(len(one.text or "") > MAX_TASK_CHARS for one in found):
        raise UsageError(f"{name} has an answer of over {MAX_TASK_CHARS:,} characters.")
    return found


def _in_lines(text: str) -> Iterator[Settled]:
    for number, line in enumerate(text.split("\n"), start=1):
        try:
            said = Line.model_validate_json(line) if line.strip() else None
        except ValidationError as error:
            first = error.errors()[0]
            problem = ": ".join([*map(str, first["loc"][:1]), first["msg"]])
            raise UnreadableError(
                f"line {number} is not {{row, column, text}} ({problem})"
            ) from None
        if said:
            answer = ("no", "yes")[said.text] if isinstance(said.text, bool) else said.text
            quotes = [printable(one) for one in said.quotes or () if one.strip()]
            note = said.note and tidied(said.note)
            yield Settled({"": said.row}, said.column, _answer(answer or ""), quotes, note)


def _in_sheets(tables: Sequence[Rows]) -> Iterator[Settled]:
    """An empty cell has not been reviewed."""
    evidence = defaultdict[str, list[dict[str, str]]](list)
    for table in (one for one in tables[1:] if {"Row", "Answer", "Quote"} <= set(one.columns)):
        for line in (dict(zip(table.columns, row, strict=True)) for row in table.rows):
            evidence[line["Row"]].append(line)
    for values in tables[0].rows:
        plain = [value.removeprefix("'") if value[1:2] in "=+-@" else value for value in values]
        row = dict(zip(tables[0].columns, plain, strict=True))
        for heading, text in row.items():
            if text and text not in NO_VALUE and not text.endswith(OUT_OF_DATE):
                named, lines = {"": plain[0]} | row, evidence[plain[0]]
                yield Settled(named, heading, _answer(text), exported=lines, is_from_a_sheet=True)


def _answer(text: str) -> str | None:
    return (
        None
        if (text := tidied(text)).capitalize() in ("", "-", "–", "—", "N/a", *NOT_THERE)
        else text
    )


async def take_in(user: Workspace, grid_id: str, settled: Sequence[Settled]) -> Taken:
    """Their cells are confirmed, with no call to a model."""
    store, left_out = user.app.store, defaultdict[str, list[str]](list)
    definition = await store.read(grids.definition_of, user.owner, grid_id)
    shelves, edits = await Shelves.of(user, definition), dict[str, grids.Edit]()
    cells = {
        (one.row, one.column): one for one in await store.read(cell_queries.shown_cells, grid_id)
    }
    outcomes = defaultdict[str, list[str]](list)
    for one, place in _placed(settled, definition, left_out):
        cell, name = cells[place], f"{one.row['']}, {one.column}"
        if (said := _as_meant(one, cell)) is None or await _is_past(said, cell, shelves):
            left_out[_PAST].append(name)
            continue
        places = await quoted_in(
            shelves.shelf(cell.row), shelves, cell, said.quotes if said.text else ()
        )
        lost = (quote for quote, found in zip(said.quotes, places, strict=False) if not found)
        left_out["quote that the row's documents do not have"] += lost
        quotes = [max(found, key=partial(_bearing, cell.task)) for found in places if found]
        basis = await shelves.basis(cell, cell.subjects, by_content=True)
        edits[cell.key] = partial(
            _settle, user.owner, one.text or "", said, quotes, basis, outcomes, name
        )
    if not (edits or left_out[_PAST]):
        nothing = "None of the reviewed answers is for a cell of this grid."
        raise UsageError(" ".join([nothing, *_notes(left_out)]))
    await store.write(grids.change_cells, user.owner, grid_id, edits)
    await teach(user)
    left_out["answer that a later correction overrules"] = outcomes["overruled"]
    left_out["answer where someone else has confirmed another"] = outcomes["disputed"]
    counts = {name: len(outcomes[name]) for name in ("confirmed", "known")}
    return Taken(**counts, notes=_notes(left_out))


def _bearing(task: str, quote: Quote) -> float:
    return coverage(terms(task), terms(quote.quote))


def _placed(
    settled: Sequence[Settled], definition: Definition, left_out: dict[str, list[str]]
) -> Iterator[tuple[Settled, tuple[int, int]]]:
    columns = {
        essence(name): column
        for column, question in enumerate(definition.questions)
        for name in (question.text, question.heading)
    }
    own, rows = list(map(essence, definition.columns)), defaultdict[str, list[int]](list)
    for row, values in enumerate(definition.rows):
        names = values[0], values[0 if definition.folder is None else -1].rstrip("/")
        for name in set(map(essence, names)):
            rows[name].append(row)
    only_own = set(own) - columns.keys()
    for one in (one for one in settled if essence(one.column) not in only_own):
        said = {essence(heading): essence(value) for heading, value in one.row.items()}
        by_path, by_name = said.get("path", ""), said.get(own[0], said[""])
        found = rows.get(by_path.rstrip("/")) or rows.get(by_name.rstrip("/"), [])
        if len(found) > 1:  # Only then must its other values agree, since they may have changed.
            pairs = ((row, zip(own, definition.rows[row], strict=True)) for row in found)
            found = [
                row for row, its in pairs if all(said.get(n) == essence(v) for n, v in its)
            ] or found
        if essence(one.column) not in columns:
            left_out["column that the grid does not have"].append(one.column)
        elif len(found) != 1:
            what = "name that several rows have" if found else "row that the grid does not have"
            left_out[what].append(one.row[""])
        else:
            yield one, (found[0], columns[essence(one.column)])


def _as_meant(one: Settled, cell: StoredCell) -> Settled | None:
    """A workbook has 90 where the source said "ninety (90) days". If that is as it was exported,
    the source's words and the quotes still hold, unless the cell has moved on since."""
    lines = [line for line in one.exported if line.get("Question") == cell.task]
    if lines and _is_the_same(one.text, worded := _answer(lines[0]["Answer"]), cell):
        is_refilled = cell.run_id not in (None, lines[0].get("Run")) and cell.text != worded
        status = lines[0].get("Status")
        if status == "out of date" or (is_refilled and status not in ("confirmed", "corrected")):
            return None
        quotes = [line["Quote"] for line in lines if line["Quote"]]
        return replace(one, text=worded, quotes=quotes, is_untouched=True)
    is_as_it_is = cell.text and _is_the_same(one.text, cell.text, cell)
    text = cell.text if is_as_it_is else as_its_column_has(one.text, cell)
    return replace(one, text=text, is_untouched=bool(cell.guessed and cell.guessed.text == text))


async def _is_past(said: Settled, cell: StoredCell, shelves: Shelves) -> bool:
    """Whether a sheet only repeats a value of the model's that no longer stands. A workbook shows
    which values a person has edited, and a CSV does not."""
    filled = [_answer(one.value) for one in cell.history if one.did == "filled" and one.value]
    was_edited = bool(said.exported) and not said.is_untouched
    if was_edited or not said.is_from_a_sheet or said.text not in filled:
        return False
    is_replaced = not said.exported and said.text not in (filled[-1], cell.text or filled[-1])
    return is_replaced or await shelves.has_changed(cell)


def _is_the_same(given: str | None, worded: str | None, cell: StoredCell) -> bool:
    if given is None or worded is None or given == worded:
        return given == worded
    plain = cell.plain if worded == cell.text and cell.plain else worded
    ours, theirs = typed(plain, cell.column_type), typed(given, cell.column_type) or typed(given)
    if not (ours and theirs):
        return False
    return ours == theirs or (
        not theirs.unit and (ours.type, ours.value) == (theirs.type, theirs.value)
    )


def _settle(
    by: str,
    written: str,
    said: Settled,
    quotes: list[Quote],
    basis: str,
    outcomes: dict[str, list[str]],
    name: str,
    cell: StoredCell,
) -> None:
    """What a file has said before, or only repeats of the model's, undoes no later correction.
    Nothing in it undoes another person's."""
    is_old = cell.confirmed and (said.is_untouched or cell.imported == written)
    is_known = cell.confirmed and cell.text == said.text
    if cell.is_anothers(by):
        outcomes["known" if is_known else "disputed"].append(name)
        return
    outcomes["known" if is_known else "overruled" if is_old else "confirmed"].append(name)
    if not is_old:
        cell.confirm(by, said.text, said.note, quotes)
        cell.basis, cell.imported = basis, written
    if cell.text == said.text:
        cell.evidence, cell.to_teach = quotes or cell.evidence, True


def _notes(left_out: dict[str, list[str]]) -> list[str]:
    notes = []
    for what, names in left_out.items():
        (noun, _, rest), distinct = what.partition(" "), list(dict.fromkeys(names))
        listed = [f"“{shorten(one, 60)}”" for one in distinct[:NAMED]] + ["…"] * (
            len(distinct) > NAMED
        )
        notes += [f"Left out {counted(len(distinct), noun)} {rest}: {', '.join(listed)}."] * bool(
            names
        )
    return notes
