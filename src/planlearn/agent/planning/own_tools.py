"""How the operator's own tools are offered to a planner, and get into its plan."""

from typing import Any

from pydantic import BaseModel, create_model

from planlearn.domain.plan import Args, Plan
from planlearn.steps.call import Call, CallFor
from planlearn.text.values import Expects
from planlearn.text.words import shorten
from planlearn.toolbox.own import OwnTool
from planlearn.toolbox.toolbox import Toolbox

PREFIX = "own:"
"""Keeps their names apart from those of the built-in tools."""
DESCRIPTION_CHARS = 600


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
