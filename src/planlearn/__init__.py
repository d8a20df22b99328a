"""A research agent that quotes what code has checked and reuses the plans that worked."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from planlearn.toolbox.functions import tool

__all__ = ["tool"]


def __getattr__(name: str) -> Any:
    """Every command imports this file, so what it exports is imported on first use."""
    if name == "tool":
        from planlearn.toolbox.functions import tool

        return tool
    raise AttributeError(f"module 'planlearn' has no attribute '{name}'")
