"""A text is found by what a person would type for it, through the real FTS5."""

import sqlite3
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from huemap_daemon.storage.tokens import joined_tokens, phrase_of, stored_tokens


def finds(typed, *texts):
    with closing(sqlite3.connect(":memory:")) as db:
        db.execute("CREATE VIRTUAL TABLE words USING fts5(tokens, tokenize = 'ascii')")
        db.execute("INSERT INTO words VALUES (?)", [joined_tokens(map(stored_tokens, texts))])
        found = db.execute("SELECT 1 FROM words WHERE words MATCH ?", [f'"{phrase_of(typed)}"'])
        return bool(found.fetchall())


@pytest.mark.parametrize(
    ("typed", "text"),
    [
        ("cafe", "Cafe\u0301"),
        ("CAFÉ", "cafe"),
        ("lodz", "Łódź"),
        ("strasse", "Straße"),
        ("tromso", "Tromsø"),
        ("aero", "Ærø"),
        ("muller", "Müller"),
        ("mueller", "Mu\u0308ller"),
        ("aarhus", "Århus"),
        ("diyarbakir", "Diyarbakır"),  # noqa: RUF001
        ("istanbul", "İSTANBUL"),
        ("da nang", "Đà Nẵng"),
        ("thorsmork", "Þórsmörk"),
        ("αθηνασ", "Αθήνας"),
        ("елка", "Ёлка"),
        ("محمد", "مُحَمَّد"),
        ("שלום", "שָׁלוֹם"),
        ("हिन्दी", "हिन्दी फ़िल्म"),
        ("北京", "2019年北京旅行"),
        ("京", "北京旅行"),
        ("タワー", "東京ﾀﾜｰの夜景"),
        ("서울", "서울에서"),
        ("ทะเล", "ไปเที่ยวทะเลกัน"),
        ("tokyo", "Ｔｏｋｙｏ旅行"),
        ("42", "DSC00042.jpg"),
        ("img_42", "IMG_0042.JPG"),
        ("cornwall", "Cornwall2019"),
        ("holiday", "BeachHoliday"),
        ("mcdonald", "McDonald"),
        ("obrien", "O’Brien"),
        ("grandma", "Grandma's garden"),
        ("🐶", "my🐶"),
        ("+++", "+++"),
        ("NEAR", "near the sea"),
        ('5"', 'a 5" nail'),
        ("caf", "caf\udce9"),
    ],
)
def test_found(typed, text):
    assert finds(typed, text)


@pytest.mark.parametrize(
    ("typed", "texts"),
    [
        ("北京", ["东京", "北海"]),
        ("北京", ["台北", "京都"]),
        ("カス", ["ガス"]),
        ("कम", ["काम"]),
        ("bei", ["北"]),
        ("corn*", ["Cornwall"]),
        ("beach OR sea", ["beach"]),
        ("golden gate", ["golden", "gate"]),
    ],
)
def test_not_found(typed, texts):
    assert not finds(typed, *texts)


@given(st.text(st.characters() | st.sampled_from("\"'*-^:() \0\udce9"), max_size=12))
def test_any_word_finds_itself(text):
    for word in text.split():
        assert finds(word, word) or not phrase_of(word)
