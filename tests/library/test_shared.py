import asyncio

import pytest

from planlearn.errors import NotFoundError
from tests.support.commands import cli, cli_json
from tests.support.sheets import FEBRUARY, JANUARY
from tests.support.uploading import upload

FEE = "What is the annual fee for Corvo?"
PAID = "What was the total paid to Bolt Freight?"


@pytest.fixture
def team_files(database, folder):
    root = folder({"corvo.md": "The annual fee for Corvo is €58,200.", "payments.csv": JANUARY})
    assert cli_json("add", "--shared", root)["added"] == 2
    return root


async def test_everyone_reads_the_teams_library_and_only_the_operator_changes_it(
    team_files, user, client
):
    ann, bob = user.app.user("ann"), user.app.user("bob")
    await upload(client, {"payments.csv": FEBRUARY}, user="bob")
    run = await ann.ask(FEE)
    assert run.short_answer == "€58,200"
    assert (await ann.ask(PAID)).short_answer == "300 EUR"
    assert [(table.name, table.rows) for table in await bob.tables.listing()] == [
        ("payments", 3),
        ("payments_2", 4),
    ]
    assert [hit.passage.source for hit in await bob.search("yearly price", 1)] == ["corvo.md"]
    assert len(await user.app.shared.library.sources()) == 2

    listed = (await client.get("/api/v1/sources")).json()
    assert [source["shared"] for source in listed] == [True, True]
    assert (await client.delete(f"/api/v1/sources/{listed[0]['id']}")).status_code == 403
    posing = await client.get("/api/v1/sources", headers={"X-Planlearn-User": "%1Eshared"})
    assert posing.is_client_error
    await upload(client, {"corvo.md": "The annual fee for Corvo is nothing."}, user="bob")
    await bob.erase(library=True)
    with pytest.raises(NotFoundError):
        await bob.library.remove(str(team_files))
    assert await bob.library.sources() == await ann.library.sources() != []

    removed = await asyncio.to_thread(cli, "sources", "remove", "--shared", team_files)
    assert removed.exit_code == 0 and await ann.library.sources() == []
    assert "€58,200" in await ann.library.text(run.citations[0].version)
