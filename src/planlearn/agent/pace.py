"""A caller may take a run through its plan a step at a time."""

from collections.abc import Sequence
from dataclasses import dataclass

from planlearn.domain.plan import Plan, Step
from planlearn.errors import Interruption


class Paused(Interruption):
    """The run is left queued, and goes on when it is executed again."""


@dataclass(frozen=True)
class Pace:
    only: Sequence[Step] | None = None
    """The steps that may run. None: all, of this plan and of any later one."""

    def allows(self, step: Step) -> bool:
        """By its call, since a new plan uses the same ids for other steps."""
        if self.only is None or step.parent:
            return True
        return any((one.tool, one.args) == (step.tool, step.args) for one in self.only)

    def pause_if_steps_are_left(self, plan: Plan) -> None:
        if any(step.status == "pending" and not self.allows(step) for step in plan.top_steps):
            raise Paused
