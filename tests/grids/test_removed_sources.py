"""A source that is removed takes with it the quotes of every version that it has had."""

import asyncio

import pytest

from planlearn.domain.grid import GridBudget
from planlearn.errors import NotFoundError
from planlearn.grids.grids import Grids
from planlearn.grids.requests import NewGrid
from planlearn.store import cell_queries, grids
from tests.grids.test_watching import contract, told
from tests.support.cluster import until

ASKED = NewGrid(columns=["x"], rows=[["Terms"]], questions=["What is the notice period for {x}?"])


async def filled(user):
    grid = await Grids(user).define(await ASKED.definition(user))
    return (await Grids(user).fill(grid.id, GridBudget())).id


@pytest.mark.usefixtures("database")
@pytest.mark.parametrize("fate", ["the team's", "skipped", "renamed"])
async def test_no_earlier_version_is_left_in_a_cell_or_an_insight(fate, user, folder):
    library = user.app.shared if fate == "the team's" else user
    await library.add([docs := folder({"a.md": contract(90)})])
    grid_id = await filled(user)
    await library.add([folder({"a.md": contract(60)})])
    await Grids(user).redefine(grid_id)
    await Grids(user).fill(grid_id, GridBudget())
    (quote,) = (await Grids(user).confirm(grid_id, 0, 0, "60 days")).evidence
    assert len((await told(user))[0].changes) == 1

    await library.add([folder({"a.md": "" if fate == "skipped" else contract(30)})])
    if fate == "renamed":
        (docs / "a.md").rename(docs / "b.md")
        await library.add([])
    (source,) = await library.library.sources()
    await library.library.remove(source.id)
    (cell,) = (await Grids(user).view(grid_id)).cells
    assert (cell.text, cell.evidence, (await told(user))[0].changes) == ("60 days", [], [])
    assert "90 days" not in cell.model_dump_json()
    with pytest.raises(NotFoundError):
        await user.app.user("bob").library.text(quote.version)


@pytest.mark.slow
async def test_removing_a_document_of_the_team_loses_no_correction_made_meanwhile(
    on_postgres, postgres, open_user, folder
):
    user = open_user()
    await user.app.shared.add([folder({"a.md": contract(90)})])
    grid_id, store = await filled(user), user.app.store

    async def has_to_wait():
        return postgres.sql("SELECT 1 FROM pg_locks WHERE NOT granted")

    with store.transaction(write=True, owner=user.owner) as db:
        key = cell_queries.shown_cells(db, grid_id)[0].key
        grids.change_cell(db, user.owner, grid_id, key, lambda cell: cell.confirm("bob", "90 days"))
        removing = asyncio.create_task(user.app.shared.library.remove("a.md"))
        await until(has_to_wait)
    await removing
    (cell,) = (await Grids(user).view(grid_id)).cells
    assert (cell.text, cell.confirmed_by, cell.evidence) == ("90 days", "bob", [])
