from tests.helpers import fill
from tests.pages.screen import labelled, pick, press, shown, table_with


def test_a_lead_assigns_hands_on_and_takes_back_on_the_team_page(render, project):
    fill(project, 3, 2)
    project.edit_query("q2", tags={"language": "de"})
    for name in ("**ann**", "bo"):
        project.invite(name)
    page = render("team")
    assert "Choose a judge" in shown(press(page, "Assign"))
    labelled(page.selectbox, "Judge").select("**ann**")
    labelled(page.multiselect, "Queries").select("q0")
    labelled(page.multiselect, "Tags").select(("language", "de"))
    assert "Assigned 2 queries to **ann**." in shown(press(page, "Assign"))
    assert "Waiting for **ann**: 4 pairs in 2 queries." in shown(page)
    press(pick(page, "Who takes over", "bo"), "Hand on")
    assert "bo: language=de (1 query), 1 query by id" in shown(page)
    labelled(page.multiselect, "What to take back").select(("language", "de"))
    press(page, "Take back")
    assert table_with(page, "Assigned to").values.tolist() == [["q0", "query q0", "bo"]]
    project.configure(judges_per_pair=2)
    assert "Too few judges are assigned for 2 pairs in 1 query: q0." in shown(page.run())
