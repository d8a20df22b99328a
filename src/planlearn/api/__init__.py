"""Doors for other people's programs: the Python API, wrapped clients, MCP and Memori."""
