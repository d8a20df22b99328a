"""The Dockerfile and the Compose file, read together."""

import re
from pathlib import Path

import yaml

from planlearn.config.settings import load_settings

ROOT = Path(__file__).parents[1]


def test_what_a_container_writes_outlives_it(monkeypatch):
    image = (ROOT / "Dockerfile").read_text()
    compose = yaml.safe_load((ROOT / "compose.yaml").read_text())
    for name, value in re.findall(r"(PLANLEARN_\w+)=(\S+)", image):
        monkeypatch.setenv(name, value)
    settings = load_settings()
    server, worker = (
        {Path(path): volume for volume, path in (one.split(":") for one in service["volumes"])}
        for service in (compose["services"]["server"], compose["services"]["worker"])
    )
    assert set(server) == {settings.home, settings.output_folder, settings.cache}
    assert worker == {path: server[path] for path in (settings.output_folder, settings.cache)}
    assert set(server.values()) <= set(compose["volumes"])
    writable = re.search(r"install -d -o planlearn (.*)", image)[1]
    assert set(map(Path, writable.split())) == set(server)
