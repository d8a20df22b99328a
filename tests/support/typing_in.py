"""The command line, in this process, with something on its standard input."""

import io
import os
import sys

import pytest
from typer.testing import CliRunner

from planlearn.cli.main import app


class _Screen(io.StringIO):
    def isatty(self):
        return True


def piped(text, *arguments):
    return CliRunner().invoke(app, arguments, input=text, catch_exceptions=False)


def typed_on_a_terminal(keys, *arguments):
    """The exit status, and all that was shown."""
    ours, theirs = os.openpty()
    os.write(ours, keys)
    shown = _Screen()
    with os.fdopen(theirs) as keyboard, pytest.MonkeyPatch.context() as patch:
        for name, stream in {"stdin": keyboard, "stdout": shown, "stderr": shown}.items():
            patch.setattr(sys, name, stream)
        status = app(list(arguments), standalone_mode=False)
        os.close(ours)
    return status, shown.getvalue()
