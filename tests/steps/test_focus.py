import pytest

from planlearn.domain.source import Scope
from planlearn.library.shelf import Shelf
from planlearn.steps.focus import LEAST_PASSAGES, Focus, focus_of


@pytest.mark.parametrize(
    ("topic", "focus"),
    [
        ("good paging", Focus("paging", is_narrow=True)),
        ("good paging in SQL", Focus("paging", is_narrow=True)),
        ("good SQL", Focus()),
        ("good caching", Focus("good")),
    ],
)
async def test_a_topic_is_marked_by_its_rare_word_unless_it_names_a_field(
    user, folder, topic, focus
):
    on_it = [f"# Part {n}\n\nPaging is good." for n in range(LEAST_PASSAGES)]
    others = [f"# Note {n}\n\nTests are good." for n in range(7 * LEAST_PASSAGES)]
    await user.add([folder({"guide.md": "\n\n".join(on_it + others)})])
    shelf = Shelf(user.app.store, user.app.index, Scope.of(user.owner, None))
    best = [hit.passage for hit in await shelf.search(topic, 10)]
    assert await focus_of(shelf, topic, best) == focus
