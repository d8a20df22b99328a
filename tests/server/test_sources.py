from tests.server.test_grids import ended, make
from tests.support.files import pdf

TASK = "What is the annual fee for Corvo?"


async def upload(client, same_name="replace", **files):
    parts = [("files", (name, text.encode())) for name, text in files.items()]
    data = {"same_name": same_name} if same_name else {}
    return (await client.post("/api/v1/sources", files=parts, data=data)).json()


async def test_uploads_are_read_replaced_chosen_and_removed(client):
    added = await upload(
        client, **{"../../corvo.md": "# Corvo\nThe annual fee is €84,000.", "x.exe": "MZ"}
    )
    assert (added["added"], [skip["source"] for skip in added["skipped"]]) == (1, ["x.exe"])
    assert (await upload(client, **{"corvo.md": "# Corvo\nThe annual fee is €84,000."}))[
        "unchanged"
    ] == 1
    await upload(client, **{"corvo.md": "# Corvo\nThe annual fee is €58,200."})
    run = await client.ask(TASK, sources=["corvo.md"])
    assert run["short_answer"] == "€58,200"
    assert (await client.ask(TASK, sources=["about.md"]))["status"] == "unanswered"
    (source_id,) = run["options"]["source_ids"]
    assert (await client.delete(f"/api/v1/sources/{source_id}")).status_code == 204
    assert (await client.json("/api/v1/library"))["sources"] == 11
    assert (await client.json(f"/api/v1/runs/{run['id']}/citations/1"))["before"] == "# Corvo\n"


async def test_a_grid_follows_its_source_through_a_new_version_and_a_removal(client):
    async def fee():
        await client.post(f"{grid}/fill", json={})
        return (await ended(client, grid))["cells"][0]["text"]

    contract = "# Corvo\nThe annual fee is {}, and it is paid by the end of each January."
    await upload(client, **{"deals/corvo.md": contract.format("€84,000")})
    asked = {"questions": ["What is the annual fee for {supplier}?"], "rows": [["Corvo"]]}
    grid = await make(client, sources=["deals/corvo.md"], **asked)
    assert await fee() == "€84,000"
    held = await upload(client, None, **{"corvo.md": contract.format("€58,200")})
    (name,) = held["undecided"][0]["namesakes"]
    assert (held["added"], len(held["skipped"]), await fee()) == (0, 1, "€84,000")
    await upload(client, **{name: contract.format("€58,200")})
    assert await fee() == "€58,200"
    (source,) = [one for one in await client.json("/api/v1/sources") if "corvo" in one["source"]]
    assert "€58,200" in (await client.get(f"/api/v1/sources/{source['id']}/file")).text
    await client.delete(f"/api/v1/sources/{source['id']}")
    assert await fee() is None
    await upload(client, **{"deals/corvo.md": contract.format("€126,500")})
    assert await fee() == "€126,500"


async def test_a_bad_upload_does_not_replace_a_good_one(client):
    await upload(client, **{"corvo.md": "# Corvo\nThe annual fee is €84,000."})
    assert (await upload(client, **{"corvo.md": ""}))["skipped"]
    assert (await client.ask(TASK))["short_answer"] == "€84,000"


async def test_a_caller_can_neither_name_nor_see_a_path_on_the_server(client, user, folder):
    root = folder({"in/a.md": "Added by the operator.", "private.md": "Secret."})
    await user.add([root / "in"])
    assert (await client.submit(TASK, sources=[str(root / "private.md")])).status_code == 422
    assert (await client.post("/api/v1/sources", json={"path": str(root)})).status_code == 422
    listed = await client.get("/api/v1/sources")
    assert "a.md" in listed.text
    assert str(root) not in listed.text


async def test_without_a_built_dashboard_the_api_works_and_the_page_says_how_to_mend_it(
    unbuilt_dashboard, client
):
    assert "install planlearn again" in (await client.get("/")).text
    assert (await client.get("/healthz")).status_code == 200


async def test_an_upload_is_unlocked_by_a_password(client):
    files = [("files", ("a.pdf", pdf("Otters.", password="s3same")))]
    refused = (await client.post("/api/v1/sources", files=files)).json()
    assert "needs a password" in refused["skipped"][0]["reason"]
    opened = await client.post("/api/v1/sources", files=files, data={"password": "s3same"})
    assert opened.json()["added"] == 1


async def test_an_uploaded_table_is_listed_cited_and_removed(client):
    await upload(client, **{"costs.csv": "Team,Cost\nCrew,€5\nDeck,€2\n"})
    (table,) = await client.json("/api/v1/tables")
    assert (table["name"], table["rows"], table["columns"][1]["unit"]) == ("costs", 2, "EUR")
    assert (await client.get("/api/v1/tables", headers={"X-Planlearn-User": "other"})).json() == []
    run = await client.ask("What is the total cost?", sources=["costs.csv"])
    await client.delete(f"/api/v1/sources/{run['options']['source_ids'][0]}")
    assert await client.json("/api/v1/tables") == []
    cited = await client.json(f"/api/v1/runs/{run['id']}/citations/1")
    assert cited["citation"]["table"]["rows"] == [[7]]
