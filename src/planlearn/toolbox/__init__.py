"""The operator's own tools: Python functions and MCP servers, and the one path to them."""
