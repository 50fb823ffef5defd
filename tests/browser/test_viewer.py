import pytest
from playwright.sync_api import expect

from tests.browser.harness import go
from tests.runs import add_run, label


@pytest.mark.slow
def test_a_lead_who_is_made_a_viewer_changes_nothing_from_the_page_that_was_open(
    project, server, visit, tmp_path
):
    add_run(project, "one", "abc")
    add_run(project, "two", "xyz", depth=0)
    label(project, "q2", b=3)
    page = visit(project.invite("lee", "lead", server.url))
    go(page, "Evaluate")
    page.get_by_role("link", name="two (not pooled)").click()
    button = page.get_by_role("button", name="Pool its top")
    expect(button).to_be_visible()
    page.route("**/api/signed-in", lambda route: route.abort())  # So that the click comes before the news.
    project.set_role("lee", "viewer")
    button.click()
    page.unroute("**/api/signed-in")
    expect(page.get_by_test_id("stSidebarNav").get_by_role("link")).to_have_count(2)
    go(page, "Evaluate")
    page.get_by_role("link", name="two (not pooled)").click()
    expect(page.get_by_text("This run is not pooled")).to_be_visible()
    expect(button).to_have_count(0)
    assert project.runs()["depth"].tolist() == [3, 0]
    page.go_back()
    page.get_by_text("More measures, and downloads").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="CSV", exact=True).click()
    assert download.value.path().read_text().startswith("run,measure")

    with page.expect_download() as download:
        page.get_by_role("link", name="Download the report").click()
    download.value.save_as(file := tmp_path / download.value.suggested_filename)
    asked = []
    opened = page.context.new_page()
    opened.on("request", lambda request: asked.append(request.url))
    opened.goto(file.as_uri())
    expect(opened.locator(".verdict").first).to_have_css("display", "flex")  # The policy admits its style.
    assert asked == [file.as_uri()]
