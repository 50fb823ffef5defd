from tests.helpers import fill, judge_all
from tests.pages.screen import labelled, open_view, press, shown


def flashed(page):
    """What the app shows above the page after an action."""
    return page.session_state["widgets.flash.top"]


def test_an_edit_asks_about_labels_and_shows_what_another_lead_saved(render, project):
    fill(project, 1, 2)
    judge_all(project, "ann")
    page = open_view(render("data", project), "Queries")
    press(page, "Edit")
    labelled(page.text_area, "Text").set_value("**mine**")
    assert "labels still" in shown(press(page, "Save the query")).partition("✕")[2]
    project.edit_query("q0", text="theirs", labels_hold=True)
    assert "First choose which version" in shown(press(page, "Save the query"))
    press(page, "Keep mine")
    page.radio[0].set_value(page.radio[0].options[1])
    assert "Only labels for this wording count" in flashed(press(page, "Save the query"))
    assert (project.query("q0").text, project.qrels().empty) == ("**mine**", True)

    assert 'Retired query "q0"' in flashed(press(page, "Retire"))
    assert 'Restored query "q0"' in flashed(press(page, "Restore"))
    labelled(page.text_input, "New query").set_value("fresh")
    assert 'Added query "fresh"' in shown(press(page, "Add the query"))


def test_passages_are_paged_searched_and_retired(render, project):
    fill(project, 1, 20)
    page = open_view(render("data", project), "Passages")
    assert "q0-d19" not in shown(page) and "q0-d19" in shown(press(page, "Next"))
    labelled(page.text_input, "Search the passages").set_value("D7").run()
    assert 'Retired passage "q0-d7"' in flashed(press(page, "Retire"))
    assert project.status().pairs == 19


def test_an_address_opens_a_query_that_is_not_on_its_page(render, project):
    fill(project, 20, 1)
    page = render("data", project)
    page.query_params.update(view="queries", query="q19", page="nonsense")
    assert labelled(page.run().text_area, "Text").value == "query q19"
