import html
import re
from urllib.parse import parse_qsl

import pytest

from annotation.web import desk
from annotation.web.review import pair_list
from tests.helpers import fill
from tests.pages.screen import labelled, open_view, pick, press, shown, table_with


@pytest.fixture
def view(project, render, monkeypatch):
    monkeypatch.setattr(desk, "show", lambda project, mode: None)  # It runs in a browser only.
    return lambda name: open_view(render("review", project), name)


def links(page):
    found = (re.findall(r'href="\?([^"]*)"><bdi>(.*?)</bdi>', each.proto.body) for each in page.get("html"))
    return {html.unescape(words): html.unescape(href) for some in found for href, words in some}


def follow(page, words):
    page.query_params = dict(parse_qsl(links(page)[words]))
    assert not page.run().exception
    return page


def search(page, words):
    assert not labelled(page.text_input, "Search").input(words).run().exception
    return list(links(page))


def test_empty_views_say_so(view):
    assert "No pair has been decided" in shown(view("Decisions"))
    assert "Nothing has been judged" in shown(view("Trace"))
    page = view("Snapshots")
    labelled(page.text_input, "Name").input("v1")
    press(page, "Take snapshot")
    assert "no labels to keep" in shown(page)


def test_a_traced_pair_can_be_made_gold_and_that_undone(project, view):
    pair = fill(project)[1]
    project.record("ann", *pair, 1)
    page = view("Trace")
    follow(page, f"passage {pair[1]}")
    labelled(page.selectbox, "Grade").select(3)
    labelled(page.checkbox, "Gold").check()
    labelled(page.text_area, "Evidence").input("passage\nabsent")
    assert '"absent" is not in the passage' in shown(press(page, "Save decision"))
    labelled(page.text_area, "Evidence").input("passage\nd1")
    press(page, "Save decision")
    assert project.decisions()[["kind", "label"]].values.tolist() == [["gold", 3]]
    assert table_with(page, "Status")["Evidence"].iloc[-1] == "passage … d1"
    assert labelled(page.text_area, "Evidence").value == "passage\nd1"
    assert table_with(page, "Status")["Status"].tolist() == ["overruled", "counts"]
    press(page, "Undo decision")
    assert project.qrels()["relevance"].tolist() == [1]


@pytest.mark.parametrize("few", [0, 100], ids=["in the database", "in memory"])
@pytest.mark.parametrize("name", ["Decisions", "Trace"])
def test_pairs_are_found_by_the_words_or_id_of_their_query_or_passage(project, view, monkeypatch, name, few):
    monkeypatch.setattr(pair_list, "_FEW_PASSAGES", few)
    texts = {
        "d1": ("late order", "Refunds take <b>five</b> days."),
        "d2": ("opening hours", "Die Straße ist zu: it\u2019s closed."),
    }
    project.import_data(
        pairs=[
            {"query_id": f"q-{doc_id}", "query": query, "doc_id": doc_id, "passage": passage}
            for doc_id, (query, passage) in texts.items()
        ]
    )
    project.decide("q-d1", "d1", 3, gold=True)
    project.exclude("q-d2", "d2")
    page, (first, second) = view(name), (passage for _, passage in texts.values())
    assert search(page, "ORDER late") == search(page, "days refund") == search(page, "q-d1") == [first]
    assert search(page, "q-d1 D1") == [first]
    assert search(page, "late refund") == [first] * bool(few), "Only in memory may the two share the words."
    assert search(page, "it's") == [second]
    assert search(page, "nowhere") == [] and "No pair matches" in shown(page)
    assert search(page, "strasse") == [second] and "opening hours" in shown(page)
    assert labelled(follow(page, second).button, "Undo decision")
    assert list(links(follow(page, *links(page)))) == [second], "The way back keeps the search."


def test_the_database_finds_a_passage_whose_id_differs_in_a_later_corpus(project, monkeypatch):
    monkeypatch.setattr(pair_list, "_FEW_PASSAGES", 0)
    for corpus, passage in {"old": "Refunds take a week.", "new": "Refunds take a day."}.items():
        row = {"query_id": "q", "query": "when", "doc_id": "d", "passage": passage, "label": 1}
        project.import_data(labels=[row], corpus=corpus)
    found = [
        pair_list.matching(project, project.traceable(), word)["doc_id"].tolist() for word in ("week", "day")
    ]
    assert found == [[project.doc_id("d", "old")], [project.doc_id("d", "new")]] and found[0] != found[1]


def test_a_long_list_has_pages_and_the_open_pair_stays_while_others_decide(project, view):
    pairs = fill(project, 3, 10)
    for pair in pairs[:14]:
        project.decide(*pair, 1)
    page = follow(view("Decisions"), "Next")
    assert "Pairs 11 to 14 of 14" in shown(page)
    follow(page, "passage q0-d0")
    project.decide(*pairs[29], 2)
    labelled(page.text_input, "Why").input("Checked.")
    press(page, "Save decision")
    assert project.decisions().dropna(subset="note")["doc_id"].tolist() == ["q0-d0"]


def test_a_trace_shows_a_snapshots_labels_and_offers_no_decision(project, view):
    pair = fill(project)[0]
    project.record("ann", *pair, 1)
    project.take_snapshot("v1")
    project.record("ann", *pair, 3)
    page = view("Trace")
    assert "ann: 3" in shown(page) and "ann: 1" in shown(pick(page, "As of", "v1"))
    assert table_with(follow(page, "passage q0-d0"), "Status")["Label"].tolist() == [1] and not page.button


def test_a_link_to_a_pair_that_is_not_there_says_so(project, view):
    fill(project)
    page = view("Trace")
    page.query_params.update(query="q0", passage="gone")
    assert '"gone"' in shown(page.run()) and not page.exception
