"""The child process's end of the pipe: pickled work comes in, and its outcome goes out."""

import faulthandler
import os
import pickle
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import IO, Any

from planlearn.formats.reading import OnPage, as_unreadable


def serve() -> None:
    """The child's life. It ends when the parent's end of the pipe closes."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # What Ctrl-C means is up to the parent.
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # What a library prints must not get into the replies.
    send(replies, ("ready", os.getpid()))
    with suppress(EOFError):
        while True:
            send(replies, _attempt(replies, *pickle.load(sys.stdin.buffer)))


def _attempt(replies: IO[bytes], work: Callable[[OnPage], Any], seconds: float) -> tuple[str, Any]:
    def on_page(page: int | None) -> None:
        # Should the parent be killed, this ends a reader that hangs, even one that holds the GIL.
        faulthandler.dump_traceback_later(seconds + 10, exit=True)
        send(replies, ("page", page))

    try:
        faulthandler.dump_traceback_later(seconds + 10, exit=True)
        return "done", work(on_page)
    except Exception as error:
        return "refused", str(as_unreadable(error))
    finally:
        faulthandler.cancel_dump_traceback_later()


def send(pipe: IO[bytes], message: object) -> None:
    pickle.dump(message, pipe, pickle.HIGHEST_PROTOCOL)
    pipe.flush()
