"""What a folder on disk gives to the library, and what it keeps."""

import shutil

import pytest

from tests.support.commands import cli
from tests.support.files import pdf
from tests.support.other_versions import upgrade_readers
from tests.support.uploading import upload

LOCKED = pdf("Pines grow.", password="s3same")
KEY = f"-----BEGIN PRIVATE KEY-----\n{'Fictional0' * 6}\n-----END PRIVATE KEY-----"


async def read(user):
    return [one.source for one in await user.library.sources() if one.state == "read"]


def on_disk(home, word):
    return any(word in path.read_bytes().lower() for path in home.rglob("*") if path.is_file())


@pytest.mark.parametrize(("emptied", "kept"), [(".", "3 documents"), ("drive", "2 documents")])
async def test_a_folder_that_is_empty_for_a_moment_keeps_its_documents(
    user, folder, notices, emptied, kept
):
    files = {"a.md": "Otters.", "drive/b.md": "Herons.", "drive/deep/c.md": "Pines."}
    await user.add([root := folder(files)])
    before, place = await user.library.sources(), (root / emptied).resolve()
    shutil.rmtree(place)
    place.mkdir()
    (place / "ends.ics").write_text("BEGIN:VCALENDAR")  # As a watched grid goes on writing.
    for paths in ([], [root]):
        added = await user.add(paths)
        assert (added.removed, added.away) == (0, [str(place)])
    assert f"{place} is empty" in notices[0] and kept in notices[0]
    (place / "ends.ics").unlink()
    folder(files)
    assert (await user.add([])).unchanged == 3
    assert await user.library.sources() == before


async def test_an_emptied_folder_is_dropped_on_request_and_can_be_filled_again(user, folder):
    await user.add([root := folder({"a.md": "Otters.", "sub/b.md": "Herons."})])
    (root / "sub/b.md").unlink()
    await user.library.remove(str(root / "sub"))
    assert ((await user.add([])).away, await read(user)) == ([], ["a.md"])
    await user.add([folder({"sub/b.md": "Egrets."})])
    assert await read(user) == ["a.md", "sub/b.md"]


async def test_a_moved_file_stays_the_same_source_and_a_deleted_subfolder_leaves(user, folder):
    root = folder({"inbox/a.md": "Otters.", "done/b.md": "Herons.", "old/c.md": "Pines."})
    await user.add([root])
    before = await user.library.named(["inbox/a.md"])
    (root / "inbox/a.md").rename(root / "done/zanzibar.md")
    shutil.rmtree(root / "old")
    assert (await user.add([])).removed == 1
    assert await read(user) == ["done/b.md", "done/zanzibar.md"]
    assert [hit.passage.source_id for hit in await user.search("zanzibar", 1)] == before


async def test_keys_and_credentials_are_named_as_skipped_unless_added_by_name(user, folder, home):
    secrets = {
        "credentials.json": '{"user": "zanzibar"}',
        "secrets.yaml": "database: zanzibar",
        "passwords.txt": "zanzibar",
        "Chrome Passwords.csv": "a,b\nzanzibar,1",
        "logins.csv": '"url","username","password"\nzanzibar,a,b',
        "github-recovery-codes.txt": "zanzibar",
        "db_credentials.txt": "zanzibar",
        "passwords.md": "zanzibar",
        "secrets.py": "A = 'zanzibar'",
        "settings.py": "DB_PASSWORD = 'zanzibar'",
        "config.yaml": "db:\n  password: zanzibar",
        "app.toml": "url = 'postgres://zanzibar:pw@db'",
        "deploy.yml": "name: zanzibar\ndb_password: hunter22",
        "notes.md": f"The key of zanzibar:\n{KEY}",
        "handover.pdf": pdf(f"Zanzibar uses ghp_{'a1' * 18} here."),
    }
    documents = {
        "trade-secrets.txt": "Trade secrets stay confidential. Password: ask the 2 owners.",
        "password policy.md": "A key file begins with -----BEGIN PRIVATE KEY-----.",
        "Trade secrets.pdf": pdf("They stay confidential."),
        "reset_password.py": "password = input('Yours?')",
        "readme.md": "Connect to postgres://ann:example@localhost.",
        "saved.html": f"<script src='maps?key=AIza{'x1' * 18}'></script><p>Our office.",
        "settings.yaml": "password: ${DB_PASSWORD_2}\nport: 5432",
    }
    added = await user.add([root := folder(secrets | documents)])
    assert {one.source for one in added.skipped if "key or a password" in one.reason} == {*secrets}
    assert await read(user) == sorted(documents) and not on_disk(home, b"zanzibar")
    await user.add([root / "secrets.yaml"])
    await user.add([root])
    assert "secrets.yaml" in await read(user)


@pytest.mark.usefixtures("database")
async def test_what_was_removed_stays_out_until_it_is_added_by_name(user, folder):
    root = folder({"a.md": "Otters.", "b.md": "Herons.", "c.md": "Pines.", "old/d.md": "Egrets."})
    await user.add([root, root / "c.md"])
    for name in ("a.md", "c.md", str(root / "old")):
        await user.library.remove(name)
    (root / "a.md").unlink()
    await user.add([])
    added = await user.add([folder({"a.md": "Otters, again.", "old/e.md": "New."})])
    assert await read(user) == ["b.md"]
    assert [one.source for one in added.skipped] == ["a.md", "c.md", "old"]
    await user.add([root / "a.md", root / "old"])
    await user.add([root])
    assert await read(user) == ["a.md", "b.md", "old/d.md", "old/e.md"]


async def test_a_removed_or_deleted_files_text_is_in_no_file_of_the_home(user, folder, home):
    root = folder({"a.md": "About zanzibar.", "b.md": "About xylophon.", "c.md": "Stays."})
    await user.add([root])
    await user.library.remove("a.md")
    assert on_disk(home, b"xylophon") and not on_disk(home, b"zanzibar")
    (root / "b.md").unlink()
    await user.add([])
    assert not on_disk(home, b"xylophon")


async def test_files_of_one_name_are_cited_with_the_folders_that_tell_them_apart(user, folder):
    root = folder({f"years/{year}/terms.txt": f"The fee in {year}." for year in (2024, 2025)})
    await user.add([root / "years/2024"])
    assert await read(user) == ["terms.txt"]
    await user.add([root / "years/2025/terms.txt"])
    assert await read(user) == ["2024/terms.txt", "2025/terms.txt"]
    await user.add([root])
    await user.add([root / "years/2024"])
    assert await read(user) == ["years/2024/terms.txt", "years/2025/terms.txt"]


@pytest.mark.usefixtures("database")
async def test_a_new_reader_reads_everything_again_and_old_citations_still_open(
    user, client, folder, monkeypatch
):
    root = folder({"own/a.md": "Otters swim.", "team/b.md": "Herons wade."})
    await user.add([root / "own"])
    await user.app.shared.add([root / "team"])
    files = {"corvo.md": "# Corvo\nThe annual fee is €84,000.", "locked.pdf": LOCKED}
    await upload(client, files, password="s3same")
    (cited,) = (await user.ask("What is the annual fee for Corvo?")).citations
    before = await user.library.sources()
    upgrade_readers(monkeypatch, lambda name, text: text.upper() if name.endswith(".md") else text)
    assert [(await user.add([])).added for _ in range(2)] == [3, 0]
    assert [one.id for one in await user.library.sources()] == [one.id for one in before]
    found = [(await user.search(word, 1))[0].passage.text for word in ("otters", "herons", "pines")]
    assert found == ["OTTERS SWIM.", "HERONS WADE.", "Pines grow."]
    assert "ANNUAL FEE" in (await user.search("corvo", 1))[0].passage.text
    assert (await user.library.text(cited.version))[cited.start : cited.end] == cited.quote


def test_a_file_that_was_read_in_part_is_not_called_skipped(folder):
    root = folder({"a.jsonl": '{"title": "A", "text": "Otters."}\n{broken\n', "b.pdf": LOCKED})
    said = cli("add", root).stdout
    assert "Read in part: a.jsonl" in said and "Skipped b.pdf" in said and "--password" in said
    assert "(read in part: " in " ".join(cli("sources", "list").stdout.split())
