"""Reads what a person types, with line editing, and without holding up the event loop."""

import sys
from contextlib import suppress

from prompt_toolkit import PromptSession
from prompt_toolkit.formatted_text import FormattedText
from prompt_toolkit.history import DummyHistory, InMemoryHistory
from prompt_toolkit.input import create_input
from prompt_toolkit.input.typeahead import clear_typeahead
from prompt_toolkit.key_binding import KeyBindings
from prompt_toolkit.output import create_output


class CtrlCError(Exception):
    """KeyboardInterrupt itself would end the event loop."""


class Keyboard:
    def __init__(self, *, remembers: bool = False) -> None:
        keys = KeyBindings()
        keys.add("escape", "enter")(lambda event: event.current_buffer.insert_text("\n"))
        self._session: PromptSession[str] = PromptSession(
            input=create_input(sys.stdin),
            output=create_output(sys.stderr),
            key_bindings=keys,
            history=InMemoryHistory() if remembers else DummyHistory(),
            enable_open_in_editor=True,
            interrupt_exception=CtrlCError,
        )

    async def read(self, prompt: str, start: str = "") -> str:
        """Raises EOFError for Ctrl-D, and CtrlCError."""
        shown = FormattedText([("bold", prompt)])
        typed = await self._session.prompt_async(shown, default=start, handle_sigint=False)
        return typed.strip()

    def forget_typed_ahead(self) -> None:
        """So that nothing is approved by keys that were pressed before it was shown."""
        clear_typeahead(self._session.input)
        with suppress(ImportError):  # Windows
            import termios

            termios.tcflush(sys.stdin, termios.TCIFLUSH)
