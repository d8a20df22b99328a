"""A plan with some of its lookups asked in other words."""

from collections.abc import Sequence

from pydantic import BaseModel

from planlearn.agent.planning.validate import with_changes
from planlearn.domain.plan import Plan, Step
from planlearn.memory.wording import STAND_INS
from planlearn.models import prompts
from planlearn.models.metered import MeteredModel
from planlearn.text.words import one_line, shorten, terms


class Reworded(BaseModel):
    question: str


async def reworded(model: MeteredModel, plan: Plan, lookups: Sequence[Step]) -> Plan | None:
    """The model sees a stand-in for the subject, so no word of a source can get into the plan."""
    stand_in, changed = STAND_INS["name"], []
    worded: dict[str, str] = {}
    for step in lookups:
        about, question = str(step.args["about"]), str(step.args["question"])
        if not about or about not in question or len(step.needs) > 1:
            continue
        asked = question.replace(about, stand_in)
        if asked not in worded:
            said = await model.ask(prompts.render("reword", question=asked), Reworded, 60)
            worded[asked] = shorten(one_line(said.value.question), 200)
        other = worded[asked]
        if stand_in in other and "{" not in other and terms(other) != terms(asked):
            args = step.args | {"question": other.replace(stand_in, about)}
            changed.append(step.model_copy(update={"args": args}))
    return with_changes(plan, changed) if changed else None
