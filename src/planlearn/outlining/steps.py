"""The steps of a plan that code puts together."""

from pydantic import JsonValue

from planlearn.agent.planning.validate import validated
from planlearn.domain.plan import Plan, Step
from planlearn.steps.lookup import Lookup
from planlearn.text.values import Expects

ASKED = "This is what was asked"


class Steps(list[Step]):
    """Each method adds a step, and gives the reference to its result."""

    def add(self, tool: str, why: str, **args: JsonValue) -> str:
        self.append(Step(id=f"s{len(self) + 1}", tool=tool, args=args, why=why))
        return f"{{{self[-1].id}}}"

    def look_up(
        self, about: str, question: str, expects: Expects, why: str = ASKED, topic: str = ""
    ) -> str:
        lookup = Lookup(about=about, question=question, expects=expects, topic=topic)
        return self.add(Lookup.name, why, **lookup.model_dump())

    def identify(self, someone: str, name: str) -> str:
        return self.look_up(name, f"Who is {someone}?", "name", "The task does not name them")

    def compare(self, test: str, values: list[str], labels: list[str]) -> str:
        return self.add("compare", "Code compares", test=test, values=[*values], labels=[*labels])

    def plan(self, *answers: str) -> Plan:
        return validated(Plan(steps=list(self), answer_from=list(answers)))
