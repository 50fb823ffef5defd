import pytest

from annotation import Grade, Scale, paths
from annotation.scale import PRESETS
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
    assert "Give 9 more labels: about 3 minutes of judging, if a label takes 20 seconds." in text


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


def test_a_scale_is_edited_in_place_and_with_labels_only_its_meanings_are(render, project):
    page = render("settings")
    labelled(page.number_input, "Number of grades").set_value(2).run()
    labelled(page.text_input, "Grade 1").set_value(" Useful ")
    press(page, "Save")
    scale = project.settings.scale
    assert (scale.names, scale.relevant_from, scale.level) == (["Irrelevant", "Useful"], 1, "nominal")
    press(pick(page, "Start from a preset", "likert"), "Save")
    assert project.settings.scale == Scale.parse("likert")

    project.record("ann", *fill(project)[0], 4)
    page = render("settings")
    assert not [field for field in page.text_input if field.label.startswith("Grade")]
    labelled(page.text_input, "Meaning of grade 4").set_value("The best.")
    press(pick(page, "Relevant from", 2), "Save")
    assert (project.settings.scale.grades[4].description, project.settings.scale.relevant_from) == (
        "The best.",
        2,
    )


def test_two_leads_edits_of_a_scale_are_never_mixed(render, project):
    page = render("settings")
    project.configure(scale="likert")
    assert labelled(page.run().text_input, "Grade 0").value == "Very poor"
    labelled(page.text_input, "Grade 0").set_value("Mine")
    project.configure(scale="0=Theirs,1=Yes")
    assert any("First choose which version" in each.proto.body for each in press(page, "Save").get("html"))
    assert "0 Theirs" in page.code[0].value and project.settings.scale.names == ["Theirs", "Yes"]
    press(press(page, "Keep mine"), "Save")
    assert project.settings.scale == Scale.of(
        [Grade("Mine", "Of no use for this query."), *PRESETS["likert"].grades[1:]]
    )


@pytest.mark.parametrize("name", LEAD_PAGES)
def test_each_page_works_with_a_custom_scale_of_two_grades(render, workspace, name):
    project = workspace.create_project("two", "0=No,1=Yes", judges_per_pair=2)
    pairs = fill(project)
    project.import_data(runs={"a": {query_id: {doc_id: 1.0} for query_id, doc_id in pairs}})
    for number, pair in enumerate(pairs):
        project.record("ann", *pair, number % 2)
        project.record("bo", *pair, number % 3 % 2)
    assert "✕" not in shown(render(name))


def test_a_lead_invites_and_manages_people_on_the_team_page(render, project):
    page = render("team")
    labelled(page.text_input, "Invite").input("**ann**")
    press(page, "Make a link")
    assert "\nhttp://127.0.0.1:8501/sign-in/" in shown(page) and "The team has 1 member" in shown(page)
    labelled(page.selectbox, "Manage a person").select("**ann**").run()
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
    page = pick(render("team", link=project.invite("lee", "lead")), "Manage a person", "lead")
    assert {button.label for button in page.button} == {"Make a link", "Leave labels out"}
    pick(page, "Manage a person", "lee")
    assert {each.label for each in page.button if each.disabled} == {
        "Make judge",
        "Make viewer",
        "Sign out everywhere",
        "Remove",
    }
    labelled(page.checkbox, "This is me").check().run()
    assert "You are signed out" in shown(press(page, "Remove"))
