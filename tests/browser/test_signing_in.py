"""Getting in, and finding that one is out."""

import pytest
from playwright.sync_api import expect

from tests.browser.harness import PAIR, Server, click, go, label, sign_in, stored, wait_until_saved
from tests.helpers import fill


def test_a_double_click_on_continue_signs_in_over_a_slow_line(project, server, browser):
    fill(project)
    link = project.invite("ann", url=server.url)
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(link)
        slow = {"offline": False, "latency": 400, "downloadThroughput": -1, "uploadThroughput": -1}
        line = context.new_cdp_session(page)
        line.send("Network.enable")
        line.send("Network.emulateNetworkConditions", slow)
        page.evaluate(
            "const b = document.querySelector('button'); b.click(); setTimeout(() => b.click(), 150)"
        )
        page.wait_for_event("framenavigated")
        line.send("Network.emulateNetworkConditions", slow | {"latency": 0})
        expect(page.locator(PAIR)).to_be_visible()


def test_a_signed_out_lead_is_told_and_goes_on_with_what_they_typed(project, server, visit):
    page = visit(project.invite("lee", "lead", server.url))
    go(page, "Settings")
    page.get_by_role("textbox", name="Guidelines").fill("Be fair.")
    project.sign_out("lee")
    page.get_by_role("button", name="Save settings").click()
    expect(page.get_by_text("You are signed out, so nothing")).to_be_visible()
    assert project.settings.guidelines == ""
    sign_in(page.context.new_page(), project.invite("lee", url=server.url)).close()
    expect(page.get_by_text("You are signed out, so nothing")).to_be_hidden()
    click(page, "Save settings")
    expect(page.get_by_text("Saved. Judges get")).to_be_visible()
    assert project.settings.guidelines == "Be fair."


@pytest.mark.slow
def test_a_base_path_in_a_users_streamlit_settings_changes_nothing(db, project, visit):
    fill(project)
    with Server(db, env={"STREAMLIT_SERVER_BASE_URL_PATH": "app"}) as server:
        page = visit(project.invite("ann", url=server.url))
        given = label(page, 2)
        wait_until_saved(page)
        assert stored(project, "ann") == given
        for path in ("/app/_stcore/metrics", "/app/media/0123.csv", "/app/"):
            assert page.request.get(server.url + path).status == 404
