"""A call of one of the operator's tools, in place of a lookup."""

from planlearn.agent.planning.validate import validated
from planlearn.domain.plan import Args, Plan, Step
from planlearn.steps.call import CallFor
from planlearn.text.words import coverage, terms
from planlearn.toolbox.toolbox import Toolbox

FITS = 0.5
"""The share of a question's words that a tool's name and description must have."""


def with_tools(plan: Plan, toolbox: Toolbox) -> Plan:
    """Each lookup goes to the tool that takes one name and speaks of what is asked, if one does."""
    return _with_steps(plan, [_as_call(step, toolbox) or step for step in plan.steps]) or plan


def without_failed_tools(plan: Plan) -> Plan | None:
    """The same plan, with a lookup again in place of each call that gave no answer."""
    return _with_steps(plan, [_as_lookup(step) or step for step in plan.top_steps])


def _with_steps(plan: Plan, steps: list[Step]) -> Plan | None:
    """A new plan, or None if these are the steps that it has."""
    if steps == plan.top_steps:
        return None
    fresh = [Step(id=step.id, tool=step.tool, args=step.args, why=step.why) for step in steps]
    return validated(Plan(steps=fresh, answer_from=plan.answer_from))


def _as_call(step: Step, toolbox: Toolbox) -> Step | None:
    if step.tool != "lookup" or not (about := str(step.args["about"])):
        return None
    topic = terms(str(step.args["question"])) - terms(about)
    fits = {
        name: coverage(topic, terms(f"{name} {tool.description}"))
        for name, tool in toolbox.tools.items()
        if tool.read_only
        and len(tool.schema.get("required", [])) == 1
        and toolbox.has(name, {tool.schema["required"][0]: about})
    }
    if not fits or fits[best := max(fits, key=fits.__getitem__)] < FITS:
        return None
    asked = {name: value for name, value in step.args.items() if name != "about"}
    arguments: Args = {toolbox.tools[best].schema["required"][0]: about}
    args: Args = {"tool": best, "arguments": arguments, **asked}
    return step.model_copy(update={"tool": CallFor.name, "args": args})


def _as_lookup(step: Step) -> Step | None:
    if step.tool != CallFor.name or step.status != "failed":
        return None
    call = CallFor.model_validate(step.args)
    about = next((value for value in call.arguments.values() if isinstance(value, str)), "")
    args = {"about": about, "question": call.question, "expects": call.expects}
    return step.model_copy(update={"tool": "lookup", "args": args})
