"""The facade. Every door calls this, and nothing else wires the parts together."""

from planlearn.app.app import EXAMPLE_LIBRARY, App
from planlearn.app.workspace import Workspace

__all__ = ["EXAMPLE_LIBRARY", "App", "Workspace"]
