"""One piece of work, as a span and as a point in a histogram."""

from dataclasses import dataclass, field

Attributes = dict[str, str | bool | int | float | list[str] | None]
"""Those that are None are left out."""


@dataclass
class Operation:
    name: str
    metric: str
    """The histogram that takes its duration."""
    labels: Attributes
    """For the span and the histogram, so each has few values."""
    details: Attributes = field(default_factory=dict)
    """For the span alone."""
    content: dict[str, object] = field(default_factory=dict)
    """What users and their sources say. It is exported only if the operator asks for it."""
    is_remote: bool = False

    def fail(self, kind: str) -> None:
        """An error's message may quote a source or a server's reply, so only its kind is kept."""
        self.labels["error.type"] = kind
