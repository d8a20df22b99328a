"""A client of `planlearn mcp`, with the server in the test's own process."""

from dataclasses import replace

from mcp import Client

from planlearn.api.mcp_server import create_server


def mcp_client(user, tools=(), **options):
    return Client(create_server(replace(user, functions=tools)), **options)
