import json
import mailbox
from email.message import EmailMessage

import pytest

from planlearn import Agent, formats
from tests.support.files import archive, pdf


def test_json_is_placed_by_path_and_keeps_its_spellings(sections):
    content = '{"v":1.10,"ports":[{"name":"Malm\\u00f6","quay":{"metres":[90,120]},"ice":true}]}'
    assert sections("a.json", content) == {
        "$": "v: 1.10",
        "$.ports[0]": "name: Malmö\n\nquay.metres: 90, 120\n\nice: true",
    }


def test_json_with_comments_is_read_as_it_stands(sections):
    assert sections("a.json", '// Ports\n{"a": 1}') == {"": '// Ports\n{"a": 1}'}


@pytest.mark.parametrize("name", ["a.json", "a.jsonl"])
def test_an_array_of_titled_texts_is_a_collection(name):
    rows = [{"title": "Otters", "text": "They swim."}, {"title": "Herons", "text": "They wade."}]
    documents = formats.read(name, json.dumps(rows, indent=2).encode()).documents
    assert [{"title": one.title, "text": one.text} for one in documents] == rows


def test_other_json_lines_and_notebooks_are_read(sections):
    assert sections("a.jsonl", '{"port": "Hull"}\n{"port": "Leith"}')["line 2"] == "port: Leith"
    cells = [{"source": "# Sums"}, {"source": ["2 +", " 2"], "outputs": [{"text": ["4\n"]}]}]
    assert sections("a.ipynb", json.dumps({"cells": cells}))["cell 2"] == "2 + 2\n\n4"


async def test_source_code_is_cut_between_lines_and_cited_by_them(user, folder):
    code = "".join(f"\tx{n} := a | b | {n}\n" for n in range(80)) + "func levy() {}\n"
    await user.add([folder({"fees.go": code})])
    passage = (await user.search("levy", 1))[0].passage
    assert (passage.title, passage.header) == ("fees.go", "")
    assert passage.place == f"lines {passage.line}-81"
    assert passage.text == "\n".join(code.splitlines()[passage.line - 1 :])


def mail(subject, body, **options):
    message = EmailMessage()
    message["From"], message["Subject"] = "Zoë <zoe@example.org>", subject
    message["Date"] = "Tue, 04 Mar 2025 09:30:00 +0100"
    message.set_content(body, **options)
    return message


def test_an_email_is_read_with_its_attachments():
    message = mail("Gebühr", "Plain copy.")
    message.add_alternative("<p>契約は<b>更新</b>されます。", subtype="html", charset="iso-2022-jp")
    for name, content in {"a.pdf": pdf("", "Otters."), "b.pdf": b"oops"}.items():
        message.add_attachment(content, "application", "pdf", filename=name)
    message.add_attachment(b"\x89PNG", "image", "png", filename="photo.png")
    message.add_attachment(b"\x89PNG", "image", "png", disposition="inline", cid="<logo>")
    message.add_attachment(mail("Earlier", "Opłata.", charset="iso-8859-2"))
    reading = formats.read("a.eml", message.as_bytes())
    body, attached, forwarded = reading.documents
    assert body.text == (
        "From: Zoë <zoe@example.org>\nDate: 2025-03-04 09:30 +0100\nSubject: Gebühr\n\n"
        "契約は更新されます。"
    )
    assert attached.parts[1].locator == "a.pdf, page 2"
    assert (forwarded.title, forwarded.text[-7:]) == ("Earlier", "Opłata.")
    assert reading.left_out == (
        "b.pdf is left out, as it is damaged, or not a PDF; "
        "photo.png is left out, as .png files are not supported"
    )


@pytest.mark.parametrize(("added", "word"), [("yes", "termination"), ("no", "ter mination")])
def test_flowed_lines_are_joined_as_the_message_says(sections, added, word):
    head = f"Content-Type: text/plain; format=flowed; DelSp={added}\r\n\r\n"
    body = "On ter \r\nmination.\r\n> Said ter \r\n> mination.\r\n-- \r\nAda"
    assert sections("a.eml", head + body) == {"": f"On {word}.\n> Said {word}.\n-- \nAda"}


def test_each_message_of_a_mailbox_is_a_document(tmp_path):
    box = mailbox.mbox(tmp_path / "a.mbox")
    box.add(mail("Otters", "Hello.\n\nFrom Hull they swim."))
    box.add(mail("Herons", "They wait."))
    box.close()
    first, second = formats.read("a.mbox", (tmp_path / "a.mbox").read_bytes()).documents
    assert first.text.endswith("\n\nFrom Hull they swim.")
    assert (second.title, second.parts[0].locator) == ("Herons", "message 2")


async def test_an_archive_gives_its_files_and_tables_and_names_the_rest(user, folder):
    files = {
        "notes/a.pdf": pdf("Cover.", "Otters swim."),
        "more.zip": archive({"fees_1.csv": "Who,n\nAda,1\n", "fees_2.csv": "Who,n\nBen,2\n"}),
        "__MACOSX/._a.pdf": "junk",
        "a.png": "",
        "b.png": "",
        "deploy.txt": "-----BEGIN OPENSSH PRIVATE KEY-----\n" + "fictional" * 9,
    }
    (skip,) = (await user.add([folder({"all.zip": archive(files)})])).skipped
    assert skip.reason.startswith("a.png, b.png are left out, as .png files are not supported; ")
    assert "deploy.txt is left out, as it seems to hold a key or a password" in skip.reason
    passage = (await user.search("otters", 1))[0].passage
    assert (passage.locator, passage.page) == ("notes/a.pdf, page 2", 2)
    assert (await user.tables.query("SELECT sum(n) FROM fees")).result.rows == ((3,),)


def test_archives_inside_archives_have_an_end(folder):
    content = archive({"a.txt": "Otters."})
    for _ in range(6):
        content = archive({"a.zip": content})
    added = Agent().add(folder({"a.zip": content}))
    assert added.added == 0 and "past the limits" in added.skipped[0].reason
