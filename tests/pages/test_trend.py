from tests.helpers import judge_all
from tests.pages.screen import changing_buttons, follow, open_view, pick, press, shown, table_with
from tests.series import add_night, alike, grade


def test_a_series_opens_on_its_newest_run_and_any_point_shows_what_moved(project, render):
    for day, docs in {2: "abc", 1: "cab", 3: "abd"}.items():
        add_night(project, day, alike(docs))
        judge_all(project, "ann", grade)
    add_night(project, 4, alike("bea"), {"b": "product b, described anew"})
    judge_all(project, "ann", grade)

    overview = shown(render("overview", project))
    assert "site-4 is worse than site-3" in overview and project.trend("site").sentence in overview
    page = render("evaluate", project)
    assert "site-4 is worse than site-3" in shown(open_view(page, "Compare runs"))

    open_view(page, "Trend")
    assert table_with(page, "Changes")["Run"].tolist() == ["site-4", "site-3", "site-2", "site-1"]
    assert "worse than site-3" in shown(page)
    follow(page, "query q0")
    for words in ("Moved up from rank 2", "Text changed", "+ New", "− Lost", "Moved down"):
        assert words in shown(page)
    follow(page, "← Back to the list")
    assert "site-2 is better than site-1" in shown(pick(page, "Run", "site-2"))
    press(page, "Pin as the baseline")
    assert project.pinned_baseline("site") == "site-2"
    assert "none before it" in shown(pick(page, "Run", "site-1"))

    viewer = open_view(render("evaluate", project, project.invite("mia", "viewer")), "Trend")
    assert "pinned baseline is site-2" in shown(viewer) and not changing_buttons(viewer)
    press(open_view(render("evaluate", project), "Trend"), "Clear the baseline")
    assert project.pinned_baseline("site") is None
