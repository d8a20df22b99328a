"""What a step can do."""

from planlearn.tools.for_each import ITEM_TOOLS, ForEach
from planlearn.tools.tool import Tool

TOOLS: dict[str, type[Tool]] = {tool.name: tool for tool in ITEM_TOOLS} | {ForEach.name: ForEach}
TOOL_VERSIONS = {name: tool.version for name, tool in TOOLS.items()}
