"""A throwaway PostgreSQL server on loopback, from the programs on PATH."""

import itertools
import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import closing
from pathlib import Path

import psycopg
from pydantic import SecretStr

from planlearn.store.database import Store

PASSWORD = "not-a-real-password"
MISSING = "PostgreSQL with pgvector is not on PATH: `micromamba install postgresql pgvector`"
SETTINGS = {
    "listen_addresses": "127.0.0.1",
    "unix_socket_directories": "",
    "fsync": "off",
    "full_page_writes": "off",
    "shared_buffers": "64MB",
    "max_connections": "200",
}


def find_programs():
    """The first folder on PATH that has a server with pgvector, or None."""
    for folder in os.get_exec_path():
        if server := shutil.which("postgres", path=folder):
            programs = Path(server).resolve().parent
            places = ("share/extension", "share/postgresql*/extension")
            installed = [programs.parent.glob(f"{place}/vector.control") for place in places]
            debian = Path("/usr/share/postgresql", programs.parent.name, "extension/vector.control")
            if any(itertools.chain(*installed)) or debian.exists():
                return programs
    return None


class Postgres:
    def __init__(self, programs=None):
        self.programs = programs or find_programs()
        if self.programs is None:
            raise RuntimeError(MISSING)
        self.folder = Path(tempfile.mkdtemp(prefix="planlearn-postgres-"))
        self._numbers = itertools.count()
        self._has_template = False
        # The server refuses to run as root.
        self._user = {"user": "nobody", "extra_groups": []} if os.geteuid() == 0 else {}
        (self.folder / "password").write_text(PASSWORD)
        if self._user:
            shutil.chown(self.folder, "nobody")
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        initdb = "-D data -U planlearn --pwfile password -A password -E UTF8 --locale C --no-sync"
        if self._run("initdb", *initdb.split()).wait():
            raise RuntimeError(self.log())
        self.start()

    def start(self):
        options = [f"--{name}={value}" for name, value in SETTINGS.items()]
        self.process = self._run("postgres", "-D", "data", "-p", str(self.port), *options)
        while self.process.poll() is None:
            try:
                return self.sql("SELECT 1")
            except psycopg.OperationalError:
                time.sleep(0.05)
        raise RuntimeError(self.log())

    def stop(self):
        """Ends every session, as `pg_ctl stop` does."""
        self.process.send_signal(signal.SIGINT)
        self.process.wait()

    def restart(self):
        self.stop()
        self.start()

    def close(self):
        self.process.send_signal(signal.SIGQUIT)
        self.process.wait()
        shutil.rmtree(self.folder, ignore_errors=True)

    def url(self, database="postgres"):
        return f"postgresql://planlearn:{PASSWORD}@127.0.0.1:{self.port}/{database}"

    def sql(self, query, url=None):
        """The rows, if there are any."""
        with psycopg.connect(url or self.url(), autocommit=True) as db:
            cursor = db.execute(query)
            return cursor.fetchall() if cursor.description else None

    def empty_database(self, options=""):
        """Gives its URL."""
        name = f"test_{next(self._numbers)}"
        self.sql(f"CREATE DATABASE {name} {options}")
        return self.url(name)

    def database(self):
        """The URL of a new one that has our tables already."""
        if not self._has_template:
            self.sql("CREATE DATABASE migrated")
            with closing(Store(self.folder, SecretStr(self.url("migrated")))):
                self._has_template = True
        return self.empty_database("TEMPLATE migrated")

    def drop(self, url):
        self.sql(f"DROP DATABASE {url.rpartition('/')[2]} WITH (FORCE)")

    def log(self):
        return (self.folder / "log").read_text()

    def _run(self, program, *arguments):
        with (self.folder / "log").open("a") as log:
            command = [self.programs / program, *arguments]
            return subprocess.Popen(command, cwd=self.folder, stdout=log, stderr=log, **self._user)
