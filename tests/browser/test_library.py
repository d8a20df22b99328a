"""Uploading, importing and erasing lose nothing without a word."""

import json

from playwright.async_api import expect

from tests.browser.actions import alert, button, pick_files, sign_in, upload, visit
from tests.support.files import pdf
from tests.support.lowered_limits import limit_uploads


def sources(page):
    return page.get_by_role("list", name="Sources").get_by_role("listitem")


async def remove(page, name):
    await button(page, f"Remove {name}").click()
    await button(page.get_by_role("alertdialog"), "Remove").click()
    await expect(sources(page).filter(has_text=name)).to_have_count(0)


async def test_a_file_with_the_name_of_a_source_is_asked_about(page, host):
    await sign_in(page, await host())
    await visit(page, "Library")
    dialog = page.get_by_role("alertdialog")
    await upload(page, [("contract.txt", b"Acme pays 10.")])
    await expect(sources(page)).to_have_count(1)

    await upload(page, [("contract.txt", b"Bolt pays 200.")])
    await button(dialog, "Keep both").click()
    await expect(alert(page)).to_contain_text("Kept as contract (2).txt.")
    await expect(sources(page)).to_contain_text(["14 B", "13 B"])

    await upload(page, [("contract.txt", b"Bolt pays 3,000.")])
    await button(dialog, "Replace contract (2).txt").click()
    await expect(alert(page)).to_contain_text("Replaced 1 file.")
    await expect(sources(page)).to_contain_text(["16 B", "13 B"])

    await upload(page, [("contract.txt", b"Corvo.")])
    await button(dialog, "Close").click()
    await expect(alert(page)).to_contain_text("Skipped contract.txt: the library already has")
    await expect(sources(page)).to_contain_text(["16 B", "13 B"])


async def test_skipped_files_stay_listed_and_unlocking_sends_only_the_locked(
    page, host, monkeypatch
):
    limit_uploads(monkeypatch, 50_000)
    await sign_in(page, await host())
    await visit(page, "Library")
    locked = [(f"{name}.pdf", pdf(f"About {name}.", password="s3same")) for name in ("oak", "elm")]
    damaged = ("part.jsonl", b'{"title": "Part", "text": "Otters."}\n{broken\n')
    unknown = [(f"tool-{number}.exe", b"MZ") for number in range(21)]
    files = [("huge.txt", b"x" * 50_000), ("note.txt", b"A note."), *locked, damaged, *unknown]
    await upload(page, files)
    await expect(alert(page)).to_contain_text("Read in part: part.jsonl")
    await expect(alert(page)).to_contain_text("Skipped tool-20.exe")

    await remove(page, "note.txt")
    await remove(page, "elm.pdf")
    for password, said in (("wrong", "the one given is wrong"), ("s3same", "Added 3 files.")):
        await page.get_by_label("Password of the locked files").fill(password)
        await button(page, "Unlock").click()
        await expect(alert(page)).to_contain_text(said)
    await expect(button(page, "Unlock")).to_be_hidden()

    await page.reload()
    await expect(sources(page)).to_have_count(24)
    await expect(sources(page).first).to_contain_text("oak.pdf")
    await button(page, "Skipped or read in part (23)").click()
    await expect(sources(page).first).to_contain_text("Skipped: it is larger than an upload may be")


async def test_an_import_names_a_conflict_and_erasing_names_the_grids(page, host):
    await sign_in(page, await host())
    await visit(page, "Memory")
    for carrier in ("Lumo", "Brightwater"):
        line = json.dumps({"kind": "fact", "text": f"Our carrier is {carrier}"})
        await pick_files(page, "Import", [("memory.jsonl", line.encode())])
    await expect(page.get_by_role("dialog")).to_contain_text("Yours: “Our carrier is Lumo”")
    await page.keyboard.press("Escape")
    await visit(page, "Settings")
    await button(page, "Erase…").click()
    await expect(page.get_by_role("alertdialog")).to_contain_text("corrected in your grids")
