import pytest

from annotation import paths
from tests.helpers import fill
from tests.pages.screen import labelled, pick, press, shown

LEAD_PAGES = sorted({path.stem for path in (paths.APP.parent / "pages").glob("*.py")} - {"judge"})


@pytest.mark.parametrize("name", LEAD_PAGES)
def test_each_page_guards_itself_against_a_judge(render, project, name):
    assert shown(render(name, link=project.invite("ann"))) == "This page is for a project's leads."


def test_overview_gives_the_progress_and_the_next_step(render, project):
    assert "Import queries and passages" in shown(render("overview"))
    fill(project)
    project.record("ann", "q0", "q0-d0", 1)
    text = shown(render("overview"))
    assert "1 of 10 pairs judged, across 2 queries." in text
    assert "9 more labels needed" in text


def test_the_new_project_form_proposes_a_fifth_for_a_team_and_explains_a_bad_scale(
    render, workspace, monkeypatch
):
    monkeypatch.setattr("streamlit.switch_page", lambda page: None)
    page = render("new_project")
    labelled(page.text_input, "Name").input("faq")
    labelled(page.radio, "Scale").set_value("custom")
    labelled(page.number_input, "Judges per pair").set_value(2).run()
    labelled(page.text_area, "Grades").input("1=No\n2=Yes")
    press(page, "Create")
    assert "must count 0, 1, 2" in shown(page)
    labelled(page.text_area, "Grades").input("0=No\n1=Partly\n2=Yes: it does")
    press(page, "Create")
    made = workspace.project("faq").settings
    assert (made.judges_per_pair, made.overlap, made.scale.grades[2].description) == (2, 0.2, "it does")


def test_saving_settings_changes_only_what_was_touched(render, project):
    fill(project)
    project.record("ann", "q0", "q0-d0", 1)
    before = project.configure(
        judges_per_pair=3, overlap=0.125, tiebreak=True, gold_rate=0.025, guidelines="Be fair."
    )
    page = render("settings")
    labelled(page.toggle, "Mark").set_value(False)
    labelled(page.toggle, "On a relevant grade").set_value(True)
    press(page, "Save")
    assert vars(project.settings) == vars(before) | {"highlight": False, "ask_evidence": True}


def test_a_lead_invites_and_manages_people_on_the_team_page(render, project):
    page = render("team")
    labelled(page.text_input, "Invite").input("**ann**")
    press(page, "Make a link")
    assert "\nhttp://127.0.0.1:8501/sign-in/" in shown(page)
    labelled(page.selectbox, "Person").select("**ann**").run()
    for label in ("Make lead", "Leave labels out", "Remove"):
        press(page, label)
    assert project.team()[["role", "state", "left_out"]].values.tolist() == [["lead", "removed", True]]


def test_a_name_on_the_team_is_not_given_to_a_newcomer(render, project):
    project.invite("Lee", "lead")
    page = render("team")
    labelled(page.text_input, "Invite").input("lee")
    assert "is on the team already" in shown(press(page, "Make a link"))
    assert project.team()["role"].tolist() == ["lead"]


def test_team_offers_nothing_against_the_owner_and_asks_before_a_lead_shuts_themselves_out(render, project):
    project.record("lead", *fill(project)[0], 1)
    page = pick(render("team", link=project.invite("lee", "lead")), "Person", "lead")
    assert {button.label for button in page.button} == {"Make a link", "Assign", "Leave labels out"}
    pick(page, "Person", "lee")
    assert {each.label for each in page.button if each.disabled} == {
        "Make judge",
        "Make viewer",
        "Sign out everywhere",
        "Remove",
    }
    labelled(page.checkbox, "This is me").check().run()
    assert "You are signed out" in shown(press(page, "Remove"))
