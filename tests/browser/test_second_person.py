"""Each page, used while someone else changes what it shows."""

import json

import pytest
from playwright.sync_api import expect

from tests.browser.harness import choose, click, go, settle
from tests.helpers import fill


@pytest.fixture
def open_page(project, server, visit):
    def opened(title):
        page = visit(server.link())
        go(page, title)
        return page

    return opened


def open_view(page, name):
    page.get_by_role("radio", name=name, exact=True).click()
    settle(page)


def field(page, label):
    return page.get_by_role("textbox", name=label)


def test_settings_are_saved_again_and_again_and_only_where_they_were_edited(project, open_page):
    page = open_page("Settings")
    for number, text in enumerate(("Be fair.", "Be fair. Be quick.", ""), 1):
        field(page, "Guidelines").fill(text)
        project.configure(practice=number, name=f"study {number}")
        click(page, "Save settings")
        expect(page.get_by_text("Saved. Judges get")).to_be_visible()
        now = project.settings
        assert (now.guidelines, now.practice, now.name) == (text, number, f"study {number}")
        expect(field(page, "Name")).to_have_value(now.name)
        expect(page.get_by_role("combobox", name="Project")).to_have_value(now.name)


@pytest.mark.slow
def test_the_overlap_stays_when_the_number_of_judges_changes(project, open_page):
    project.configure(judges_per_pair=2, overlap=0.2)
    page = open_page("Settings")
    open_view(page, "Judges")
    page.get_by_role("slider", name="Share of pairs").press("ArrowRight")
    expect(page.get_by_text("21%")).to_be_visible()
    page.get_by_role("spinbutton", name="Judges per pair").fill("3")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Share of pairs that get 3")).to_be_visible()
    click(page, "Save settings")
    expect(page.get_by_text("Saved. Judges get")).to_be_visible()
    assert (project.settings.judges_per_pair, project.settings.overlap) == (3, 0.21)


@pytest.mark.slow
def test_guidelines_that_a_lead_has_not_seen_are_not_replaced(project, open_page):
    page = open_page("Settings")
    field(page, "Guidelines").fill("Mine.")
    for theirs in ("Theirs.", "Theirs, again."):
        project.configure(guidelines=theirs)
        page.get_by_role("button", name="Save settings").dblclick()
        expect(page.get_by_text(theirs)).to_be_visible()
        expect(page.get_by_text("Nothing was saved")).to_be_visible()
        expect(field(page, "Guidelines")).to_have_value("Mine.")
        assert project.settings.guidelines == theirs
        settle(page)
        click(page, "Keep mine")
    click(page, "Save settings")
    expect(page.get_by_text("Saved. Judges get")).to_be_visible()
    assert project.settings.guidelines == "Mine."

    project.configure(guidelines="Final.")
    field(page, "Guidelines").fill("Mine, again.")
    page.keyboard.press("Tab")
    click(page, "Use theirs")
    expect(field(page, "Guidelines")).to_have_value("Final.")


def test_a_restart_keeps_what_was_typed_and_replaces_nothing_unseen(project, server, open_page):
    page = open_page("Settings")
    project.configure(guidelines="Seen.")
    click(page, "Save settings")
    expect(field(page, "Guidelines")).to_have_value("Seen.")
    field(page, "Guidelines").fill("Mine.")
    page.keyboard.press("Tab")
    settle(page)
    server.kill()
    project.configure(guidelines="Theirs.")
    server.start()
    page.wait_for_selector('[data-test-connection-state="CONNECTED"]')
    click(page, "Save settings")
    expect(page.get_by_text("Theirs.")).to_be_visible()
    expect(field(page, "Guidelines")).to_have_value("Mine.")


@pytest.mark.slow
def test_a_new_scale_that_a_first_label_has_ruled_out_is_not_called_saved(project, open_page):
    pairs = fill(project)
    page = open_page("Settings")
    open_view(page, "Scale")
    choose(page, "Start from a preset", "Binary, 0–1")
    project.record("ann", *pairs[0], 3)
    click(page, "Save settings")
    expect(page.get_by_text("Labels have been given on this scale")).to_be_visible()


@pytest.mark.slow
def test_a_smaller_scale_drops_the_meanings_of_renamed_grades(project, open_page):
    page = open_page("Settings")
    open_view(page, "Scale")
    page.get_by_role("spinbutton", name="Number of grades").fill("2")
    page.keyboard.press("Enter")
    settle(page)
    page.get_by_role("textbox", name="Grade 1", exact=True).fill("Would buy")
    click(page, "Save settings")
    expect(page.get_by_text("Saved.")).to_be_visible()
    kept, renamed = project.settings.scale.grades
    assert kept.description and (renamed.name, renamed.description) == ("Would buy", "")


@pytest.mark.slow
def test_asking_for_more_judges_says_what_becomes_of_the_scores(project, open_page):
    project.record("ann", *fill(project)[0], 3)
    page = open_page("Settings")
    open_view(page, "Judges")
    warning = page.get_by_text("scores turn into ranges")
    expect(warning).to_have_count(0)
    page.get_by_role("spinbutton", name="Judges per pair").fill("2")
    page.keyboard.press("Enter")
    expect(warning).to_be_visible()


@pytest.mark.slow
def test_a_prompt_is_saved_twice_and_never_over_an_unseen_one(project, open_page):
    fill(project)
    page = open_page("Assistant")
    page.get_by_text("Edit the prompt").click()
    for text in ("One {scale}", "Two {scale}"):
        field(page, "Template").fill(text)
        click(page, "Save the prompt")
        expect(page.get_by_text("The prompt is saved.")).to_be_visible()
        assert project.prompt_template() == text
    project.set_prompt_template("Theirs {scale}")
    field(page, "Template").fill("Three {scale}")
    click(page, "Save the prompt")
    expect(page.get_by_text("Theirs {scale}")).to_be_visible()
    expect(field(page, "Template")).to_have_value("Three {scale}")
    assert project.prompt_template() == "Theirs {scale}"


@pytest.mark.slow
def test_the_picker_opens_the_project_that_was_picked_and_carries_no_typing_over(
    workspace, project, open_page
):
    other = workspace.create_project("other")
    page = open_page("Settings")
    for number, picked in enumerate((project, other, project)):
        field(page, "Guidelines").fill("Not for the next project.")
        workspace.create_project(f"newer {number}")
        choose(page, "Project", picked.name)
        expect(field(page, "Name")).to_have_value(picked.name)
        open_view(page, "Judges")
        page.get_by_role("spinbutton", name="Practice pairs").fill(str(number + 1))
        open_view(page, "General")
        click(page, "Save settings")
        expect(page.get_by_text("Saved. Judges get")).to_be_visible()
        assert (picked.settings.practice, picked.settings.guidelines) == (number + 1, "")


@pytest.mark.slow
def test_a_new_project_gets_what_was_typed(workspace, open_page):
    page = open_page("New project")
    page.get_by_text("More settings").click()
    field(page, "Guidelines").fill("Be fair.")
    workspace.create_project("other")
    field(page, "Name").fill("mine")
    click(page, "Create project")
    expect(page.get_by_text("Created mine.")).to_be_visible()
    assert workspace.project("mine").settings.guidelines == "Be fair."


@pytest.mark.slow
def test_a_download_names_the_index_that_is_typed_and_the_snapshot_that_was_chosen(project, open_page):
    pairs = fill(project)
    project.record("ann", *pairs[0], 3)
    project.take_snapshot("a&b")
    page = open_page("Review")
    page.get_by_text("Snapshots").click()
    settle(page)
    project.record("ann", *pairs[1], 2)
    project.take_snapshot("later")
    page.get_by_role("link", name="Export a snapshot").click()
    expect(page.get_by_role("combobox", name="Labels")).to_have_value("Snapshot: a&b")
    page.get_by_role("combobox", name="Format").fill("Elastic")
    page.keyboard.press("Enter")
    for index in ("shop", "shop-2"):
        field(page, "Elasticsearch index").fill(index)
        project.take_snapshot(index)
        with page.expect_download() as started:
            page.get_by_role("link", name="Download").click()
        (request,) = json.loads(started.value.path().read_text())["requests"]
        assert [rating["_index"] for rating in request["ratings"]] == [index]
        settle(page)


@pytest.mark.slow
def test_the_clicked_decision_opens_and_stays_open_while_others_decide(project, open_page):
    pairs = fill(project)
    project.decide(*pairs[0], 1)
    page = open_page("Review")
    page.get_by_text("Decisions").click()
    settle(page)
    project.decide(*pairs[1], 2)
    page.get_by_role("link", name="passage q0-d0").click()
    expect(page.get_by_text("Query q0, passage q0-d0")).to_be_visible()
    settle(page)
    project.decide(*pairs[2], 2)
    field(page, "Why").fill("Checked.")
    click(page, "Save decision")
    expect(page.get_by_text("The decision is saved.")).to_be_visible()
    assert project.decisions().dropna(subset="note")["doc_id"].tolist() == ["q0-d0"]

    project.decide(*pairs[0], 3, by="other")
    click(page, "Save decision")
    expect(page.get_by_text("Press the button again to replace their decision.")).to_be_in_viewport()
    expect(page.get_by_role("button", name="Save decision")).to_be_in_viewport()


@pytest.mark.slow
def test_the_trace_stays_on_its_pair_while_people_judge(project, open_page):
    pairs = fill(project)
    project.record("ann", "q1", "q1-d3", 1)
    page = open_page("Review")
    page.get_by_text("Trace").click()
    settle(page)
    for pair in pairs[:7]:
        project.record("bo", *pair, 2)
    page.get_by_role("link", name="passage q1-d3").click()
    expect(page.get_by_text("Query q1, passage q1-d3")).to_be_visible()


@pytest.mark.slow
def test_a_click_changes_the_run_that_was_on_screen_or_none(project, open_page):
    fill(project)
    project.import_data(runs={name: {"q0": {"q0-d0": 1.0}} for name in ("a", "b")})
    page = open_page("Data")
    open_view(page, "Runs")
    choose(page, "Run", "b")
    page.get_by_role("spinbutton", name="Depth").fill("3")
    project.import_data(runs={"c": {"q0": {"no-text": 1.0}}})
    click(page, "Set depth")
    expect(page.get_by_text("b is pooled to depth 3.")).to_be_visible()
    page.get_by_role("button", name="Remove").click()
    project.remove_run("b")
    click(page, "Remove the run")
    assert project.runs()["name"].tolist() == ["a", "c"]


@pytest.mark.slow
def test_a_choice_on_agreement_outlasts_new_judges(project, open_page):
    pairs = fill(project)
    for grade, pair in enumerate(pairs[:4]):
        for judge in ("bo", "cy"):
            project.record(judge, *pair, grade)
    page = open_page("Agreement")
    choose(page, "Leave a judge out", "cy")
    project.record("ann", *pairs[0], 3)
    click(page, "Leave out")
    expect(page.get_by_text("cy is left out.")).to_be_visible()


@pytest.mark.slow
def test_team_acts_on_the_chosen_person_and_never_turns_a_click_into_its_opposite(project, open_page):
    project.invite("bo")
    page = open_page("Team")
    choose(page, "Manage a person", "bo")
    project.invite("ann")
    click(page, "Make lead")
    expect(page.get_by_text("bo is now a lead.")).to_be_visible()
    project.set_role("bo", "judge")
    click(page, "Make judge")
    assert project.team()["role"].tolist() == ["judge", "judge"]


def test_a_double_click_does_the_work_once_and_shows_its_result(workspace, project, server, visit):
    page = visit(project.invite("lee", "lead", server.url))
    go(page, "Team")
    for name in ("ann", "bo", "cy"):
        field(page, "Invite someone").fill(name)
        page.get_by_role("button", name="Make a link").dblclick()
        settle(page)
        expect(page.get_by_text(f"Send this link to {name}.")).to_be_visible()
    go(page, "New project")
    field(page, "Name").fill("mine")
    page.get_by_role("button", name="Create project").dblclick()
    expect(page.get_by_role("combobox", name="Project")).to_have_value("mine")
    assert workspace.project("mine").team()["role"].tolist() == ["lead"]
    go(page, "New project")
    file = {"name": "faq.csv", "mimeType": "text/csv", "buffer": b"query,passage\nwhy,so\n"}
    page.locator("input[type=file]").set_input_files(file)
    expect(page.get_by_text("Would add")).to_be_visible()
    page.get_by_role("button", name="Create project").dblclick(delay=60)
    expect(page.get_by_text("Created faq. Added 1 query")).to_be_visible()
    assert workspace.projects() == ["study", "mine", "faq"]
