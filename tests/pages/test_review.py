import pytest

from annotation.web import desk
from tests.helpers import fill
from tests.pages.screen import labelled, open_view, pick, press, shown, table_with


@pytest.fixture
def view(project, render, monkeypatch):
    monkeypatch.setattr(desk, "show", lambda project, mode: None)  # It runs in a browser only.
    return lambda name: open_view(render("review", project), name)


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
    pick(page, "Passage", pair[1])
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
