import pytest

from annotation.demo import ensure_demo
from tests.helpers import fill
from tests.pages.screen import labelled, open_view, press, shown, table_with


@pytest.mark.parametrize(
    ("judges", "why"),
    [
        ([], "Judge some pairs"),
        (["ann"], "No pair has labels from two judges"),
        (["ann", "bo"], "Every shared label is the same"),
    ],
)
def test_the_page_says_why_there_is_no_alpha(project, render, judges, why):
    for pair in fill(project):
        for judge in judges:
            project.record(judge, *pair, 1)
    text = shown(render("agreement", project))
    assert "Alpha is undefined" in text and why in text


def test_a_judge_who_was_left_out_can_be_counted_again(project, render):
    project.record("ann", *fill(project)[0], 1)
    project.leave_out("ann")
    page = render("agreement", project)
    labelled(page.selectbox, "Leave a judge").select("ann").run()
    press(page, "Count again")
    assert len(project.qrels()) == 1


def test_queries_go_by_their_text_and_grades_have_their_colour(project, render):
    labels = [
        {"query": "gaming pc", "passage": "a tower", "judge": name, "label": grade}
        for name, grade in (("ann", 0), ("bo", 3))
    ]
    project.import_data(labels=labels)
    page = open_view(render("agreement", project), "Queries")
    assert labelled(page.selectbox, "Disagreements on").options == ["gaming pc"]
    assert table_with(page, "Grades apart")["Query"].tolist() == ["gaming pc"]
    assert any('class="grade top"' in each.proto.body for each in page.get("html"))
    assert "Alpha over time" not in shown(open_view(page, "Statistics"))


@pytest.mark.parametrize(
    ("view", "words"),
    [
        ("Judges", "No judge has a label"),
        ("Grades", "needs pairs that two judges"),
        ("Queries", "needs pairs that two judges"),
        ("Runs", "It needs a run"),
        ("Statistics", "Alpha is undefined"),
        ("Model", "no model labels"),
    ],
)
def test_an_empty_view_says_what_it_needs(project, render, view, words):
    assert words in shown(open_view(render("agreement", project), view))


def test_the_demo_opens_on_its_verdict_and_actions_and_each_finding_is_in_some_view(workspace, render):
    demo = ensure_demo(workspace)
    page, findings = render("agreement", demo), demo.agreement().findings
    first = shown(page)
    assert first.split("\n")[1].endswith(demo.alpha().trust_sentence + "  ")
    assert all(step in first for step in findings.next_steps) and not page.dataframe
    everything = " ".join(
        shown(open_view(page, view)) for view in labelled(page.button_group, "View").options
    )
    said = [*findings.trust, *findings.problems, findings.runs[0], *demo.model_report().findings]
    assert [sentence for sentence in said if sentence not in everything] == []
    assert "These labels cannot answer that" in everything and "Yes." not in everything


def test_the_address_names_the_model_of_the_report(project, render):
    pairs = fill(project)
    rows = [{"query_id": query_id, "doc_id": doc_id, "label": 1} for query_id, doc_id in pairs]
    project.import_data(model_labels=rows, judge="large")
    project.import_data(model_labels=rows[:1], judge="small")
    page = render("agreement", project)
    page.query_params.update(view="model", model="small")
    assert labelled(page.run().selectbox, "Model").value == "small"
    project.remove_model("small")
    assert "The model in this link has no labels" in shown(page.run())
