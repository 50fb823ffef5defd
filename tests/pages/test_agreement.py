import pytest

from tests.helpers import fill, shown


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
    page.selectbox("agreement.leave_out").select("ann").run()
    next(button for button in page.button if button.label == "Count again").click().run()
    assert len(project.qrels()) == 1
