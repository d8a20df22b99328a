import re

import yaml

from planlearn import Agent, Memory
from tests.support.commands import cli, cli_json
from tests.support.example import EXAMPLE_LIBRARY
from tests.support.plans import OFFICE

AWKWARD = ['---\nname: "x" # `y` ---- \\ \x85', "先に料金表を読む", "Check " + "the tariff " * 300]


def test_proven_and_pinned_methods_become_skills_that_meet_the_specification(tmp_path):
    agent, folder = Agent(), tmp_path / "skills"
    first = agent.ask(OFFICE.format("Northwind"), sources=EXAMPLE_LIBRARY)
    assert cli_json("memory", "export", folder, "--format", "skills")["exported"] == 0
    agent.feedback(first, "good")
    agent.ask(OFFICE.format("Halden Freight"))
    Memory().add("An unproven lesson", kind="lesson")
    for text, kind in [("A private fact", "fact"), *((text, "lesson") for text in AWKWARD)]:
        cli("memory", "pin", Memory().add(text, kind=kind).id)
    for _ in range(2):
        assert cli_json("memory", "export", folder, "--format", "skills")["exported"] == 4

    skills = {}
    for skill in folder.iterdir():
        start, front, body = (skill / "SKILL.md").read_text("utf-8").split("---", 2)
        fields = yaml.safe_load(front)
        assert (start, set(fields)) == ("", {"name", "description", "metadata"})
        assert fields["name"] == skill.name and len(skill.name) <= 64
        assert re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", skill.name)
        assert 0 < len(fields["description"]) <= 1024
        skills[fields["description"]] = body
    assert len(skills) == 4
    assert any('--- name: "x" # `y` ---- \\' in description for description in skills)
    (plan,) = (body for description, body in skills.items() if "{name}" in description)
    assert "Which office does {s1} work in?" in plan and "Northwind" not in plan
    agent.feedback(first, "bad")
    cli("memory", "export", folder, "--format", "skills")
    assert len(list(folder.glob("*/SKILL.md"))) == 3
    (tmp_path / "file").touch()
    assert cli("memory", "export", tmp_path / "file", "--format", "skills").exit_code == 2
