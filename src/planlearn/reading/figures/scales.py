"""A cell's scale. Where code cannot read it from its table's note, a model is asked."""

from typing import Literal

from pydantic import BaseModel

from planlearn.domain.figure import Stated
from planlearn.models import prompts
from planlearn.models.grammar import UNKNOWN, one_of
from planlearn.models.metered import MeteredModel
from planlearn.reading.figures.cells import Cell, Nature


class Scale(BaseModel):
    answer: Literal["units", "thousands", "millions", "billions", "unknown"]


async def stated(model: MeteredModel, cell: Cell, nature: Nature, sure: float) -> Stated | None:
    if (scale := cell.scale(nature)) is None:
        label = f"{cell.row.section} {cell.row.label}".strip()
        messages = prompts.render("scale", note=cell.note, label=label)
        grammar = one_of("units", "thousands", "millions", "billions", UNKNOWN)
        said = (await model.ask(messages, Scale, 20, grammar=grammar)).value.answer
        if said == UNKNOWN:
            return None
        scale = "" if said == "units" else said.removesuffix("s")
    return cell.stated(nature, scale, sure)
