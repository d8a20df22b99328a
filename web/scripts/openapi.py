"""Prints the server's OpenAPI document, without starting a server or touching the user's home."""

import asyncio
import json
from tempfile import TemporaryDirectory

from planlearn.app import App
from planlearn.config.settings import Settings
from planlearn.server.api import create_api

with TemporaryDirectory() as home:
    app = App(Settings(home=home, _env_file=None))
    print(json.dumps(create_api(app).openapi()))
    asyncio.run(app.close())
