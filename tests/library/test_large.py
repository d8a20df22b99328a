"""A large library is searched by short cuts. Here a small one is taken for large."""

import pytest

from planlearn.domain.source import Scope
from planlearn.library import index
from planlearn.progress import silent
from planlearn.store import nearest, passages, rare_words

FILES = {f"{number}.md": f"The report on otters, part {number}." for number in range(12)} | {
    "both.md": "A report on herons.",
    "rare.md": "Herons wade.",
    "bill.md": "The bill is unpaid.",
}


async def upload(user, files):
    await user.library.upload([(name, text.encode()) for name, text in files.items()], silent)
    await user.embed()


async def found(user, query):
    return [hit.passage.source for hit in await user.search(query, 2)]


@pytest.fixture
def make_large(monkeypatch):
    monkeypatch.setattr(index, "CANDIDATES", 2)

    def make():
        for module, name in [(rare_words, "SCORED"), (nearest, "SHORTLIST")]:
            monkeypatch.setattr(module, "LARGE", 1)
            monkeypatch.setattr(module, name, 4)

    return make


async def test_rare_words_choose_the_passages_and_all_words_score_them(
    user, make_large, monkeypatch
):
    monkeypatch.setattr(rare_words, "COUNTED", 4)
    await upload(user, FILES)
    asked = (passages.matching, Scope(user.owner), ["report", "herons"], [], 1)
    exact = await user.app.store.read(*asked)
    make_large()
    assert await user.app.store.read(*asked) == pytest.approx(exact)
    assert len(await user.app.store.read(rare_words.best, ['"report"', '"herons"'], 3, 2)) == 2
    assert set(await found(user, "report herons")) == {"both.md", "rare.md"}
    assert await found(user, "overdue invoice") == ["bill.md"]


async def test_a_word_that_fills_only_the_oldest_files_is_not_taken_for_common(
    user, make_large, monkeypatch
):
    await upload(user, {f"old{number}.md": "Egrets report." for number in range(3)})
    await upload(user, FILES)
    make_large()
    monkeypatch.setattr(rare_words, "SAMPLE", 2)
    scores = await user.app.store.read(rare_words.best, ['"otters"', '"egrets"'], 3, 2)
    assert set(scores) == {1, 2}


async def test_a_large_neighbour_neither_shows_nor_crowds_out(user, make_large):
    make_large()
    await upload(user.app.user("bob"), FILES)
    await upload(user, {"mine.md": "Somewhere in this long and winding note there are otters."})
    scores = await user.app.store.read(passages.matching, Scope(user.owner), ["otters"], [], 2)
    assert (len(scores), await found(user, "otters")) == (1, ["mine.md"])


async def test_vectors_follow_what_another_process_adds_and_replaces(user, open_user, make_large):
    make_large()
    await upload(other := open_user(), FILES)
    assert await found(user, "overdue invoice") == ["bill.md"]
    await upload(other, {"0.md": "Pines.", "rare.md": "The furnace was repaired."})
    assert await found(user, "heating maintenance") == ["rare.md"]
    assert await found(user, "overdue invoice") == ["bill.md"]
    await other.library.remove("bill.md")
    assert await found(user, "overdue invoice") == []
