import pytest

from annotation.web.data.examples import EXAMPLES
from tests.pages.screen import labelled, pick, press, shown
from tests.pages.test_data import send


@pytest.fixture
def page(render, monkeypatch):
    monkeypatch.setattr("streamlit.switch_page", lambda page: None)
    return render("new_project")


def can_create(page):
    return "Create project" in [button.label for button in page.button]


def test_a_file_gives_the_name_the_scale_and_the_data(workspace, page):
    workspace.create_project("shop")
    send(
        page,
        "shop.csv",
        "query,passage,label\nlamp,LED lamp,Exact\nlamp,bulb,Partial\nlamp,sofa,Irrelevant\n",
    )
    assert "Would add 1 query, 3 passages, 3 pairs and 3 labels." in shown(page)
    assert workspace.projects() == ["shop"]
    press(page, "Create")
    made = workspace.project("shop 2")
    assert made.settings.scale.names == ["Irrelevant", "Partial", "Exact"]
    assert made.qrels()["relevance"].sort_values().tolist() == [0, 1, 2]


def test_files_of_every_kind_make_one_project_under_the_name_that_was_typed(workspace, page):
    labelled(page.text_input, "Name").input("mine").run()
    files = [(each.name, "\n".join(each.lines).encode(), "text/plain") for each in EXAMPLES]
    labelled(page.file_uploader, "Drop").set_value(files).run()
    labelled(page.number_input, "Pool depth").set_value(1)
    press(page, "Create")
    made = workspace.project("mine")
    assert (made.runs()["depth"].tolist(), len(made.settings.scale), len(made.imports())) == ([1, 1], 2, 1)


def test_a_question_is_asked_and_a_faulty_file_makes_no_project(workspace, page):
    send(page, "queries.csv", "id,query\n1,a\n1,b\n")
    assert "queries.csv, line 3" in shown(page) and not can_create(page)
    send(page, "qrels.csv", "qid,pid\n1,a\n")
    assert not can_create(page) and workspace.projects() == []
    press(pick(page, "Answer", "Every listed pair is relevant"), "Create")
    assert workspace.project("qrels").qrels()["relevance"].tolist() == [1]


def test_an_edited_scale_stays_when_labels_arrive(workspace, page):
    labelled(page.text_input, "Grade 3").set_value("Perfect").run()
    send(page, "labels.csv", "query,passage,label\nwhy,so,1\n")
    press(page, "Create")
    scale = workspace.project().settings.scale
    assert (scale.names, scale.relevant_from) == (["Irrelevant", "Related", "Answers in part", "Perfect"], 2)


def test_an_empty_project_proposes_a_fifth_for_a_team_and_explains_a_bad_scale(workspace, page):
    labelled(page.text_input, "Name").input("faq")
    labelled(page.number_input, "Judges per pair").set_value(2)
    labelled(page.number_input, "Number of grades").set_value(5).run()
    assert "Grade 4 of the scale needs a name" in shown(page) and not can_create(page)
    labelled(page.number_input, "Number of grades").set_value(2).run()
    labelled(page.text_input, "Meaning of grade 1").input("It does.")
    press(page, "Create")
    made = workspace.project("faq").settings
    assert (made.judges_per_pair, made.overlap) == (2, 0.2)
    assert (made.scale.relevant_from, made.scale.grades[1].description) == (1, "It does.")
