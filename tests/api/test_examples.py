"""Runs every Python example. A page's examples share their names, as in a notebook, and a comment
that begins with an arrow is a line that the example must print."""

import re
import shutil
from pathlib import Path

import pytest

import planlearn
from tests.support.chat import replying
from tests.support.example import EXAMPLE_LIBRARY

ROOT = Path(__file__).parents[2]
FENCED = re.compile(r"^ *```py(?:thon)?\n(.*?)^ *```", re.DOTALL | re.MULTILINE)


def examples_in(path):
    text = path.read_text("utf-8")
    return [text] if path.suffix == ".py" else FENCED.findall(text)


FILES = [ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("examples/*.py")]


@pytest.mark.parametrize("path", sorted(filter(examples_in, FILES)), ids=lambda path: path.name)
def test_the_examples_run_and_print_what_they_say(path, tmp_path, model, capsys, caplog):
    def theirs(call):
        tools = [tool["function"]["name"] for tool in call.body.get("tools", [])]
        return replying(tool=tools and tools[0], arguments='{"text": "I keep bees"}')(call)

    model.replies[""] = theirs
    shutil.copytree(EXAMPLE_LIBRARY, tmp_path, dirs_exist_ok=True)
    names = {"__name__": "__main__", "__file__": str(path)}
    for example in examples_in(path):
        exec(compile(example, str(path), "exec"), names)
        printed = iter(capsys.readouterr().out.splitlines())
        for line in re.findall(r"# → (.*)", example):
            assert line in printed, example
    assert not caplog.records


def test_the_docs_list_the_whole_public_api_and_no_more():
    page = (ROOT / "docs/python.md").read_text("utf-8").partition("## The whole API")[2]
    listed = set(re.findall(r"^\| `([\w.]+)", page, re.MULTILINE))
    methods = {
        f"{kind.__name__.lower()}.{name.removesuffix('_async')}"
        for kind in (planlearn.Agent, planlearn.Memory)
        for name in vars(kind)
        if not name.startswith("_")
    }
    assert listed == {*planlearn.__all__, *methods}
    assert all(getattr(planlearn, name) for name in planlearn.__all__)
