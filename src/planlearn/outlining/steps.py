"""An outline, and the steps that are built from one."""

from typing import Literal

from pydantic import BaseModel, Field, JsonValue

from planlearn.agent.planning.validate import validated
from planlearn.domain.plan import Plan, Step
from planlearn.outlining import english
from planlearn.text.values import Expects
from planlearn.text.words import terms

ASKED = "This is what was asked"


class Outline(BaseModel):
    kind: Literal["fact", "compare", "each", "summary", "report"]
    names: list[str] = Field(max_length=4)
    via: str
    find: str

    def role_in(self, task: str, find: str) -> str | None:
        """`via`, if the task uses it as a role and it is not the very thing to find."""
        via = self.via.strip()
        if not terms(via) or terms(via) & terms(find) or not english.is_used_as_role(via, task):
            return None
        return via if via.endswith("ss") else via.removesuffix("s")


class Steps(list[Step]):
    """Each method adds a step, and gives the reference to its result."""

    def add(self, tool: str, why: str, **args: JsonValue) -> str:
        self.append(Step(id=f"s{len(self) + 1}", tool=tool, args=args, why=why))
        return f"{{{self[-1].id}}}"

    def look_up(self, about: str, question: str, expects: Expects, why: str = ASKED) -> str:
        return self.add("lookup", why, about=about, question=question, expects=expects)

    def identify(self, role: str, name: str) -> str:
        return self.look_up(
            name, f"Who is the {role} of {name}?", "name", f"The {role} is not named"
        )

    def compare(self, test: str, values: list[str], labels: list[str]) -> str:
        return self.add("compare", "Code compares", test=test, values=[*values], labels=[*labels])

    def plan(self, *answers: str) -> Plan:
        return validated(Plan(steps=list(self), answer_from=list(answers)))
