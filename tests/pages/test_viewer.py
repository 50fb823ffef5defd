from annotation import paths
from tests.pages.screen import changing_buttons, follow, labelled, open_view, shown
from tests.publishing.weeks import HOSTILE, QUERIES, add_week
from tests.runs import add_run, label


def test_a_viewer_sees_results_but_no_other_page_no_button_and_no_name(project, render):
    def as_viewer(page):
        return render(page, link=project.invite("vi", "viewer"))

    assert "no results yet" in shown(as_viewer("evaluate"))
    add_run(project, "one", "abc")
    add_run(project, "two", "xyz", depth=0)
    label(project, "q2", b=3)
    assert follow(render("evaluate", project), "two (not pooled)").button
    page = as_viewer("evaluate")
    for view in labelled(page.button_group, "View").options:
        assert not open_view(page, view).button
    for link in ("one", "two (not pooled)", "q2"):
        assert not follow(open_view(open_view(page, "Estimate"), "All runs"), link).button
    overview = as_viewer("overview")
    assert "pairs judged" in shown(overview) and not overview.button
    assert project.standings().sentence in shown(overview)
    assert "What to do next" not in shown(overview) and not overview.expander
    for file in (paths.APP.parent / "pages").glob("*.py"):
        if file.stem not in ("overview", "evaluate"):
            assert shown(as_viewer(file.stem)).startswith("This page is for a project's")


def test_a_viewer_sees_a_series_verdict_and_trend_but_cannot_pin_or_queue(project, render):
    add_week(project, 1, 0)
    add_week(project, 2, 2)
    project.import_data(labels=[{"query_id": q, "doc_id": "r", "label": 3} for q in QUERIES], judge="ann")
    version, (result,) = project.version(), project.check(HOSTILE, queue=False, remember=False).comparisons
    assert result.statement in shown(render("overview", link=project.invite("vi", "viewer")))
    assert result.sentence in shown(render("overview", link=project.invite("lee", "lead")))
    page = open_view(render("evaluate", link=project.invite("vi")), "Trend")
    assert result.statement in shown(page) and not changing_buttons(page)
    assert project.version().revision == version.revision
