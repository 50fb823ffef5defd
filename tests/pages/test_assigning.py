from tests.helpers import fill
from tests.pages.screen import labelled, open_view, pick, press, shown, table_with
from tests.pages.test_data_editing import flashed


def test_a_lead_assigns_hands_on_and_takes_back_on_the_team_page(render, project):
    fill(project, 3, 2)
    project.edit_query("q2", tags={"language": "de"})
    for name in ("**ann**", "bo"):
        project.invite(name)
    page = open_view(render("team"), "Assignments")
    assert "Choose a judge" in shown(press(page, "Assign"))
    labelled(page.selectbox, "Judge").select("**ann**")
    labelled(page.multiselect, "Queries").select("q0")
    labelled(page.multiselect, "Tags").select(("language", "de"))
    assert "Assigned 2 queries to **ann**." in flashed(press(page, "Assign"))
    assert "Waiting for **ann**: 4 pairs in 2 queries." in shown(page)
    press(pick(page, "Who takes over", "bo"), "Reassign")
    assert "bo: language=de (1 query), query q0 (q0)" in shown(page)
    labelled(page.multiselect, "What to unassign").select(("language", "de"))
    press(page, "Unassign")
    assert table_with(page, "Assigned to").values.tolist() == [["query q0", "q0", "bo"]]
    project.configure(judges_per_pair=2)
    assert "Too few judges are assigned for 2 pairs in 1 query: query q0 (q0)." in shown(page.run())
    assert "1 query cannot be finished" in shown(open_view(page, "People"))
