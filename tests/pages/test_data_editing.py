from tests.helpers import fill, judge_all
from tests.pages.screen import labelled, shown


def on_tab(page, tab):
    """`AppTest` forgets the open tab at each run."""
    page.session_state["data.tab"] = tab
    assert not page.run().exception
    return page


def press(page, label, tab="Queries"):
    labelled(page.button, label).click()
    return shown(on_tab(page, tab))


def test_an_edit_asks_about_labels_and_shows_what_another_lead_saved(render, project):
    fill(project, 1, 2)
    judge_all(project, "ann")
    page = on_tab(render("data", project), "Queries")
    press(page, "Edit")
    labelled(page.text_area, "Text").set_value("**mine**")
    assert "Say whether its labels still hold" in press(page, "Save the query")
    project.edit_query("q0", text="theirs", labels_hold=True)
    assert "First choose which version" in press(page, "Save the query")
    press(page, "Keep mine")
    page.radio[0].set_value(page.radio[0].options[1])
    assert "Only labels for this wording count" in press(page, "Save the query")
    assert (project.query("q0").text, project.qrels().empty) == ("**mine**", True)

    assert 'Retired query "q0"' in press(page, "Retire")
    assert 'Restored query "q0"' in press(page, "Restore")
    labelled(page.text_input, "New query").set_value("fresh")
    assert 'Added query "fresh"' in press(page, "Add the query")


def test_passages_are_paged_searched_and_retired(render, project):
    fill(project, 1, 20)
    page = on_tab(render("data", project), "Passages")
    assert "q0-d19" not in shown(page) and "q0-d19" in press(page, "Next", "Passages")
    labelled(page.text_input, "Search the passages").set_value("D7")
    assert 'Retired passage "q0-d7"' in press(on_tab(page, "Passages"), "Retire", "Passages")
    assert project.status().pairs == 19
