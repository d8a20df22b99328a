import json

import pytest

from planlearn import Agent
from tests.support.commands import cli_json
from tests.support.files import pdf


@pytest.mark.parametrize(
    ("name", "content", "title", "locator"),
    [
        ("a.md", "# Corvo\n```\n# not a heading\n```\n## Fees\nThe levy is due.", "Corvo", "Fees"),
        ("a.md", "---\ntitle: Corvo\n---\nFees\n----\nThe levy is due.", "Corvo", "Fees"),
        ("a.adoc", "= Corvo\n\n== Fees\n\n=== Late\nThe levy is due.", "Corvo", "Fees > Late"),
        (
            "a.txt",
            "Corvo\r\n\r\n" + "Filler goes here.\r\n" * 60 + "The levy is due.",
            "Corvo",
            "line 63",
        ),
        (
            "a.html",
            "<title>Corvo</title><nav>levy</nav><h2>Fees</h2><p>The <b>levy</b> is due.",
            "Corvo",
            "Fees",
        ),
        ("a.pdf", pdf("Corvo", "The levy is due."), "a", "page 2"),
        (
            "a.jsonl",
            "\n" + json.dumps({"title": "Corvo", "text": "The levy is due."}),
            "Corvo",
            "line 2",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) and value.startswith("a.") else "",
)
def test_a_quote_has_its_title_and_place(folder, model, name, content, title, locator):
    model.replies["Reading"] = {"answer": "due"}
    run = Agent().ask("What is the levy for Corvo?", sources=[folder({name: content})])
    (citation,) = run.citations
    assert (citation.source, citation.title, citation.locator) == (name, title, locator)
    assert citation.quote == "The levy is due."


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("The café levy is €5 – naïve.", "utf-8-sig"),
        ("The café levy is €5 – naïve.", "utf-16"),
        ("The café levy is €5 – naïve.", "utf-16-le"),
        ("The café levy is €5 – naïve.", "cp1252"),
        (
            "levy 契約は毎年自動的に更新されます。料金は三万円です。担当者は東京にいます。",
            "shift_jis",
        ),
        ("levy 契約は毎年更新されます。", "iso2022_jp"),
        ("levy 合同每年自动续期。年费为三万元，负责人在北京办公室工作。", "gbk"),
        ("levy Договор продлевается ежегодно. Плата составляет три тысячи рублей.", "cp1251"),
        ("The levy: opłata wynosi trzy tysiące złotych i jest płatna później.", "cp1250"),
        ("The levy: sözleşme her yıl yenilenir ve ücret peşin ödenir.", "cp1254"),
        ("The levy on tea is £5.", "cp1252"),
        ("The levy: Die Kündigung ist für größere Mengen möglich.", "mac_roman"),
        ("The levy for José, Søren and Ángel in Málaga is on 5 m³.", "cp1252"),
    ],
)
def test_text_is_read_in_the_encodings_people_use(folder, text, encoding):
    Agent().add(folder({"a.txt": text.encode(encoding)}))
    assert cli_json("search", "levy")[0]["text"] == text


def test_a_page_that_wrongly_declares_utf_16_is_read(sections):
    assert sections("a.html", "<meta charset=utf-16><p>Otters") == {"": "Otters"}


def test_html_keeps_table_rows_together_and_drops_what_is_unseen(folder):
    page = "<script>levy()</script><p hidden>levy</p><table><tr><td><p>Levy</p><td>5 &euro;</table>"
    Agent().add(folder({"a.html": page}))
    assert [hit["text"] for hit in cli_json("search", "levy")] == ["Levy | 5 €"]


def test_bad_files_are_named_and_cost_only_themselves(folder):
    files = {
        "good.md": "Fine.",
        "broken.pdf": b"%PDF-1.4 nonsense",
        "locked.pdf": pdf("secret", password="pw"),
        "empty.txt": "",
        "photo.png": b"\x89PNG",
        "rows.jsonl": '{"title": "A", "text": "Kept."}\n{oops\n',
    }
    added = Agent().add(folder(files))
    reasons = {skip.source: skip.reason for skip in added.skipped}
    assert added.added == 2
    assert "damaged" in reasons["broken.pdf"]
    assert "password" in reasons["locked.pdf"]
    assert "no text" in reasons["empty.txt"]
    assert ".png files are not supported" in reasons["photo.png"]
    assert "line 2" in reasons["rows.jsonl"]


def test_a_file_over_the_limit_is_refused_unread(folder):
    path = folder({"huge.txt": ""}) / "huge.txt"
    with path.open("wb") as file:
        file.truncate(201 * 10**6)
    assert "200 MB" in Agent().add(path).skipped[0].reason


def test_one_stray_byte_does_not_change_a_files_encoding(folder):
    Agent().add(folder({"a.txt": "Müller zahlt 5 € Gebühr.".encode() + b" \xe9"}))
    assert cli_json("search", "zahlt")[0]["text"].startswith("Müller zahlt 5 € Gebühr.")
