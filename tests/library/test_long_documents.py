"""A long report of a fictional ferry company."""

import pytest

from planlearn.domain.reading import Question
from planlearn.domain.source import Scope
from planlearn.library import maps
from planlearn.library.shelf import Shelf
from planlearn.reading.documents import by_name

FILLER = "The crew kept the deck clean and the log in order through the whole of the season. " * 6
COSTS = [f"Diesel for boat {letter}" for letter in "ABCDEFGHIJ"]
TABLE = "Fleet running costs\n\n| Cost | 2024 |\n|--|--|" + "".join(
    f"\n| {c} | 41 |" for c in COSTS
)


@pytest.fixture
async def shelf(user, folder):
    parts = [f"## Voyage {way} by the northern route\n\n{FILLER}" for way in ("out", "home") * 260]
    parts[300] += f"\n\n{TABLE}"
    parts[400] += "\n\nThe owners were paid a dividend of four crowns."
    parts[500] += "\n\nSkerry Ferries thanks the board of Skerry Ferries and Skerry Ferries staff."
    files = {"skerryferries_2024.md": "\n\n".join(parts), "memo.txt": "The canteen shuts at six."}
    await user.prepare([folder(files)])
    return Shelf(user.app.store, user.app.index, Scope(user.owner))


@pytest.mark.parametrize("is_chosen", [True, False])
async def test_a_run_does_not_wait_for_it_and_finds_the_same_once_it_is_embedded(
    database, user, shelf, is_chosen
):
    report = next(one for one in await user.library.sources() if one.passages > 1)
    assert await user.embedding_left() == report.passages
    own = shelf.among(await shelf.document_ids(2)) if is_chosen else shelf

    async def found():
        queries = (
            "dividend paid to owners",
            "cost of fuel in the season",
            "closing time for meals",
        )
        hits = [hit for query in queries for hit in await own.search(query, 5)]
        return [(hit.passage.text, round(hit.score, 4)) for hit in hits]

    before = await found()
    assert "four crowns" in before[0][0]
    assert "canteen" in before[-1][0]
    assert 0 < await user.embedding_left() < report.passages
    assert await user.embed(long=True) == await user.embedding_left() == 0
    assert await found() == before


async def test_its_name_takes_no_part_in_ranking_within_it(shelf):
    question = Question(text="What dividend did Skerry Ferries pay?", type="text")
    subject = await by_name(shelf, "skerryferries", question.text)
    assert subject.wording(question, "") == "What dividend did pay?"
    assert "four crowns" in (await subject.passages(question, "", 1))[0].text


async def test_its_map_is_short_and_leads_to_every_passage(shelf):
    (entry,) = (one for one in await shelf.entries(await shelf.document_ids(2)) if one.is_long)
    found = await shelf.map(entry.id)
    assert len(str(found)) < 1.1 * maps.MAP_CHARS
    sections = [one for one in found.entries if not one.table]
    assert 100 < len(sections) < 520
    assert [p for one in sections for p in one.passages] == await shelf.document(entry.id)
    (table,) = (one for one in found.entries if one.table)
    assert table.title == "Fleet running costs"
    assert [row.label for row in table.table.rows] == COSTS
