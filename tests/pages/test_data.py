import io
import re

import pytest

from annotation import Kind
from annotation.web.data.examples import EXAMPLES
from tests.formats.inputs import workbook
from tests.helpers import fill
from tests.pages.screen import labelled, open_view, press, shown, table_with


def send(page, name, text):
    labelled(page.file_uploader, "Drop").set_value([(name, text.encode(), "text/plain")]).run()


def test_unknown_columns_and_labels_are_mapped_before_anything_is_imported(render, project):
    page = render("data", project)
    send(page, "**a**.csv", "query,Inhalt,label\nwhy so,because,Exact\nwhy so,no idea,0\n")
    labelled(page.selectbox, "Contents").set_value("labels").run()
    assert "holds the passage?" in shown(page) and "--column" not in shown(page)
    labelled(page.selectbox, "Column 2").set_value("passage").run()
    assert "Say which grade each one means" in shown(page)
    assert "Import" not in [button.label for button in page.button]
    labelled(page.selectbox, "Grade for value 2").set_value(3).run()
    labelled(page.text_input, "Judge's name").set_value("ann").run()
    assert "Would add 1 query, 2 passages, 2 pairs and 2 labels." in shown(page)
    assert project.status().pairs == 0
    labelled(page.button, "Import").click().run()
    assert "Added 1 query" in shown(page)
    assert sorted(project.judgments()[["judge", "label"]].values.tolist()) == [["ann", 0], ["ann", 3]]


def test_a_header_of_unknown_names_is_not_imported_as_a_pair(render, project):
    page = render("data", project)
    send(page, "a.csv", "Frage;Antwort\nwer da;ich hier\n")
    labelled(page.selectbox, "Header row").set_value(1).run()
    labelled(page.selectbox, "Column 1").set_value("query")
    labelled(page.selectbox, "Column 2").set_value("passage").run()
    assert "Would add 1 query, 1 passage and 1 pair." in shown(page)


def test_a_faulty_upload_shows_its_line_and_offers_no_import(render, project):
    page = render("data", project)
    send(page, "queries.csv", "id,query\n1,a\n1,b\n")
    assert 'queries.csv, line 3: query_id "1" has a different text' in shown(page)
    assert "Import" not in [button.label for button in page.button]


def test_a_run_is_pooled_deeper_and_removed(render, project):
    fill(project, 1, 1)
    project.import_data(runs={"dense": {"q0": {"q0-d0": 2, "gone": 1}}}, depth=1)
    page = open_view(render("data", project), "Runs")
    labelled(page.number_input, "Depth").set_value(2)
    labelled(page.button, "Set depth").click().run()
    assert table_with(page, "Passage id").values.tolist() == [["query q0", "q0", "gone"]]
    labelled(page.button, "Remove the run").click().run()
    assert (project.status().runs, project.status().pairs) == (0, 1)


def test_replacing_a_run_is_offered_once_there_is_one(render, project):
    page = render("data", project)
    send(page, "dense.txt", "q0 Q0 d0 1 2.0 dense\n")
    assert not any("Replace" in box.label for box in page.checkbox)
    labelled(page.button, "Import").click().run()
    assert "See what to do next" in shown(page)
    send(page, "dense.txt", "q0 Q0 d1 1 2.0 dense\n")
    labelled(page.checkbox, "Replace runs of the same name").check().run()
    labelled(page.button, "Import").click().run()
    assert project.results("dense", "q0")["doc_id"].tolist() == ["d1"]


def test_a_known_run_name_is_refused_without_advice_for_the_command_line(render, project):
    project.import_data(runs={"dense": {"q0": {"d0": 1}}})
    page = render("data", project)
    send(page, "dense.txt", "q0 Q0 d1 1 2.0 dense\n")
    assert_is_refused_in_plain_words(page, '"dense"')


def test_missing_text_is_reported_without_advice_for_the_command_line(render, project):
    project.import_data(runs={"dense": {"q0": {"d0": 1}}})
    page = open_view(render("data", project), "Runs")
    assert_is_refused_in_plain_words(press(page, "Make a BM25 run"), "text")
    send(open_view(page, "Import"), "other.txt", "q0 Q0 d1 1 2.0 other\n")
    assert "Would add" in shown(page) and "--" not in shown(page)


def assert_is_refused_in_plain_words(page, cause):
    _, sign, error = shown(page).partition("✕")
    assert sign and cause in error.splitlines()[0]
    assert not re.search(r"--|\w=|annotation ", error.splitlines()[0])


def send_bytes(page, name, content):
    assert not labelled(page.file_uploader, "Drop").set_value([(name, content, "text/plain")]).run().exception


def test_two_sheets_of_a_workbook_are_imported_together_and_a_third_is_left(render, project):
    book = workbook(
        Questions=[["query_id", "query"], ["q1", "red apple"]],
        Products=[["doc_id", "text"], ["a", "Apple pie"], ["b", "Plum jam"]],
        Remarks=[["Ask Bo about the jam"]],
    )
    page = render("data", project)
    send_bytes(page, "book.xlsx", book)
    assert labelled(page.multiselect, "Sheets").value == ["Questions", "Products"]
    assert "Would add 1 query and 2 passages." in shown(page)
    labelled(page.multiselect, "Sheets").set_value([]).run()
    assert "Choose the sheets" in shown(page) and "Import" not in [button.label for button in page.button]


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx"])
def test_the_header_row_is_picked_below_a_title(render, project, name):
    rows = [["Testfragen im Mai"], [], ["Frage", "Treffer"], ["wer da", "ich hier"], ["wo", "dort"]]
    page = render("data", project)
    send_bytes(page, name, workbook(A=rows) if "xlsx" in name else "\n".join(map(";".join, rows)).encode())
    labelled(page.selectbox, "Header row").set_value(3).run()
    labelled(page.selectbox, "Contents").set_value("pairs").run()
    labelled(page.selectbox, "Column 1").set_value("query")
    labelled(page.selectbox, "Column 2").set_value("passage").run()
    assert "Would add 2 queries, 2 passages and 2 pairs." in shown(page)


@pytest.mark.parametrize("scale", ["binary", "graded"])
def test_the_examples_are_recognised_and_fit_together(render, workspace, scale):
    page = render("data", workspace.create_project("new", scale=scale))
    assert "The project is empty" in shown(page)
    files = [(each.name, "\n".join(each.lines).encode(), "text/plain") for each in EXAMPLES]
    labelled(page.file_uploader, "Drop").set_value(files).run()
    assert {box.value for box in page.selectbox if box.label == "Contents"} == set(Kind)
    assert "Would add 2 queries, 3 passages, 2 runs" in shown(page)


def test_an_archive_is_recognised_and_opens_as_a_new_project(render, workspace, project):
    fill(project)
    project.export(archive := io.BytesIO(), "archive")
    page = render("data", project)
    send_bytes(page, "study.zip", archive.getvalue())
    assert 'an archive of the whole project "study"' in shown(page)
    labelled(page.button, "Open as a new project").click().run()
    assert workspace.project("study 2").status().pairs == 10


def test_the_preview_shows_pairs_and_labels_and_the_import_is_listed_and_undone(render, project):
    page = render("data", project, project.invite("mia", "lead", "http://127.0.0.1:8501"))
    send(page, "labels.csv", "query,passage,judge,label\nwhy so,because,ann,3\nwhy so,no idea,ann,0\n")
    assert re.search(r"What judges will see\s+Query\s+why so\s+Passage\s+because", shown(page))
    assert re.search(r"3 Answers fully\s+ann\s+1\s+0\s+0\s+1", shown(page))
    press(page, "Import")
    assert "Import 1 · mia" in shown(open_view(page, "Past imports")) and "labels.csv (labels)" in shown(page)


def test_an_upload_outlasts_another_view_and_follows_a_new_scale(render, project):
    page = render("data", project)
    send(page, "labels.csv", "query,passage,label\nwhy,so,3\n")
    project.configure(scale="binary")
    open_view(open_view(page, "Queries"), "Import")
    assert "Say which grade each one means" in shown(page)
