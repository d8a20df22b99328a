"""A research agent that quotes what code has checked and reuses the plans that worked.

The names in `__all__` are the Python API. Every module below this one is private.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from planlearn.core.budget import Budget
    from planlearn.core.errors import PlanlearnError
    from planlearn.core.events import Event
    from planlearn.core.run import Run
    from planlearn.integrations.agent import Agent
    from planlearn.integrations.memory import Memory, MemoryRecord
    from planlearn.toolbox.functions import tool

__all__ = ["Agent", "Budget", "Event", "Memory", "MemoryRecord", "PlanlearnError", "Run", "tool"]

_MODULES = {
    "Agent": "integrations.agent",
    "Budget": "core.budget",
    "Event": "core.events",
    "Memory": "integrations.memory",
    "MemoryRecord": "integrations.memory",
    "PlanlearnError": "core.errors",
    "Run": "core.run",
    "tool": "toolbox.functions",
}


def __dir__() -> list[str]:
    return __all__


if not TYPE_CHECKING:  # Or a type checker would accept any name at all.

    def __getattr__(name: str) -> Any:
        """Every command imports this file, so what it exports is imported on first use."""
        if name not in _MODULES:
            raise AttributeError(f"module 'planlearn' has no attribute '{name}'")
        return getattr(import_module(f"planlearn.{_MODULES[name]}"), name)
