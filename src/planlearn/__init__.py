"""A research agent that quotes what code has checked and reuses the plans that worked.

The names in `__all__` are the Python API. Every module below this one is private.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from planlearn.api.agent import Agent
    from planlearn.api.memory import Memory, MemoryRecord
    from planlearn.domain.budget import Budget
    from planlearn.domain.events import Event
    from planlearn.domain.run import Run
    from planlearn.errors import PlanlearnError
    from planlearn.toolbox.functions import tool

__all__ = ["Agent", "Budget", "Event", "Memory", "MemoryRecord", "PlanlearnError", "Run", "tool"]

_MODULES = {
    "Agent": "api.agent",
    "Budget": "domain.budget",
    "Event": "domain.events",
    "Memory": "api.memory",
    "MemoryRecord": "api.memory",
    "PlanlearnError": "errors",
    "Run": "domain.run",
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
