import sqlite3
from contextlib import closing

import pytest

from planlearn import Memory
from planlearn.text.words import coverage, terms
from tests.support.commands import cli, cli_json

TEXTS = {
    "zh.txt": "供应商的合同每年自动续期，年费为三万元。猫在北京办公室。",
    "ja.txt": "担当者は東京のデータセンターにいます。契約はiPhoneで更新されます。",
    "ko.txt": "계약은 매년 자동으로 갱신됩니다.",
    "th.txt": "สัญญาจะต่ออายุโดยอัตโนมัติทุกปี ค่าธรรมเนียมรายปีคือสามหมื่นบาท",
    "km.txt": "កិច្ចសន្យានេះនឹងបន្តដោយស្វ័យប្រវត្តិ។",
    "ar.txt": "تُدفع الرُّسوم للشركة في القاهرة عام ٢٠٢٤ بعد الإشعار.",
}
QUERIES = {
    "合同的年费是多少？": "zh.txt",
    "猫": "zh.txt",
    "東京": "ja.txt",
    "ﾃﾞｰﾀ": "ja.txt",
    "iphone": "ja.txt",
    "계약 갱신": "ko.txt",
    "ค่าธรรมเนียมเท่าไร": "th.txt",
    "កិច្ចសន្យា": "km.txt",
    "رسوم؟": "ar.txt",
    "الشركة": "ar.txt",
    "اشعار": "ar.txt",
    "2024": "ar.txt",
}


@pytest.fixture(autouse=True)
def by_words_alone(environment, monkeypatch, tmp_path):
    monkeypatch.setenv("PLANLEARN_EMBEDDER", str(tmp_path))  # There is no model in it.


def test_words_are_found_without_spaces_articles_or_vowels(folder):
    cli("add", folder(TEXTS))
    found = {query: [hit["text"] for hit in cli_json("search", query)] for query in QUERIES}
    assert found == {query: [TEXTS[name]] for query, name in QUERIES.items()}


@pytest.mark.parametrize(
    ("fact", "question"),
    [
        ("ผู้ขนส่งของเราคือบริษัทสยาม", "ใครคือผู้ขนส่งของเรา"),
        ("हमारा वाहक सूर्या है।", "हमारा वाहक कौन है?"),
        ("Наш перевозчик — Вектор", "Кто наш перевозчик?"),
    ],
)
def test_a_fact_in_any_script_is_recalled_by_its_words(fact, question):
    for text in (fact, "Our office is in Ayr"):
        Memory().add(text, kind="fact")
    assert [one.text for one in Memory().recall(question)] == [fact]


def test_terms_agree_with_the_index():
    assert coverage(terms("北京办公室"), terms(TEXTS["zh.txt"])) == 1
    assert coverage(terms("上海仓库"), terms(TEXTS["zh.txt"])) == 0
    assert coverage(terms("ค่าธรรมเนียม"), terms(TEXTS["th.txt"])) == 1
    assert terms("رسوم شركة") <= terms(TEXTS["ar.txt"])


def test_removed_text_can_be_purged_from_the_index(folder, home):
    cli("add", folder(TEXTS))
    cli("sources", "remove", "zh.txt")
    with closing(sqlite3.connect(home / "planlearn.db", isolation_level=None)) as db:
        db.execute("PRAGMA secure_delete = ON")
        db.execute("INSERT INTO passage_index (passage_index, rank) VALUES ('integrity-check', 1)")
        db.execute("INSERT INTO passage_index (passage_index) VALUES ('optimize')")
        db.execute("CREATE VIRTUAL TABLE temp.words USING fts5vocab(main, passage_index, row)")
        indexed = {term for (term,) in db.execute("SELECT term FROM words")}
    assert "東京" in indexed
    assert indexed.isdisjoint({"合同", "猫"})
