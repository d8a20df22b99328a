"""A request as the whole of a chat message."""

from planlearn.core.requests import Request
from planlearn.core.waiting import details


def in_full(run_id: str, request: Request) -> str:
    """All that a person must see to reply. It ends by saying which request of which run it is."""
    shown = "\n".join(f"    {line}" for line in details(request))  # As code, so none is hidden.
    warning = request.warning if request.kind == "call" else None
    which = f"(Request {request.number} of run {run_id})"
    return "\n\n".join(filter(None, (request.text, shown, warning, which)))
