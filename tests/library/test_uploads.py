"""Which source an uploaded file is."""

import pytest

from planlearn import formats
from planlearn.library import intake
from planlearn.progress import silent
from tests.support.files import pdf

ACME = "Acme supplies crates. The annual fee is €10, and the notice period is 90 days."
BOLT = "Bolt ships freight for €20 a year."


async def upload(user, files, **options):
    sent = [(name, one if isinstance(one, bytes) else one.encode()) for name, one in files.items()]
    return await user.library.upload(sent, silent, **options)


async def ids(user):
    return {one.source: one.id for one in await user.library.sources() if one.state == "read"}


@pytest.mark.usefixtures("database")
async def test_a_namesake_is_asked_about_kept_beside_it_or_said_to_replace_it(user):
    await upload(user, {"contract.txt": ACME})
    asked = await upload(user, {"new.txt": "New.", "contract.txt": BOLT}, same_name="ask")
    assert [(one.position, one.namesakes) for one in asked.undecided] == [(1, ["contract.txt"])]
    assert (await user.search("crates", 1))[0].passage.text == ACME
    kept = await upload(user, {"contract.txt": BOLT}, same_name="keep")
    assert (kept.renamed, kept.replaced) == (["contract (2).txt"], [])
    again = await upload(user, {"contract.txt": BOLT}, same_name="ask")
    assert (again.unchanged, again.undecided) == (1, [])
    assert list(await ids(user)) == ["contract (2).txt", "contract.txt", "new.txt"]
    replacing = await upload(user, {"contract.txt": "Other."}, same_name="replace")
    assert replacing.replaced == ["contract.txt"]


async def test_no_source_is_replaced_unless_the_upload_names_it_and_says_so(user):
    await upload(user, {"acme/contract.txt": ACME})
    before, twin = await ids(user), ACME.replace("Acme", "Bolt")
    for name in ("contract.txt", "acme/contract.txt"):
        sent = await upload(user, {name: twin})
        assert (sent.added, sent.undecided[0].namesakes) == (0, ["acme/contract.txt"])
        assert "same_name=replace" in sent.skipped[0].reason
    assert (await upload(user, {"contract.txt": twin}, same_name="replace")).replaced == []
    assert await user.library.uploaded(before["acme/contract.txt"]) == ACME.encode()
    changed = await upload(user, {"acme/contract.txt": f"{ACME} Cut."}, same_name="replace")
    assert changed.replaced == ["acme/contract.txt"] and before.items() < (await ids(user)).items()


async def test_an_upload_that_a_new_version_screens_out_keeps_its_bytes_and_its_id(
    user, monkeypatch
):
    page = f"<script src='maps?key=AIza{'x1' * 18}'></script><p>Otters swim."
    with monkeypatch.context() as earlier:
        earlier.setattr(intake, "is_secret", lambda *_: False)
        await upload(user, {"app/secrets.yaml": "a: zanzibar", "app/page.html": page})
    before = await ids(user)
    monkeypatch.setattr(formats, "VERSION", formats.VERSION + 1)
    await user.add([])
    assert list(await ids(user)) == ["app/page.html"]
    (withheld,) = [one for one in await user.library.sources() if one.state == "skipped"]
    assert await user.library.uploaded(withheld.id) == b"a: zanzibar"
    await upload(user, {"secrets.yaml": "a: zanzibar"})
    assert await ids(user) == before


async def test_a_file_that_could_be_either_of_two_replaces_neither(user):
    await upload(user, {"2024/terms.txt": ACME, "2025/terms.txt": f"{ACME} Raised."})
    asked = await upload(user, {"terms.txt": f"{ACME} Cut."}, same_name="ask")
    assert asked.undecided[0].namesakes == ["2024/terms.txt", "2025/terms.txt"]
    assert (await upload(user, {"terms.txt": f"{ACME} Cut."})).replaced == []


@pytest.mark.parametrize("name", ["deals/acme.txt", "acme.txt"])
async def test_a_document_that_is_removed_and_uploaded_again_is_the_same_source(user, name):
    await upload(user, {"deals/acme.txt": ACME})
    before = await ids(user)
    await user.library.remove("deals/acme.txt")
    assert await user.library.sources() == []
    await upload(user, {name: ACME})
    assert await ids(user) == before


@pytest.mark.usefixtures("database")
async def test_each_skipped_file_is_kept_with_its_reason_until_it_is_read(user):
    locked = pdf("Pines grow.", password="s3same")
    await upload(user, {"a.pdf": pdf("Otters.")})
    files = {"x.exe": "MZ", "a.pdf": locked, "app/secrets.yaml": "a: b"}
    sent = await upload(user, files, too_large=["film.mov"], same_name="replace")
    assert [(one.position, one.source) for one in sent.locked] == [(1, "a.pdf")]
    listed = [(one.source, one.reason) for one in await user.library.sources() if one.reason]
    assert listed == sorted((one.source, one.reason) for one in sent.skipped) and len(listed) == 4
    before = await ids(user)
    await upload(user, {"a.pdf": locked}, password="s3same", same_name="replace")
    assert [one.source for one in await user.library.sources()].count("a.pdf") == 1
    assert await ids(user) == before != {}


async def test_neither_the_example_nor_a_twin_in_one_upload_replaces_a_file(user):
    await user.library.upload([("about.md", b"Mine."), ("about.md", b"Mine too.")], silent)
    await user.add_example()
    assert (await user.add_example()).added == 0
    assert [hit.passage.text for hit in await user.search("mine", 2)] == ["Mine.", "Mine too."]
