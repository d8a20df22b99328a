import os
import shutil

import pytest

from planlearn.errors import NotFoundError, UsageError
from planlearn.library.names import closeness


async def names(user):
    return [source.source for source in await user.library.sources()]


async def found(user, query):
    return [hit.passage.source for hit in await user.search(query, 5)]


async def test_changed_files_are_read_again_and_deleted_ones_leave(user, folder):
    root = folder({"a.md": "The levy is 5.", "b.md": "About otters.", "c.md": "Same."})
    await user.add([root])
    before = (root / "a.md").stat()
    folder({"a.md": "The levy is 7.", "new/d.md": "About herons."})
    os.utime(root / "a.md", ns=(before.st_atime_ns, before.st_mtime_ns + 1))
    (root / "b.md").unlink()
    added = await user.add([])
    assert (added.added, added.unchanged, added.removed) == (2, 1, 1)
    assert (await user.search("levy", 5))[0].passage.text == "The levy is 7."
    assert await found(user, "otters") == []


async def test_hidden_and_ignored_files_are_left_out_and_counted(user, folder):
    rules = {".gitignore": "*.txt\n!keep.txt\nbuild/\n", "sub/.gitignore": "draft.md\n"}
    files = ["a.md", "keep.txt", "drop.txt", "build/x.md", "sub/draft.md", "sub/b.md", ".env.md"]
    added = await user.add([folder(rules | dict.fromkeys(files, "Text."))])
    assert await names(user) == ["a.md", "keep.txt", "sub/b.md"]
    assert (added.hidden, added.ignored) == (3, 3)


async def test_the_repositorys_rules_apply_to_a_folder_inside_it(user, folder):
    root = folder({".git/HEAD": "", ".gitignore": "secret.md", "in/secret.md": "x", "in/a.md": "y"})
    await user.add([root / "in"])
    assert await names(user) == ["a.md"]


@pytest.mark.skipif(os.name == "nt", reason="links need a privilege on Windows")
async def test_a_link_out_of_the_folder_is_not_followed(user, folder):
    root = folder({"in/a.md": "Text.", "private.md": "Secret."})
    (root / "in/link.md").symlink_to(root / "private.md")
    (root / "in/loop").symlink_to(root / "in")
    added = await user.add([root / "in"])
    assert await names(user) == ["a.md"]
    assert [skip.source for skip in added.skipped] == ["link.md"]


async def test_a_folder_that_is_away_keeps_its_documents(user, folder, notices):
    root = folder({"a.md": "About otters."})
    await user.add([root])
    shutil.move(root, root.with_name("elsewhere"))
    assert await found(user, "otters") == ["a.md"]
    assert "cannot be reached" in notices[0]


async def test_removing_a_folder_drops_all_of_it(user, folder):
    await user.add([root := folder({"a.md": "About otters.", "b.md": "About herons."})])
    await user.library.remove(str(root))
    await user.add([])
    assert await names(user) == []
    with pytest.raises(NotFoundError):
        await user.library.remove("a.md")


async def test_a_missing_path_adds_nothing(user, folder, tmp_path):
    with pytest.raises(UsageError, match="nowhere does not exist"):
        await user.add([folder({"a.md": "Text."}), tmp_path / "nowhere"])
    assert await names(user) == []


async def test_keywords_work_at_once_and_embedding_resumes(user, open_user, folder):
    files = {f"{n}.md": f"Note {n} is about code ZX{n}." for n in range(200)}
    await user.add([folder(files | {"pet.md": "The puppy chased a ball."})])
    assert (await found(user, "ZX77"))[0] == "77.md"
    assert await found(user, "dog playing") == []
    assert await user.embed(seconds=0) == 201
    assert 0 < await user.embed(seconds=0.001) < 201
    later = open_user()
    assert await later.embed() == 0
    assert await found(later, "dog playing") == ["pet.md"]


async def test_without_an_embedder_search_is_by_keyword_and_says_so(open_user, folder, notices):
    root = folder({"a.md": "About otters."})
    user = open_user(embedder=str(root))
    await user.add([root])
    assert await found(user, "otters") == ["a.md"]
    assert "keyword only" in notices[0]


@pytest.mark.parametrize(
    "query", ['otters" OR', "NEAR(otters", "label: otters*", "-otters^", "(otters"]
)
async def test_a_query_is_text_not_syntax(user, folder, query):
    await user.add([folder({"a.md": "About otters."})])
    assert await found(user, query) == ["a.md"]


async def test_users_have_separate_libraries(open_user, folder):
    users = [open_user(name) for name in ("1", "12345", "alice", "Alice", "名前")]
    for number, user in enumerate(users):
        await user.add([folder({f"{number}/{number}.md": "About otters."}) / str(number)])
        await user.embed()
    assert [await found(user, "otters") for user in users] == [[f"{n}.md"] for n in range(5)]


async def test_a_name_with_its_legal_form_is_not_that_of_a_sister_company(user, folder):
    titles = ["Acme GmbH", "Acme Inc.", "Acme Limited", "Acme"]
    await user.add([folder({f"{n}.md": f"# {one}\nThe fee is 5." for n, one in enumerate(titles)})])
    passages = [hit.passage for hit in await user.search("fee", 9)]
    assert {one.title for one in passages if closeness("Acme Ltd", one)} == {"Acme Limited", "Acme"}
    assert all(closeness("Acme", one) for one in passages)


async def test_vectors_follow_what_another_process_adds_and_replaces(user, open_user, folder):
    other = open_user()
    await other.add(
        [folder({"a.md": "Otters.", "bill.md": "The bill is unpaid.", "c.md": "Oaks."})]
    )
    await other.embed()
    assert await found(user, "overdue invoice") == ["bill.md"]
    await other.add([folder({"a.md": "The furnace was repaired."})])
    await other.embed()
    assert await found(user, "heating maintenance") == ["a.md"]
    assert await found(user, "overdue invoice") == ["bill.md"]
    await other.library.remove("bill.md")
    assert await found(user, "overdue invoice") == []
