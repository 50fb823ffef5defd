import pytest

from annotation.web import desk
from tests.helpers import fill, shown


@pytest.fixture
def view(project, render, monkeypatch):
    monkeypatch.setattr(desk, "show", lambda project, mode: None)  # It runs in a browser only.
    return lambda name: render("review", project).button_group[0].set_value(name).run()


def press(page, label):
    assert not next(button for button in page.button if button.label == label).click().run().exception


def test_empty_views_say_so(view):
    assert "No pair has been decided" in shown(view("Decisions"))
    assert "Nothing has been judged" in shown(view("Trace"))
    page = view("Snapshots")
    page.text_input[0].input("v1")
    press(page, "Take snapshot")
    assert "no labels to keep" in shown(page)


def test_a_traced_pair_can_be_made_gold_and_that_undone(project, view):
    pair = fill(project)[1]
    project.record("ann", *pair, 1)
    page = view("Trace")
    page.selectbox[1].select(pair[1]).run()
    page.selectbox[3].select(3)
    page.checkbox[0].check()
    press(page, "Save decision")
    assert project.decisions()[["kind", "label"]].values.tolist() == [["gold", 3]]
    assert page.dataframe[0].value["Status"].tolist() == ["overruled", "counts"]
    press(page, "Undo decision")
    assert project.qrels()["relevance"].tolist() == [1]
