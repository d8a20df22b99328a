"""The facade. Every door calls this, and nothing else wires the parts together."""

from planlearn.app.app import App
from planlearn.app.example import EXAMPLE_LIBRARY, EXAMPLE_TASKS
from planlearn.app.workspace import Workspace

__all__ = ["EXAMPLE_LIBRARY", "EXAMPLE_TASKS", "App", "Workspace"]
