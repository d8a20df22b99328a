"""Servers and workers in processes of their own, which share one database and nothing else."""

import asyncio
import itertools
import multiprocessing
import os
import re
import secrets
import signal
import sys
from contextlib import asynccontextmanager
from dataclasses import dataclass

import httpx2

from planlearn.app import App
from planlearn.config.settings import load_settings
from tests.support.http import frames
from tests.support.plans import OFFICE

# Each is forked from one process that has done the imports, which take seconds.
PROCESSES = multiprocessing.get_context("forkserver")
PROCESSES.set_forkserver_preload(
    [
        __name__,
        "planlearn.cli.main",
        "planlearn.server.serve",
        "planlearn.agent.graph",
        "planlearn.agent.runner",
        "planlearn.library.library",
        "planlearn.models.remote",
        "openai.resources.chat",
        "planlearn.workers.shared_queue",
    ]
)


async def until(condition):
    """The first true value of `await condition()`."""
    async with asyncio.timeout(300):
        while not (value := await condition()):  # noqa: ASYNC110
            await asyncio.sleep(0.1)
    return value


class Node:
    """One `planlearn` command, with a home of its own unless it is given one."""

    def __init__(self, folder, environment, *arguments, home=None):
        folder.mkdir(parents=True)
        self._log = folder / "log"
        self._log.touch()
        environment = {**environment, "PLANLEARN_HOME": str(home or folder / "home")}
        self.process = PROCESSES.Process(target=_main, args=(environment, self._log, arguments))
        self.process.start()

    def log(self):
        return self._log.read_text(encoding="utf-8")

    async def says(self, pattern):
        async with asyncio.timeout(120):
            while not (found := re.search(pattern, self.log())):
                assert self.process.is_alive(), self.log()
                await asyncio.sleep(0.05)
        return found[0]

    async def exit_status(self):
        await asyncio.to_thread(self.process.join, 120)
        return self.process.exitcode

    def signal(self, number):
        if self.process.is_alive():
            os.kill(self.process.pid, number)

    def kill(self):
        self.signal(signal.SIGKILL)
        self.process.join()


def _main(environment, log, arguments):
    from planlearn.cli.main import main

    os.environ.clear()
    os.environ.update(environment)
    os.chdir(log.parent)
    with log.open("a") as file:
        os.dup2(file.fileno(), 1)
        os.dup2(file.fileno(), 2)
    sys.argv = ["planlearn", *arguments]
    main()


@dataclass(frozen=True)
class Member:
    """A signed-in user with a fictional vendor, whose name nobody else's library has."""

    name: str
    vendor: str
    headers: dict

    @property
    def task(self):
        return OFFICE.format(self.vendor)


class Cluster:
    """Settings are named as in `Settings`."""

    def __init__(self, folder, database_url, model, **settings):
        given = {"model": "scripted", "team": True, "rate_limit": "off", "free_runs": "off"}
        given |= {"database_url": database_url, **settings}
        self.app = App(load_settings(home=folder / "home", **given))
        self.http = httpx2.AsyncClient(
            timeout=300, trust_env=False, limits=httpx2.Limits(max_keepalive_connections=0)
        )
        self.nodes = []
        self._folders = (folder / f"node-{number}" for number in itertools.count())
        self._environment = {
            **os.environ,
            **{f"PLANLEARN_{name.upper()}": str(value) for name, value in given.items()},
            "OPENAI_BASE_URL": model.url,
            "OPENAI_API_KEY": "sk-server",
        }

    async def __aenter__(self):
        return self

    async def __aexit__(self, *_error):
        for node in self.nodes:
            node.kill()
        await self.http.aclose()
        await self.app.close()

    async def worker(self):
        node = self.start("worker")
        await node.says("is taking work")
        return node

    async def server(self):
        node = self.start("serve", "--port", "0")
        node.url = await node.says(r"(?<=is at )http://[\d.:]+(?=\n)") + "/api/v1"
        return node

    async def member(self, name, server):
        """Their upload is embedded, through the queue, when this returns."""
        vendor = f"V{secrets.token_hex(5).translate(str.maketrans('0123456789', 'ghijklmnop'))}"
        token = (await self.app.tokens.create(name)).token
        member = Member(name, vendor, {"Authorization": f"Bearer {token}"})
        texts = {
            "vendor.md": f"# {vendor}\n\nThe account owner for {vendor} is Ines Prado.",
            "staff.md": "# Staff\n\nInes Prado is a buyer and works in the Lisbon office.",
        }
        files = [("files", file) for file in texts.items()]
        sent = await self.http.post(f"{server.url}/sources", files=files, headers=member.headers)
        sent.raise_for_status()

        async def is_embedded():
            return not await self.app.user(name).embedding_left()

        await until(is_embedded)
        return member

    async def submit(self, member, server, key=None, **fields):
        headers = member.headers | ({"Idempotency-Key": key} if key else {})
        body = {"task": member.task, **fields}
        reply = await self.http.post(f"{server.url}/runs", json=body, headers=headers)
        return reply.raise_for_status().json()["id"]

    @asynccontextmanager
    async def stream(self, member, server, run_id):
        url = f"{server.url}/runs/{run_id}/events"
        async with self.http.stream("GET", url, headers=member.headers) as response:
            yield frames(response.raise_for_status())

    async def follow(self, member, server, run_id):
        """Each event's data, from one unbroken stream."""
        async with self.stream(member, server, run_id) as events:
            return [frame["data"] async for frame in events]

    def start(self, *arguments):
        self.nodes.append(Node(next(self._folders), self._environment, *arguments))
        return self.nodes[-1]


async def ended(user, run_id):
    async def if_over():
        run = await user.run(run_id)
        return run.finished_at and run

    return await until(if_over)
