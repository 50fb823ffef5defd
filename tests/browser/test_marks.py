"""The query's words are marked in the passage, in any script."""

import unicodedata

import pytest

from tests.browser.harness import PAIR, on_screen

pytestmark = pytest.mark.desk

SEOUL = unicodedata.normalize("NFD", "서울")
CASES = [
    ("किताब", "यह किताब है, किताबें नहीं", ["किताब"]),
    ("ভাষা", "বাংলা ভাষা ভেষে", ["ভাষা"]),
    ("மொழி", "தமிழ் மொழி மழை", ["மொழி"]),
    ("ราคาน้ำตาล", "กาแฟใส่น้ำตาลมีราคาสูง", ["น้ำตาล", "ราคา"]),
    ("비밀번호를 서울", f"비밀번호가 {SEOUL}에서", ["비밀번호", SEOUL]),
    ("café the\u0301", "CAFE\u0301 ou thé, cafe", ["CAFE\u0301", "thé"]),
    ("über STRASSE İzmir ΟΔΟΣ", "😀 Über Straße İzmir οδος", ["Über", "Straße", "İzmir", "οδος"]),
    ("iphone ⑴", "iPhone을 新しいｉＰｈｏｎｅを", ["iPhone", "ｉＰｈｏｎｅ"]),
]


def test_the_querys_words_are_marked_in_any_script_and_the_text_is_unchanged(project, server, visit):
    query, text = (" / ".join(case[part] for case in CASES) for part in (0, 1))
    project.import_data(pairs=[{"query": query, "text": text}])
    page = visit(project.invite("ann"))
    on_screen(page)
    passage = page.locator(f"{PAIR} [data-part=passage]")
    assert passage.locator("mark").all_text_contents() == [mark for *_, marks in CASES for mark in marks]
    assert passage.text_content() == text
