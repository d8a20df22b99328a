import sqlite3
from contextlib import closing

import pytest

from planlearn.text.words import coverage, terms

TEXTS = {
    "zh.txt": "供应商的合同每年自动续期，年费为三万元。猫在北京办公室。",
    "ja.txt": "担当者は東京のデータセンターにいます。契約はiPhoneで更新されます。",
    "ko.txt": "계약은 매년 자동으로 갱신됩니다.",
    "ar.txt": "تُدفع الرُّسوم للشركة في القاهرة عام ٢٠٢٤ بعد الإشعار.",
}


@pytest.mark.parametrize(
    ("query", "name"),
    [
        ("合同的年费是多少？", "zh.txt"),
        ("猫", "zh.txt"),
        ("東京", "ja.txt"),
        ("ﾃﾞｰﾀ", "ja.txt"),
        ("iphone", "ja.txt"),
        ("계약 갱신", "ko.txt"),
        ("رسوم؟", "ar.txt"),
        ("الشركة", "ar.txt"),
        ("اشعار", "ar.txt"),
        ("2024", "ar.txt"),
    ],
)
async def test_words_are_found_without_spaces_articles_or_vowels(user, folder, query, name):
    await user.add([folder(TEXTS)])
    assert [hit.passage.text for hit in await user.search(query, 5)] == [TEXTS[name]]


def test_terms_agree_with_the_index():
    assert coverage(terms("北京办公室"), terms(TEXTS["zh.txt"])) == 1
    assert coverage(terms("上海仓库"), terms(TEXTS["zh.txt"])) == 0
    assert terms("رسوم شركة") <= terms(TEXTS["ar.txt"])


async def test_removed_text_can_be_purged_from_the_index(user, folder, home):
    await user.add([folder(TEXTS)])
    await user.library.remove("zh.txt")
    with closing(sqlite3.connect(home / "planlearn.db", isolation_level=None)) as db:
        db.execute("PRAGMA secure_delete = ON")
        db.execute("INSERT INTO passage_index (passage_index, rank) VALUES ('integrity-check', 1)")
        db.execute("INSERT INTO passage_index (passage_index) VALUES ('optimize')")
        db.execute("CREATE VIRTUAL TABLE temp.words USING fts5vocab(main, passage_index, row)")
        indexed = {term for (term,) in db.execute("SELECT term FROM words")}
    assert "東京" in indexed
    assert indexed.isdisjoint({"合同", "猫"})
