import asyncio
import subprocess
import sys

from tests.support.http import Client
from tests.support.plans import OFFICE


async def test_schemathesis_finds_no_server_error(serve, model):
    """The insight stream is left out, since it never ends."""
    model.intercept = lambda call: None if call.name in model.replies else "junk"
    server = serve()
    async with Client(server.url) as client:
        await client.post("/api/v1/sources/example")
        await client.ask(OFFICE.format("Northwind"))
        paths = (await client.json("/openapi.json"))["paths"]
    checks = "not_a_server_error,response_schema_conformance,status_code_conformance"
    options = f"--checks {checks} --exclude-path /api/v1/insights/events --max-examples 20 --seed 1"
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{server.url}/openapi.json"]
    done = await asyncio.to_thread(
        subprocess.run, command + options.split(), capture_output=True, encoding="utf-8"
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert f"Tested: {sum(map(len, paths.values())) - 1}" in done.stdout
