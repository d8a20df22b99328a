"""What a step can do."""

from planlearn.steps.call import Call, CallFor
from planlearn.steps.figure import Figure
from planlearn.steps.for_each import ITEM_TOOLS, ForEach
from planlearn.steps.lookup import Lookup
from planlearn.steps.sql import Sql
from planlearn.steps.tool import Tool
from planlearn.steps.verify import Verify

_PLANNED: tuple[type[Tool], ...] = (*ITEM_TOOLS, ForEach, Sql, Figure)

BUILT_IN = {tool.name: tool for tool in _PLANNED}
TOOLS: dict[str, type[Tool]] = BUILT_IN | {tool.name: tool for tool in (Verify, Call, CallFor)}
"""The last two stand for the operator's own tools, whichever an app's `Toolbox` has."""
READINGS = (Lookup.name, CallFor.name)
"""The steps in which a model reads one fact."""
TOOL_VERSIONS = {name: tool.version for name, tool in TOOLS.items()}
