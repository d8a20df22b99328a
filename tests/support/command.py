"""The command, in this process."""

import json

from typer.testing import CliRunner

from planlearn.cli.main import app


def cli(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


def cli_json(*arguments):
    return json.loads(cli(*arguments, "--json").stdout)
