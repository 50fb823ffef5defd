import sys

import pytest

from tests.endpoint import completion, eventually, in_turn
from tests.helpers import fill
from tests.pages.screen import labelled, press, shown, table_with


@pytest.fixture
def page(project, endpoint, render, monkeypatch):
    fill(project)
    monkeypatch.setenv("ANNOTATION_ENDPOINT", endpoint.url)
    return lambda: render("assist", project)


def test_without_an_allowed_endpoint_nothing_can_be_sent(page, monkeypatch):
    monkeypatch.delenv("ANNOTATION_ENDPOINT")
    test = page()
    assert "No endpoint is allowed" in shown(test)
    assert not test.text_input


def test_a_judge_cannot_open_the_page(project, page, render):
    assert shown(render("assist", project, project.invite("ann"))) == "This page is for a project's leads."


def test_a_click_confirms_only_the_number_that_was_shown(project, page):
    test = labelled(page().text_input, "Model").input("m").run()
    fill(project, first=2)
    press(test, "Send 10 pairs")
    eventually(lambda: not project.assist_job().active)
    assert project.assist_job().pairs == 10


def test_a_click_sends_nothing_under_a_prompt_that_was_not_shown(project, page):
    test = labelled(page().text_input, "Model").input("m").run()
    project.configure(guidelines="Be harsh.")
    assert "Nothing was sent" in shown(press(test, "Send 10 pairs"))
    assert project.assist_job() is None


def test_an_archived_project_offers_no_job(project, page):
    project.configure(archived=True)
    assert "no model can label it" in shown(page())


def test_failures_are_listed_with_what_came_back(project, endpoint, page):
    endpoint.answer = in_turn(completion("Hm."))
    project.assist(project.plan_assist("m"))
    test = page()
    assert "some pairs got no label" in shown(test)
    assert set(table_with(test, "detail")["detail"]) == {"Hm."}


def test_the_last_job_links_to_the_report_on_its_own_model(project, page):
    project.assist(project.plan_assist("large"))
    project.assist(project.plan_assist("small", limit=1))
    (link,) = (each.proto.body for each in page().get("html") if "See how well" in each.proto.body)
    assert 'href="agreement?' in link and "view=model&amp;model=small%40" in link


def test_a_prompt_is_saved_only_if_it_can_work(project, page):
    test = page()
    labelled(test.text_area, "Template").input("Grade it.")
    assert "needs {scale}" in shown(press(test, "Save the prompt"))
    labelled(test.text_area, "Template").input("Grade it. {scale}")
    press(test, "Save the prompt")
    assert project.prompt_template() == "Grade it. {scale}"


def test_a_lead_scores_the_pool_with_a_listed_cross_encoder_and_no_other(project, page, cross_encoder):
    test = page()
    assert labelled(test.selectbox, "Cross-encoder").options == [str(cross_encoder)]
    assert project.scoring_job() is None
    press(test, "Score 10 pairs")
    eventually(lambda: not project.scoring_job().active)
    assert "The scoring has finished. 10 of 10 scored." in shown(page())
    fill(project, queries=1, first=2)
    assert labelled(page().button, "Score 5 pairs")


def test_without_the_extra_the_page_says_how_to_get_it(page, monkeypatch):
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    assert 'pip install ".[cross-encoder]"' in shown(page())
