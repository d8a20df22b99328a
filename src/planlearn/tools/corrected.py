"""Reads a value by code, where a source words it as did one in which a person pointed it out."""

from collections.abc import Sequence

from planlearn.core.frames import Framed, framed_values
from planlearn.core.run import Correction
from planlearn.core.sentences import readable, sentences
from planlearn.core.source import Passage
from planlearn.core.text import coverage, terms
from planlearn.tools.candidates import Question
from planlearn.tools.grounding import Found, ground

ALIKE = 0.6
"""The share of the corrected sentence's words that another must have."""


def as_corrected(
    question: Question, passage: Passage, corrections: Sequence[Correction]
) -> Found | None:
    for correction in reversed(corrections):
        pointed = _frames(correction.quote, question)
        frames = [frame for frame, held in pointed.items() if held.value == correction.value]
        wording = terms(correction.quote) - terms(f"{correction.value} {correction.task}")
        held = {
            framed.value: framed
            for span in sentences(passage.text)
            for frame, framed in _frames(readable(span.of(passage.text)), question).items()
            if frame in frames
            if not wording or coverage(wording, terms(framed.sentence)) >= ALIKE
        }
        if len(held) == 1:
            value, sentence = held.popitem()[1]
            return ground(question, value, passage, quote=sentence)
    return None


def _frames(sentence: str, question: Question) -> dict[str, Framed]:
    return framed_values(sentence, question.topic, question.expects, opens=True)
