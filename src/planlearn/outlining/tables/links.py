"""Links a task's words to a table's columns."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from planlearn.domain.table import SOURCE_FILE, Column
from planlearn.outlining.tables.wording import OWN_WORDS, PAYING, Word, Wording
from planlearn.tables.relation import Relation
from planlearn.tables.survey import Survey
from planlearn.text.sentences import Span
from planlearn.text.words import STOP_WORDS, coverage, stem, terms, words


class Mention(NamedTuple):
    column: Column
    span: Span


@dataclass
class Links:
    wording: Wording
    relation: Relation
    survey: Survey

    @property
    def columns(self) -> list[Column]:
        return [column for column in self.relation.offered if column.examples]

    @property
    def labels(self) -> list[Column]:
        """The columns of words, the one that best names a row first."""
        texts = [c for c in self.columns if c.type == "text" and c.name != SOURCE_FILE]
        worded = [c for c in texts if not has_figures(c) and max(map(len, c.examples)) > 1]
        distinct = self.survey.distinct
        most = max((distinct[column.name] for column in worded), default=0)
        return sorted(worded or texts, key=lambda column: distinct[column.name] < 0.6 * most)

    @property
    def caption(self) -> str:
        table = self.relation.table
        return f"{table.name} {table.source} {table.title} {table.sheet}"

    def names_rows(self, column: Column | None) -> bool:
        """Whether each of its values is in one row only, so that counting them tells nothing."""
        return bool(column and self.survey.distinct.get(column.name) == self.relation.table.rows)

    def is_captioned(self, text: str) -> bool:
        return terms(text) <= terms(self.caption)

    def is_known(self, text: str) -> bool:
        """Whether it is only words of asking, and of the table's name and headings."""
        headings = [column.heading for column in self.columns]
        return terms(text) <= terms(" ".join([self.caption, *headings, *OWN_WORDS, *PAYING]))

    def mentions(self) -> list[Mention]:
        """The columns that the free words name, in the task's order."""
        free = [word for word in self.wording.free if word.text not in STOP_WORDS]
        said = {stem(word.text) for word in free}
        found: list[Mention] = []
        for word in free:
            fits = [(_fit(word, column, said), column) for column in self.columns if column.heading]
            fit, column = max(fits, key=lambda pair: pair[0], default=(0, None))
            if column and fit and not self._is_idiom(word):
                found.append(Mention(column, word.span))
        return found

    def _is_idiom(self, word: Word) -> bool:
        rest = self.wording.rest
        is_a_quantity = re.match(
            r"(?:(?:total )?(?:number|amount)|name) of\b", rest[word.span.start :]
        )
        return bool(
            is_a_quantity or (word.text == "times" and self.wording.before(word.span, "many|of"))
        )


def has_figures(column: Column) -> bool:
    """Text such as "4220 m (13,845 ft)", which can be ranked by the number that it starts with."""
    starts = (re.match(r"\W{0,2}\d+\b(?!-\d)", cell) for cell in column.examples)
    return column.type == "text" and all(starts)


def _fit(word: Word, column: Column, said: set[str]) -> float:
    """How much of the heading the task has, if this word is in it."""
    heading = terms(column.heading) or {stem(part) for part in words(column.heading)}
    is_exact = stem(word.text) in heading
    if not is_exact and (word.text in OWN_WORDS or not coverage({stem(word.text)}, heading)):
        return 0
    share = coverage(heading, said)
    return 0 if word.text in OWN_WORDS and share < 1 else share * len(heading) ** 0.1 + is_exact
