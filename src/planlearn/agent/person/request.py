"""How any stage stops a run to ask its person something."""

from planlearn.domain.requests import Request
from planlearn.errors import Interruption


class NeedsPerson(Interruption):
    """The graph turns this into an interrupt. After the reply the stage is entered again, perhaps
    in another process, and finds the reply in `run.exchanges`."""

    def __init__(self, request: Request) -> None:
        super().__init__(request.kind)
        self.request = request
