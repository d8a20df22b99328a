"""Which source an uploaded file is."""

import pytest

from planlearn import Agent
from tests.support.files import pdf
from tests.support.other_versions import screen_no_secrets, upgrade_readers
from tests.support.uploading import upload

ACME = "Acme supplies crates. The annual fee is €10, and the notice period is 90 days."
BOLT = "Bolt ships freight for €20 a year."
SOURCES = "/api/v1/sources"


async def ids(client):
    return {
        one["source"]: one["id"] for one in await client.json(SOURCES) if one["state"] == "read"
    }


async def found(client, query, limit):
    hits = await client.json("/api/v1/search", params={"q": query, "limit": limit})
    return [hit["text"] for hit in hits]


async def stored(client, source_id):
    return (await client.get(f"{SOURCES}/{source_id}/file")).content


@pytest.mark.usefixtures("database")
async def test_a_namesake_is_asked_about_kept_beside_it_or_said_to_replace_it(client):
    await upload(client, {"contract.txt": ACME})
    asked = await upload(client, {"new.txt": "New.", "contract.txt": BOLT}, same_name="ask")
    assert [(one["position"], one["namesakes"]) for one in asked["undecided"]] == [
        (1, ["contract.txt"])
    ]
    assert await found(client, "crates", 1) == [ACME]
    kept = await upload(client, {"contract.txt": BOLT}, same_name="keep")
    assert (kept["renamed"], kept["replaced"]) == (["contract (2).txt"], [])
    again = await upload(client, {"contract.txt": BOLT}, same_name="ask")
    assert (again["unchanged"], again["undecided"]) == (1, [])
    assert list(await ids(client)) == ["contract (2).txt", "contract.txt", "new.txt"]
    replacing = await upload(client, {"contract.txt": "Other."}, same_name="replace")
    assert replacing["replaced"] == ["contract.txt"]


async def test_no_source_is_replaced_unless_the_upload_names_it_and_says_so(client):
    await upload(client, {"acme/contract.txt": ACME})
    before, twin = await ids(client), ACME.replace("Acme", "Bolt")
    for name in ("contract.txt", "acme/contract.txt"):
        sent = await upload(client, {name: twin})
        assert (sent["added"], sent["undecided"][0]["namesakes"]) == (0, ["acme/contract.txt"])
        assert "same_name=replace" in sent["skipped"][0]["reason"]
    assert (await upload(client, {"contract.txt": twin}, same_name="replace"))["replaced"] == []
    assert await stored(client, before["acme/contract.txt"]) == ACME.encode()
    changed = await upload(client, {"acme/contract.txt": f"{ACME} Cut."}, same_name="replace")
    assert (
        changed["replaced"] == ["acme/contract.txt"]
        and before.items() < (await ids(client)).items()
    )


async def test_an_upload_that_a_new_version_screens_out_keeps_its_bytes_and_its_id(
    client, monkeypatch
):
    page = f"<script src='maps?key=AIza{'x1' * 18}'></script><p>Otters swim."
    with monkeypatch.context() as earlier:
        screen_no_secrets(earlier)
        await upload(client, {"app/secrets.yaml": "a: zanzibar", "app/page.html": page})
    before = await ids(client)
    upgrade_readers(monkeypatch)
    await Agent().add_async()
    assert list(await ids(client)) == ["app/page.html"]
    (withheld,) = [one for one in await client.json(SOURCES) if one["state"] == "skipped"]
    assert await stored(client, withheld["id"]) == b"a: zanzibar"
    await upload(client, {"secrets.yaml": "a: zanzibar"})
    assert await ids(client) == before


async def test_a_file_that_could_be_either_of_two_replaces_neither(client):
    await upload(client, {"2024/terms.txt": ACME, "2025/terms.txt": f"{ACME} Raised."})
    asked = await upload(client, {"terms.txt": f"{ACME} Cut."}, same_name="ask")
    assert asked["undecided"][0]["namesakes"] == ["2024/terms.txt", "2025/terms.txt"]
    assert (await upload(client, {"terms.txt": f"{ACME} Cut."}))["replaced"] == []


@pytest.mark.parametrize("name", ["deals/acme.txt", "acme.txt"])
async def test_a_document_that_is_removed_and_uploaded_again_is_the_same_source(client, name):
    await upload(client, {"deals/acme.txt": ACME})
    before = await ids(client)
    await client.delete(f"{SOURCES}/{before['deals/acme.txt']}")
    assert await client.json(SOURCES) == []
    await upload(client, {name: ACME})
    assert await ids(client) == before


@pytest.mark.usefixtures("database")
async def test_each_skipped_file_is_kept_with_its_reason_until_it_is_read(client):
    locked = pdf("Pines grow.", password="s3same")
    await upload(client, {"a.pdf": pdf("Otters.")})
    files = {"x.exe": "MZ", "a.pdf": locked, "app/secrets.yaml": "a: b"}
    sent = await upload(client, files, too_large=["film.mov"], same_name="replace")
    assert [(one["position"], one["source"]) for one in sent["locked"]] == [(1, "a.pdf")]
    listed = [(one["source"], one["reason"]) for one in await client.json(SOURCES) if one["reason"]]
    assert (
        listed == sorted((one["source"], one["reason"]) for one in sent["skipped"])
        and len(listed) == 4
    )
    before = await ids(client)
    await upload(client, {"a.pdf": locked}, password="s3same", same_name="replace")
    assert [one["source"] for one in await client.json(SOURCES)].count("a.pdf") == 1
    assert await ids(client) == before != {}


async def test_neither_the_example_nor_a_twin_in_one_upload_replaces_a_file(client):
    await client.post(
        SOURCES, files=[("files", ("about.md", one)) for one in ("Mine.", "Mine too.")]
    )
    await client.post(f"{SOURCES}/example")
    assert (await client.post(f"{SOURCES}/example")).json()["added"] == 0
    assert await found(client, "mine", 2) == ["Mine.", "Mine too."]
