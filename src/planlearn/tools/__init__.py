"""What a step can do."""

from planlearn.tools.for_each import ITEM_TOOLS, ForEach
from planlearn.tools.sql import Sql
from planlearn.tools.tool import Tool

_EVERY: tuple[type[Tool], ...] = (*ITEM_TOOLS, ForEach, Sql)

TOOLS = {tool.name: tool for tool in _EVERY}
TOOL_VERSIONS = {name: tool.version for name, tool in TOOLS.items()}
