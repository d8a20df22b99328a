from planlearn import Agent
from tests.support.commands import cli, cli_json


def test_a_grid_and_its_playbook_are_shared_from_the_terminal_and_from_python(folder):
    docs = folder({"arko.md": "# Arko\n\nThe annual fee is €84,000."})
    Agent().grid(docs, ["What is the annual fee?"], name="Fees")
    assert "behind its cells: 1" in cli("grids", "share", "Fees", "bob").stdout
    assert "from default" in cli("grids", "list", "--user", "bob").stdout
    seen = (bob := Agent(user="bob")).get_grid("Fees")
    bob.confirm(seen, seen.cells[0], "€1")
    seen = Agent().get_grid("Fees")
    assert Agent().confirm(seen, seen.cells[0], "€2").history[-2].by == "bob"
    assert cli("grids", "export", "Fees", "fees.csv", "--user", "bob").exit_code == 0
    assert cli("grids", "share", "Fees", "cy", "--user", "bob").exit_code == 2
    assert Agent().share_grid("Fees", "bob", None).shares == [] and bob.grids() == []

    cli("playbooks", "save", "Fees")
    shared = cli_json("playbooks", "share", "Fees", "--team", "--role", "view")
    assert shared["shares"] == [{"person": None, "role": "view"}]
    assert cli_json("playbooks", "join", "Fees", "--user", "bob")["joined"]
    assert cli_json("grid", docs, "--playbook", "Fees", "--user", "bob")["cells"][0]["text"]
