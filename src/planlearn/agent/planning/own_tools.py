"""How the operator's own tools get into a plan. A planner writes a call like any other; for a small
model, code puts one in place of a lookup."""

from typing import Any

from pydantic import BaseModel, create_model

from planlearn.agent.planning.validate import validated
from planlearn.core.plan import Args, Plan, Step
from planlearn.core.text import coverage, shorten, terms
from planlearn.core.values import Expects
from planlearn.toolbox.own import OwnTool
from planlearn.toolbox.toolbox import Toolbox
from planlearn.tools.call import Call, CallFor

PREFIX = "own:"
"""Keeps their names apart from those of the built-in tools."""
DESCRIPTION_CHARS = 600
FITS = 0.5
"""The share of a question's words that a tool's name and description must have."""


def call_shapes(toolbox: Toolbox) -> dict[str, type[BaseModel]]:
    def shape(arguments: type[BaseModel]) -> type[BaseModel]:
        fields: dict[str, Any] = {
            "arguments": (arguments, ...),
            "question": (str, ""),
            "expects": (Expects, "text"),
        }
        return create_model(f"{arguments.__name__}_call", **fields)

    return {PREFIX + name: shape(arguments) for name, arguments in toolbox.shapes.items()}


def descriptions(toolbox: Toolbox) -> dict[str, str]:
    return {PREFIX + name: _described(tool) for name, tool in toolbox.tools.items()}


def as_step(name: str, args: Args) -> tuple[str, Args]:
    """The tool and arguments of the step that makes a call which a planner wrote."""
    if not name.startswith(PREFIX):
        return name, args
    call: Args = {"tool": name.removeprefix(PREFIX)}
    if str(args["question"]).strip():
        return CallFor.name, call | args
    return Call.name, call | {"arguments": args["arguments"]}


def callable_with(toolbox: Toolbox, plan: Plan) -> Plan:
    """The plan as it is. Raises ValueError if one of its tools has gone or changed."""
    for step in plan.steps:
        if step.tool in (Call.name, CallFor.name):
            call = Call.model_validate(step.args)
            if not toolbox.has(call.tool, call.arguments):
                raise ValueError(f"there is no tool {call.tool} that takes these arguments")
    return plan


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


def _described(tool: OwnTool) -> str:
    from planlearn.toolbox.arguments import parameters

    listed = []
    for name, schema in parameters(tool.schema).items():
        optional = "" if name in tool.schema.get("required", []) else "optional"
        facts = (optional, schema.get("type"), schema.get("format"), schema.get("description"))
        listed.append(f"{name} ({shorten(', '.join(filter(None, facts)), 160) or 'any'})")
    arguments = ", ".join(listed) or "none"
    care = " It changes things: call it only if the task says to." * (not tool.read_only)
    return f"{shorten(tool.description, DESCRIPTION_CHARS)}{care} Arguments: {arguments}."
